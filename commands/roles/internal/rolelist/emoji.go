package rolelist

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/rivo/uniseg"
)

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
