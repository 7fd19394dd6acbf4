// Package rolelist reads a list of roles, each with an optional emoji before it, as people type one.
package rolelist

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Entry is one role of a list, as a panel stores it.
type Entry struct {
	Role  snowflake.ID `json:"role"`
	Name  string       `json:"name"`
	Emoji Emoji        `json:"emoji,omitzero"`
}

// Error is a list that could not be read.
type Error struct {
	Reason string // the last part of a translation's key
	Text   string // the part at fault
}

func (e *Error) Error() string { return e.Reason + ": " + e.Text }

// Parse reads role mentions, IDs and names. Where several names fit, the longest wins. Its error is an *Error.
func Parse(text string, roles []discord.Role, emojis []discord.Emoji) ([]Entry, error) {
	p := parser{roles: roles, emojis: emojis, named: map[string][]discord.Role{}}
	for _, role := range roles {
		key := strings.TrimPrefix(nameKey(role.Name), "@")
		p.named[key], p.names = append(p.named[key], role), append(p.names, key)
	}
	for text = strings.TrimLeftFunc(text, separator); text != ""; text = strings.TrimLeftFunc(text, separator) {
		length, err := p.step(text)
		if err != nil {
			return nil, err
		}
		text = text[length:]
	}
	if p.emoji != (Emoji{}) {
		return nil, &Error{"lone_emoji", p.emoji.String()}
	} else if len(p.items) == 0 {
		return nil, &Error{Reason: "empty"}
	}
	return p.items, nil
}

type parser struct {
	roles  []discord.Role
	named  map[string][]discord.Role // by nameKey, without the @ that people may or may not type
	names  []string                  // its keys
	emojis []discord.Emoji
	items  []Entry
	emoji  Emoji // waiting for its role
}

// step reads what text begins with, and returns its length.
func (p *parser) step(text string) (int, error) {
	matches, length := p.leadingRole(text)
	emoji, emojiLength := leadingEmoji(text, p.emojis)
	waiting := p.emoji != Emoji{}
	if !waiting && emojiLength > 0 && emojiLength >= length {
		// An emoji that is also a role's whole name stands for that role, unless another follows directly.
		next := strings.TrimLeftFunc(text[emojiLength:], blank)
		if following, _ := p.leadingRole(next); length == 0 || len(following) > 0 && LeadingUnicodeEmoji(next) == (Emoji{}) {
			p.emoji = emoji
			return emojiLength, nil
		}
	}
	first, size := utf8.DecodeRuneInString(text)
	switch word := conjunction.FindString(text); {
	case len(matches) > 1:
		return 0, &Error{"ambiguous", text[:length]}
	case len(matches) == 1 && slices.ContainsFunc(p.items, func(item Entry) bool { return item.Role == matches[0].ID }):
		return 0, &Error{"repeated", matches[0].Name}
	case len(matches) == 1:
		p.items, p.emoji = append(p.items, Entry{matches[0].ID, matches[0].Name, p.emoji}), Emoji{}
		return length, nil
	case emojiLength > 0:
		return 0, &Error{"lone_emoji", p.emoji.String()}
	case shortcode.MatchString(text):
		return 0, &Error{"unknown_emoji", shortcode.FindString(text)}
	case waiting && strings.ContainsRune("-–—:=→>", first), strings.ContainsRune(`•"“”„«»'‘’`, first):
		return size, nil
	case !waiting && len(p.items) > 0 && word != "" && !runsOn(rune(word[0]), text[len(word):]):
		return len(word), nil
	case strings.HasPrefix(text, `\n`): // typed where Discord takes no line break
		return 2, nil
	}
	return 0, &Error{"unknown_role", strings.TrimSpace(excerpt.FindString(text))}
}

var (
	mentionOrID = regexp.MustCompile(`^(?:<@&(\d{1,20})>|(\d{1,20})\b)`)
	conjunction = regexp.MustCompile(`^(?i:and|&)`)
	excerpt     = regexp.MustCompile(`^.[^,;|，、；<>\r\n\p{Cf}\p{So}]{0,98}>?`) // up to where the next role would plainly start
)

// leadingRole returns the roles that the beginning of text could mean, and how long that beginning is.
func (p *parser) leadingRole(text string) (matches []discord.Role, length int) {
	if match := mentionOrID.FindStringSubmatch(text); match != nil {
		id, _ := snowflake.Parse(match[1] + match[2]) // an overflow matches no role
		if i := slices.IndexFunc(p.roles, func(role discord.Role) bool { return role.ID == id }); i >= 0 {
			return p.roles[i : i+1], len(match[0])
		}
	}
	for end, possible := 0, true; possible && end < len(text); {
		last, size := utf8.DecodeRuneInString(text[end:])
		end = len(text) - len(strings.TrimPrefix(text[end+size:], presentationSelector))
		if blank(last) || runsOn(last, text[end:]) {
			continue
		}
		key := strings.TrimPrefix(nameKey(text[:end]), "@")
		possible = !unicode.IsSpace(last) && slices.ContainsFunc(p.names, func(name string) bool { return strings.HasPrefix(name, key) })
		if named := p.named[key]; possible && key != "" && named != nil {
			matches, length = named, end
		}
	}
	typed := strings.TrimPrefix(text[:length], "@")
	if exact := slices.DeleteFunc(slices.Clone(matches), func(role discord.Role) bool { return role.Name != typed }); len(exact) > 0 {
		return exact, length
	}
	return matches, length
}

// nameKey is equal for a name in any case, spacing and style of quotes.
func nameKey(name string) string {
	return framework.Fold(strings.ReplaceAll(name, presentationSelector, ""))
}

// runsOn reports whether rest goes on with a word that has got as far as last.
func runsOn(last rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return wordy(last) && wordy(next) && LeadingUnicodeEmoji(rest) == (Emoji{})
}

func wordy(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func blank(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

// separator includes the invisible characters that come along with pasted text.
func separator(r rune) bool {
	return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(",;|，、；", r)
}
