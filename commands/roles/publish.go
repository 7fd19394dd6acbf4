package roles

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// A panel's row is always written before its message, and marked as due a redraw until the two match.
// So whatever is cut short here, the guild's repairs can finish. Callers hold the panel's lock.

const (
	// graceTimeout is for what must be done although its context has ended.
	graceTimeout = 20 * time.Second
	messagesPage = 100
)

// publish posts a new panel, or leaves nothing of it.
func (c *command) publish(ctx context.Context, p *panel) error {
	p.Redraw = c.now()
	if _, err := c.db.NewInsert().Model(p).Exec(ctx); err != nil {
		return err
	}
	pic := c.render(p)
	message, err := c.rest.CreateMessage(p.ChannelID, discord.MessageCreate{
		Embeds: pic.embeds, Components: pic.components, Nonce: p.ID.String(), EnforceNonce: true,
	}, rest.WithCtx(ctx))
	if err != nil && !rejected(err) { // it may have been posted all the same
		if message, _ = c.findMessage(ctx, p); message == nil {
			return err
		}
		err = nil
	}
	if err == nil {
		p.MessageID = message.ID
		err = c.finishDrawing(ctx, p, pic, message)
	}
	if err != nil {
		c.undo(ctx, p, func(ctx context.Context) error {
			if p.MessageID != 0 {
				if err := c.rest.DeleteMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx)); err != nil && !deleted(err) {
					return err
				}
			}
			return c.forget(ctx, p)
		})
	}
	return explainDrawing(p, err)
}

// revise puts an edited panel in force, or else the old one back.
func (c *command) revise(ctx context.Context, old, edited *panel) error {
	if err := c.saveContent(ctx, edited); err != nil {
		return err
	}
	err := c.draw(ctx, edited)
	switch {
	case err == nil && edited.Style == styleReactions:
		return c.markDue(ctx, edited, dueCatchUp)
	case err != nil && !deleted(err):
		old.CustomIDs = edited.CustomIDs
		c.undo(ctx, old, func(ctx context.Context) error {
			if err := c.saveContent(ctx, old); err != nil {
				return err
			}
			return c.draw(ctx, old)
		})
	}
	return explainDrawing(edited, err)
}

// undo runs even if the failure was ctx ending.
func (c *command) undo(ctx context.Context, p *panel, steps func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), graceTimeout)
	defer cancel()
	if err := steps(ctx); err != nil {
		c.log.Warn("could not undo a change to a role panel; it will be repaired", "panel", p.ID, "error", err)
	}
}

// draw makes the panel's message match it.
func (c *command) draw(ctx context.Context, p *panel) error {
	pic := c.render(p)
	message, err := c.rest.UpdateMessage(p.ChannelID, p.MessageID, discord.MessageUpdate{Embeds: &pic.embeds, Components: &pic.components}, rest.WithCtx(ctx))
	if err != nil {
		return err
	}
	return c.finishDrawing(ctx, p, pic, message)
}

// finishDrawing records a message that shows pic, and sees to its reactions.
func (c *command) finishDrawing(ctx context.Context, p *panel, pic picture, message *discord.Message) error {
	unused := maps.Clone(p.CustomIDs)
	maps.DeleteFunc(unused, func(purpose, _ string) bool { return pic.customIDs[purpose] != "" })
	p.CustomIDs = pic.customIDs
	if err := c.saveColumns(ctx, p, "message_id", "custom_ids"); err != nil {
		return err
	}
	if err := c.ids.Revoke(ctx, slices.Collect(maps.Values(unused))...); err != nil {
		return err
	}
	if err := c.matchReactions(ctx, p, message.Reactions); err != nil {
		return err
	}
	return c.markDone(ctx, p, dueRedraw, p.Redraw)
}

