// Package rolelist reads a list of roles, each with an optional emoji before it, as people type one.
package rolelist

import (
	"fmt"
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

// Reason is why a list was refused. It is also the last part of a translation's key.
type Reason string

// The reasons.
const (
	Empty        Reason = "empty"
	UnknownRole  Reason = "unknown_role"
	UnknownEmoji Reason = "unknown_emoji"
	Ambiguous    Reason = "ambiguous"
	Repeated     Reason = "repeated"
	LoneEmoji    Reason = "lone_emoji"
)

// Error is a list that could not be read.
type Error struct {
	Reason Reason
	// Text is the part at fault.
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("role list: %s: %q", e.Reason, e.Text) }

// Parse reads role mentions, IDs and names. Where several names fit, the longest wins. Its error is an *Error.
func Parse(text string, roles []discord.Role, emojis []discord.Emoji) ([]Entry, error) {
	p := parser{roles: roles, emojis: emojis}
	for text = skip(text, separator); text != ""; text = skip(text, separator) {
		length, err := p.step(text)
		if err != nil {
			return nil, err
		}
		text = text[length:]
	}
	switch {
	case p.emoji != Emoji{}:
		return nil, &Error{LoneEmoji, p.emoji.String()}
	case len(p.items) == 0:
		return nil, &Error{Reason: Empty}
	}
	return p.items, nil
}

type parser struct {
	roles  []discord.Role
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
		next := skip(text[emojiLength:], blank)
		if following, _ := p.leadingRole(next); length == 0 || len(following) > 0 && LeadingUnicodeEmoji(next) == (Emoji{}) {
			p.emoji = emoji
			return emojiLength, nil
		}
	}
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case len(matches) > 1:
		return 0, &Error{Ambiguous, text[:length]}
	case len(matches) == 1:
		return length, p.add(matches[0])
	case emojiLength > 0:
		return 0, &Error{LoneEmoji, p.emoji.String()}
	case shortcode.MatchString(text):
		return 0, &Error{UnknownEmoji, shortcode.FindString(text)}
	case waiting && strings.ContainsRune("-–—:=→>", first), strings.ContainsRune(`•"“”„«»'‘’`, first):
		return size, nil
	case !waiting && len(p.items) > 0 && conjunction(text) > 0:
		return conjunction(text), nil
	case strings.HasPrefix(text, `\n`): // typed where Discord takes no line break
		return 2, nil
	default:
		return 0, &Error{UnknownRole, excerpt(text)}
	}
}

// conjunction returns the length of the word that joins two roles, if text begins with one.
func conjunction(text string) int { return max(nameLength(text, "and"), nameLength(text, "&")) }

func (p *parser) add(role discord.Role) error {
	if slices.ContainsFunc(p.items, func(item Entry) bool { return item.Role == role.ID }) {
		return &Error{Repeated, role.Name}
	}
	p.items, p.emoji = append(p.items, Entry{role.ID, role.Name, p.emoji}), Emoji{}
	return nil
}

var mentionOrID = regexp.MustCompile(`^(?:<@&(\d{1,20})>|(\d{1,20})\b)`)

// leadingRole returns the roles that the beginning of text could mean, and how long that beginning is.
func (p *parser) leadingRole(text string) (matches []discord.Role, length int) {
	if match := mentionOrID.FindStringSubmatch(text); match != nil {
		id, _ := snowflake.Parse(match[1] + match[2]) // an overflow matches no role
		if i := slices.IndexFunc(p.roles, func(role discord.Role) bool { return role.ID == id }); i >= 0 {
			return p.roles[i : i+1], len(match[0])
		}
	}
	bare := strings.TrimPrefix(text, "@")
	for _, role := range p.roles {
		n := nameLength(text, role.Name)
		if n == 0 && bare != text {
			if n = nameLength(bare, role.Name); n > 0 {
				n++
			}
		}
		if n > length {
			matches, length = nil, n
		}
		if n == length && n > 0 {
			matches = append(matches, role)
		}
	}
	if n := nameLength(text, "everyone"); n > length { // people leave out the @ so as not to ping
		return slices.DeleteFunc(slices.Clone(p.roles), func(role discord.Role) bool { return role.Name != "@everyone" }), n
	}
	typed := strings.TrimPrefix(text[:length], "@")
	if exact := slices.DeleteFunc(slices.Clone(matches), func(role discord.Role) bool { return role.Name != typed }); len(exact) > 0 {
		return exact, length
	}
	return matches, length
}

// nameLength returns how much of text spells name, in any case, spacing and style of quotes, or 0 if it does not or runs on into a word.
func nameLength(text, name string) int {
	rest := text
	var last rune
	for _, want := range strings.TrimSpace(name) {
		got, size := utf8.DecodeRuneInString(rest)
		switch {
		case want == '\ufe0f', blank(want) && blank(last):
			continue
		case blank(want) && blank(got):
			rest = skip(rest, blank)
		case size > 0 && alike(got, want):
			rest = strings.TrimPrefix(rest[size:], presentationSelector)
		default:
			return 0
		}
		last = want
	}
	next, _ := utf8.DecodeRuneInString(rest)
	if wordy(last) && wordy(next) && LeadingUnicodeEmoji(rest) == (Emoji{}) {
		return 0
	}
	return len(text) - len(rest)
}

func alike(a, b rune) bool {
	if a == b || a < utf8.RuneSelf && b < utf8.RuneSelf {
		return unicode.ToLower(a) == unicode.ToLower(b)
	}
	return !unicode.IsSpace(a) && framework.Fold(string(a)) == framework.Fold(string(b))
}

func wordy(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func blank(r rune) bool { return r == '\t' || unicode.Is(unicode.Zs, r) }

// separator includes the invisible characters that come along with pasted text.
func separator(r rune) bool {
	return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(",;|，、；", r)
}

func skip(text string, while func(rune) bool) string { return strings.TrimLeftFunc(text, while) }

// excerpt returns the beginning of text, up to where the next role would plainly start.
func excerpt(text string) string {
	for i, r := range text {
		if i > 0 && (i >= 100 || separator(r) && !blank(r) || r == '<' || text[i-1] == '>' || pictographic(r)) {
			return strings.TrimSpace(text[:i])
		}
	}
	return text
}
