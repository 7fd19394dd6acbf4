// Package plain handles what people type as mere text: shown without effect, and compared without fuss.
package plain

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var (
	// markup matches what formats anywhere, a link's scheme and an emoji's name.
	markup = regexp.MustCompile("[\\\\*_~|`\\[<]|://")
	emoji  = regexp.MustCompile(`:(?:[\w+-]|\\_)*[A-Za-z](?:[\w+-]|\\_)*:`)
	// lineMarkup matches the start of a heading, a quote or a list.
	lineMarkup = regexp.MustCompile(`(?m)^( *)([#>-])|^( *\d+)(\. )`)
	// pings are broken by an invisible space, since a backslash changes only how they are drawn.
	pings = strings.NewReplacer("@everyone", "@\u200beveryone", "@here", "@\u200bhere", "<@", "<@\u200b")
)

// Escape returns the markdown that shows text as it is.
func Escape(text string) string {
	text = emoji.ReplaceAllString(markup.ReplaceAllString(text, `\$0`), `\$0`)
	return pings.Replace(lineMarkup.ReplaceAllString(text, `$1$3\$2$4`))
}

// Fold returns one spelling for all that differ only in case, spacing, width or the style of their quotes.
func Fold(text string) string {
	text = norm.NFKC.String(strings.Map(straighten, text))
	text = strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
	return strings.Join(strings.Fields(text), " ")
}

func straighten(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ', '´', '′':
		return '\''
	case '“', '”', '„', '‟', '«', '»', '″':
		return '"'
	}
	return r
}

// Shorten cuts text to limit characters, of which the last is then an ellipsis.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimRight(fmt.Sprintf("%.*s", max(limit-1, 0), text), `\`) + "…" // no half of an escape stays
}
