// Package words splits what people type in chat. It never fails: text that is not well quoted is taken as it stands.
package words

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/disgoorg/snowflake/v2"
)

// quotes lists the marks that close one another. Keyboards and languages differ on which of them opens.
var quotes = []string{`"“”„‟`, `'‘’‚`, "«»", "「」"}

var mention = regexp.MustCompile(`^<(@!?|@&|#)(\d{1,20})>`)

func space(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// Trim removes the spaces around text, invisible ones too.
func Trim(text string) string { return strings.TrimFunc(text, space) }

// Bare cuts text at its first space, and trims what is left.
func Bare(text string) (word, rest string) {
	text = Trim(text)
	if end := strings.IndexFunc(text, space); end >= 0 {
		return text[:end], Trim(text[end:])
	}
	return text, ""
}

// Next is Bare for a value, which may be quoted. A mention needs no space after it.
func Next(text string) (word, rest string) {
	text = Trim(text)
	if word, rest, ok := unquote(text); ok {
		return word, rest
	}
	if word := mention.FindString(text); word != "" {
		return word, Trim(text[len(word):])
	}
	return Bare(text)
}

// Rest returns all of text as one value, which loses its quotes only if they span the whole.
func Rest(text string) string {
	text = Trim(text)
	if word, rest, ok := unquote(text); ok && rest == "" {
		return word
	}
	return text
}

// Unclosed reports whether text opens a quotation that never ends. An apostrophe may begin a word, so it opens none.
func Unclosed(text string) bool {
	text = Trim(text)
	first, _ := utf8.DecodeRuneInString(text)
	_, _, closed := unquote(text)
	return !closed && family(first) != "" && family(first) != family('\'')
}

func family(mark rune) string {
	for _, marks := range quotes {
		if strings.ContainsRune(marks, mark) {
			return marks
		}
	}
	return ""
}

// unquote reads a quotation. A mark closes it only at the end of a word, and not after a backslash.
func unquote(text string) (word, rest string, ok bool) {
	first, size := utf8.DecodeRuneInString(text)
	marks := family(first)
	if marks == "" {
		return "", "", false
	}
	var inside strings.Builder
	for rest = text[size:]; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		next, nextSize := utf8.DecodeRuneInString(rest[size:])
		switch {
		case r == '\\' && strings.ContainsRune(marks, next):
			rest, size = rest[size:], nextSize
		case strings.ContainsRune(marks, r) && (nextSize == 0 || space(next)):
			return inside.String(), Trim(rest[size:]), true
		}
		inside.WriteString(rest[:size])
		rest = rest[size:]
	}
	return "", "", false
}

// The marks by which a mention says what it names.
const (
	User    = "@"
	Role    = "@&"
	Channel = "#"
)

// Mention reads the mention that text begins with. The ID is zero if there is none.
func Mention(text string) (mark string, id snowflake.ID, rest string) {
	if !strings.HasPrefix(text, "<") {
		return "", 0, text
	}
	parts := mention.FindStringSubmatch(text)
	if parts == nil {
		return "", 0, text
	}
	id, err := snowflake.Parse(parts[2])
	if err != nil {
		return "", 0, text
	}
	return strings.TrimSuffix(parts[1], "!"), id, text[len(parts[0]):]
}
