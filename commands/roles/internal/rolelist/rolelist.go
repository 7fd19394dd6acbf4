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
	"github.com/rivo/uniseg"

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

func (e *Error) Error() string { return fmt.Sprintf("role list: %s: %q", e.Reason, e.Text) }

// Parse reads role mentions, IDs and names. Where several names fit, the longest wins. Its error is an *Error.
func Parse(text string, roles []discord.Role, emojis []discord.Emoji) ([]Entry, error) {
	p := parser{roles: roles, emojis: emojis}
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
	switch conjunction := max(nameLength(text, "and"), nameLength(text, "&")); {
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
	case !waiting && len(p.items) > 0 && conjunction > 0:
		return conjunction, nil
	case strings.HasPrefix(text, `\n`): // typed where Discord takes no line break
		return 2, nil
	}
	return 0, &Error{"unknown_role", excerpt(text)}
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
	for _, role := range p.roles {
		n := nameLength(text, role.Name)
		if strings.HasPrefix(text, "@") {
			n = max(n, nameLength(text, "@"+strings.TrimSpace(role.Name)))
		} else if role.Name == "@everyone" { // people leave out the @ so as not to ping
			n = nameLength(text, "everyone")
		}
		if n > length {
			matches, length = nil, n
		}
		if n == length && n > 0 {
			matches = append(matches, role)
		}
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
			rest = strings.TrimLeftFunc(rest, blank)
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

// excerpt returns the beginning of text, up to where the next role would plainly start.
func excerpt(text string) string {
	for i, r := range text {
		if i > 0 && (i >= 100 || separator(r) && !blank(r) || r == '<' || text[i-1] == '>' || pictographic(r)) {
			return strings.TrimSpace(text[:i])
		}
	}
	return text
}

const (
	presentationSelector = "\ufe0f"
	keycap               = "\u20e3"
	longestEmoji         = 64 // in bytes; the longest standard sequence has 35
)

// Emoji is a custom emoji, which has an ID, or a Unicode one, which has only a Name. The zero value is none.
type Emoji discord.ComponentEmoji

// Spelling is a custom emoji's ID, or a Unicode one exactly as it was used.
func (e Emoji) Spelling() string {
	if e.ID != 0 {
		return e.ID.String()
	}
	return e.Name
}

// Key is equal for all spellings of one emoji: a custom one under any name, a Unicode one with or without U+FE0F.
func (e Emoji) Key() string { return strings.ReplaceAll(e.Spelling(), presentationSelector, "") }

// String returns the emoji as it is written in a message.
func (e Emoji) String() string {
	if e.ID == 0 {
		return e.Name
	}
	return discord.Emoji{ID: e.ID, Name: e.Name, Animated: e.Animated}.Mention()
}

var (
	customEmoji = regexp.MustCompile(`^<(a?):(\w{1,32}):(\d{1,20})>`)
	shortcode   = regexp.MustCompile(`^:([\w+-]{1,32}):`)
)

// leadingEmoji returns the emoji that text begins with and its length, which is 0 if there is none.
func leadingEmoji(text string, custom []discord.Emoji) (Emoji, int) {
	if match := customEmoji.FindStringSubmatch(text); match != nil {
		if id, err := snowflake.Parse(match[3]); err == nil && id != 0 {
			return Emoji{ID: id, Name: match[2], Animated: match[1] != ""}, len(match[0])
		}
	}
	if match := shortcode.FindStringSubmatch(text); match != nil {
		for _, emoji := range custom {
			if strings.EqualFold(emoji.Name, match[1]) {
				return Emoji{ID: emoji.ID, Name: emoji.Name, Animated: emoji.Animated}, len(match[0])
			}
		}
	}
	emoji := LeadingUnicodeEmoji(text)
	return emoji, len(emoji.Name)
}

// LeadingUnicodeEmoji returns the Unicode emoji that text begins with, whole with its skin tone and joined parts.
func LeadingUnicodeEmoji(text string) Emoji {
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(text[:min(len(text), longestEmoji)], -1)
	first, _ := utf8.DecodeRuneInString(cluster)
	isKeycap := strings.ContainsRune("0123456789#*", first) && strings.HasSuffix(cluster, keycap)
	if isKeycap || '🇦' <= first && first <= '🇿' || pictographic(first) {
		return Emoji{Name: cluster}
	}
	return Emoji{}
}

// pictographic reports Unicode's Extended_Pictographic property, which Go's tables lack and uniseg shows only
// by its effect: such a character joins an emoji across U+200D, yet does not cling to a letter.
func pictographic(r rune) bool {
	return r >= utf8.RuneSelf && uniseg.GraphemeClusterCount("😀\u200d"+string(r)) == 1 && uniseg.GraphemeClusterCount("a"+string(r)) == 2
}