// matchReactions adds the bot's missing reactions, and clears those that it no longer offers. Adding comes first
// where there is room, since an edit that fails could not bring the members' cleared reactions back.
func (c *command) matchReactions(ctx context.Context, p *panel, shown []discord.MessageReaction) error {
	seeded := map[string]bool{}
	var outdated []rolelist.Emoji
	for _, reaction := range shown {
		emoji := emojiOf(reaction)
		seeded[emoji.Key()] = seeded[emoji.Key()] || reaction.Me
		if _, offered := p.entryFor(emoji); reaction.Me && !offered {
			outdated = append(outdated, emoji)
		}
	}
	for _, e := range p.Entries {
		if p.Style != styleReactions || seeded[e.Emoji.Key()] {
			continue
		}
		seed := func() error { return c.rest.AddReaction(p.ChannelID, p.MessageID, inURL(e.Emoji), rest.WithCtx(ctx)) }
		err := seed()
		if rest.IsJSONErrorCode(err, rest.JSONErrorCodeMaximumReactionsReached) && len(outdated) > 0 {
			err, outdated = cmp.Or(c.clearReactions(ctx, p, outdated[:1]), seed()), outdated[1:]
		}
		if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownEmoji) {
			return &emojiError{e.Emoji, err}
		}
		if err != nil {
			return err
		}
	}
	return c.clearReactions(ctx, p, outdated)
}

func (c *command) clearReactions(ctx context.Context, p *panel, emojis []rolelist.Emoji) error {
	for _, emoji := range emojis {
		err := c.rest.RemoveAllReactionsForEmoji(p.ChannelID, p.MessageID, inURL(emoji), rest.WithCtx(ctx))
		if forbidden(err) {
			err = c.rest.RemoveOwnReaction(p.ChannelID, p.MessageID, inURL(emoji), rest.WithCtx(ctx))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findMessage looks for the message of a panel that never learnt of it, and returns nil if there is none.
func (c *command) findMessage(ctx context.Context, p *panel) (*discord.Message, error) {
	bot, err := c.ranks.BotID(ctx)
	if err != nil {
		return nil, err
	}
	for after := p.ID; after.Time().Sub(p.ID.Time()) < 2*setupTimeout; {
		messages, err := c.rest.GetMessages(p.ChannelID, 0, 0, after, messagesPage, rest.WithCtx(ctx))
		if err != nil {
			return nil, err
		}
		for _, message := range slices.Backward(messages) {
			after = max(after, message.ID)
			if message.Author.ID != bot || len(message.Embeds) == 0 || message.Embeds[0].Title != p.Title {
				continue
			}
			if owners, err := c.panelsWith(ctx, "message_id", message.ID); err != nil {
				return nil, err
			} else if len(owners) == 0 {
				return &message, nil
			}
		}
		if len(messages) < messagesPage {
			break
		}
	}
	return nil, nil
}

// emojiError is a reaction that Discord would not let the bot add.
type emojiError struct {
	emoji rolelist.Emoji
	error
}

// badComponentEmoji reports whether Discord refused a message for the emoji of a button or an option.
func badComponentEmoji(err error) bool {
	answer, ok := errors.AsType[*rest.Error](err)
	return ok && answer.Code == rest.JSONErrorCodeInvalidFormBody && bytes.Contains(answer.RsBody, []byte(`"emoji"`))
}

func explainDrawing(p *panel, err error) error {
	if bad, ok := errors.AsType[*emojiError](err); ok {
		return refuse("setup.bad_emoji", framework.Args{"Emoji": bad.emoji.String()})
	}
	switch {
	case badComponentEmoji(err):
		return refuse("setup.bad_component_emoji", nil)
	case rest.IsJSONErrorCode(err, rest.JSONErrorCodeMaximumReactionsReached):
		return refuse("setup.no_room_for_reactions", nil)
	case forbidden(err), rest.IsJSONErrorCode(err, rest.JSONErrorCodeOperationOnArchivedThread):
		return refuse("setup.forbidden", framework.Args{"Channel": discord.ChannelMention(p.ChannelID)})
	default:
		return err
	}
}

func emojiOf(reaction discord.MessageReaction) rolelist.Emoji {
	return rolelist.Emoji{ID: reaction.Emoji.ID, Name: reaction.Emoji.Name}
}

// inURL names a reaction. Discord goes by a custom emoji's ID, and a deleted one has no name.
func inURL(emoji rolelist.Emoji) string {
	if emoji.ID != 0 {
		return cmp.Or(emoji.Name, "_") + ":" + emoji.ID.String()
	}
	return url.PathEscape(emoji.Name)
}
