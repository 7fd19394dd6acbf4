package publisher

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

const (
	pageSize = 100
	// clockSlack is how far ahead of Discord's the bot's clock may be.
	clockSlack = 10 * time.Minute
)

// seenMessage is the little that matters of a message in the channel. disgo's type can fail on other people's messages.
type seenMessage struct {
	ID     snowflake.ID `json:"id"`
	Author struct {
		ID snowflake.ID `json:"id"`
	} `json:"author"`
	WebhookID   snowflake.ID    `json:"webhook_id"`
	Content     string          `json:"content"`
	Embeds      []discord.Embed `json:"embeds"`
	Attachments []seenFile      `json:"attachments"`
}

type seenFile struct {
	Filename string `json:"filename"`
}

// lookFor reads the channel for a batch in doubt, and returns its message, or zero and an end to the doubt.
//
// Discord returns no nonces here, so the batch is known by its content. Only what follows the last delivered message
// is read, so an earlier batch that says the same is not taken for it.
func (s *sender) lookFor(ctx context.Context, b *batch) (snowflake.ID, error) {
	self, err := s.botID(ctx)
	if err != nil {
		return 0, err
	}
	wanted, _ := pack(b.entries)
	start := max(b.LastMessage, snowflake.New(time.UnixMilli(b.FixedAt).Add(-clockSlack)))
	for after := start; ; {
		var page []seenMessage // newest first
		query := discord.QueryValues{"after": after, "limit": pageSize}
		if err := s.rest.Do(rest.GetMessages.Compile(query, s.channel), nil, &page, rest.WithCtx(ctx)); err != nil {
			return 0, err
		}
		for _, seen := range slices.Backward(page) {
			if seen.Author.ID == self && seen.WebhookID == 0 && seen.says(wanted) {
				return seen.ID, nil
			}
			after = max(after, seen.ID)
		}
		if len(page) == pageSize {
			continue
		}
		if len(page) == 0 {
			if err := s.confirmNothingAfter(ctx, after); err != nil {
				return 0, err
			}
		}
		b.inDoubt = false
		return 0, nil
	}
}

// confirmNothingAfter checks an empty page, which is also what a bot without Read Message History gets.
func (s *sender) confirmNothingAfter(ctx context.Context, after snowflake.ID) error {
	var channel struct {
		LastMessageID snowflake.ID `json:"last_message_id"`
	}
	if err := s.rest.Do(rest.GetChannel.Compile(nil, s.channel), nil, &channel, rest.WithCtx(ctx)); err != nil || channel.LastMessageID <= after {
		return err
	}
	// That message was deleted, or is hidden; asking for it tells which.
	err := s.rest.Do(rest.GetMessage.Compile(nil, s.channel, channel.LastMessageID), nil, nil, rest.WithCtx(ctx))
	switch {
	case err == nil:
		return errors.New("the channel changed while it was being read")
	case rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage):
		return nil
	case statusOf(err) == http.StatusForbidden:
		return errUnreadable
	}
	return err
}

func (c *courier) botID(ctx context.Context) (snowflake.ID, error) {
	if c.self.Load() == 0 {
		var self discord.User
		if err := c.rest.Do(rest.GetCurrentUser.Compile(nil), nil, &self, rest.WithCtx(ctx)); err != nil {
			return 0, err
		}
		c.self.Store(uint64(self.ID))
	}
	return snowflake.ID(c.self.Load()), nil
}

// says reports whether this is what Discord made of the message. Link previews may have been added to its embeds.
func (m seenMessage) says(sent discord.MessageCreate) bool {
	sameText := func(a, b limitedText) bool { return essence(a.text) == essence(b.text) }
	sameEmbed := func(a, b discord.Embed) bool {
		isBlank := func(t limitedText) bool { return blank(t.text) }
		return slices.EqualFunc(slices.DeleteFunc(embedTexts(a), isBlank), slices.DeleteFunc(embedTexts(b), isBlank), sameText)
	}
	sameFile := func(a seenFile, b *discord.File) bool { return a.Filename == b.Name }
	return essence(m.Content) == essence(sent.Content) &&
		len(m.Embeds) >= len(sent.Embeds) && slices.EqualFunc(m.Embeds[:len(sent.Embeds)], sent.Embeds, sameEmbed) &&
		slices.EqualFunc(m.Attachments, sent.Files, sameFile)
}

var customEmoji = regexp.MustCompile(`<a?(:\w+:)\d+>`)

// essence drops from a text what Discord may: spacing, invisible characters, and the IDs of emoji that the bot cannot use.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if visible(r) {
			return r
		}
		return -1
	}, customEmoji.ReplaceAllString(text, "$1"))
}
