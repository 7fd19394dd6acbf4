package publisher

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/disgoorg/disgo/discord"
)

// MaxEntryBytes is the size of the largest entry.
const MaxEntryBytes = 256 << 10

// Discord's limits on one message.
const (
	maxContent   = 2000
	maxEmbeds    = 10
	maxEmbedText = 6000
	maxFields    = 25
	maxFiles     = 10
)

// ErrInvalid is wrapped by the error for an entry that is blank or too large, and for an unusable name.
var ErrInvalid = errors.New("invalid input to the publisher")

// kind says in which part of a message an entry goes, and so what its body is.
type kind string

const (
	kindText  kind = "text"
	kindEmbed kind = "embed" // the body is JSON
	kindFile  kind = "file"
)

// Entry is one item of a log. Make it with [Text] or [Embed].
type Entry struct {
	kind kind
	body string
	err  error
}

// Text is an entry of Discord markdown, which takes a line of a message; if it is too long for one, it is attached as
// a file. NUL and bytes that are not UTF-8 become U+FFFD.
func Text(text string) Entry {
	if len(text) > MaxEntryBytes {
		return Entry{kind: kindFile, body: text} // for check to refuse
	}
	if text = storable(text); length(text) > maxContent {
		return Entry{kind: kindFile, body: text}
	}
	return Entry{kind: kindText, body: text}
}

// Embed is an entry shown as an embed. One that is over Discord's limits on text or fields is attached as a file.
func Embed(embed discord.Embed) Entry {
	texts := embedTexts(embed)
	fits := embedLength(embed) <= maxEmbedText && len(embed.Fields) <= maxFields
	var lines []string
	for _, t := range texts {
		fits = fits && length(t.text) <= t.limit
		lines = append(lines, t.text)
	}
	for _, picture := range []*discord.EmbedResource{embed.Image, embed.Thumbnail} {
		if picture != nil {
			lines = append(lines, picture.URL)
		}
	}
	if blank(strings.Join(lines, "")) {
		return Entry{}
	}
	if fits {
		body, err := json.Marshal(embed)
		return Entry{kind: kindEmbed, body: string(body), err: err}
	}
	if embed.URL != "" {
		lines = append(lines, embed.URL)
	}
	if embed.Author != nil && embed.Author.URL != "" {
		lines = append(lines, embed.Author.URL)
	}
	if embed.Timestamp != nil {
		lines = append(lines, embed.Timestamp.Format(time.RFC3339))
	}
	return Entry{kind: kindFile, body: storable(strings.Join(lines, "\n"))}
}

func (e Entry) check() error {
	switch {
	case e.err != nil:
		return fmt.Errorf("%w: %w", ErrInvalid, e.err)
	case len(e.body) > MaxEntryBytes:
		return fmt.Errorf("%w: the entry is %d bytes; the limit is %d", ErrInvalid, len(e.body), MaxEntryBytes)
	case blank(e.body):
		return fmt.Errorf("%w: the entry is blank", ErrInvalid)
	}
	return nil
}

type limitedText struct {
	text  string
	limit int
}

// embedTexts lists the texts that an embed has, from top to bottom.
func embedTexts(embed discord.Embed) (texts []limitedText) {
	add := func(text string, limit int) {
		if text != "" {
			texts = append(texts, limitedText{text, limit})
		}
	}
	if embed.Author != nil {
		add(embed.Author.Name, 256)
	}
	add(embed.Title, 256)
	add(embed.Description, 4096)
	for _, field := range embed.Fields {
		add(field.Name, 256)
		add(field.Value, 1024)
	}
	if embed.Footer != nil {
		add(embed.Footer.Text, 2048)
	}
	return texts
}

func embedLength(embed discord.Embed) (total int) {
	for _, t := range embedTexts(embed) {
		total += length(t.text)
	}
	return total
}

// length counts UTF-16 units. Discord does not say what a character is, and this is the stricter reading.
func length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

func blank(text string) bool { return !strings.ContainsFunc(text, visible) }

func visible(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector)
}

// storable replaces what a text column cannot hold.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
