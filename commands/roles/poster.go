package roles

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// poster makes messages show their panels. A panel's row is written before its message, and is due a redraw until
// the two match, so a repair can finish whatever is cut short. Callers hold the panel's lock.
type poster struct {
	*services
	panels *store
}

// publish posts a new panel, or leaves nothing of it.
func (po *poster) publish(ctx context.Context, p *panel) error {
	p.Redraw, p.NextLook = po.now(), po.now()+int64(lookEvery)
	if _, err := po.DB.NewInsert().Model(p).Value("doubted", "0").Exec(ctx); err != nil {
		return err
	}
	err := po.draw(ctx, p)
	if rejected(err) || err != nil && p.MessageID != 0 { // otherwise it is unknown whether there is a message
		ctx, cancel := despiteStop(ctx)
		defer cancel()
		return errors.Join(err, po.remove(ctx, p))
	}
	return err
}

// revise puts an edited panel in force, or else the old one back.
func (po *poster) revise(ctx context.Context, old, edited *panel) error {
	if err := po.panels.saveContent(ctx, edited); err != nil {
		return err
	}
	if err := po.draw(ctx, edited); err != nil {
		ctx, cancel := despiteStop(ctx)
		defer cancel()
		defer po.panels.repairs.Wake(old.GuildID)
		return errors.Join(err, po.panels.saveContent(ctx, old))
	}
	return po.panels.markDue(ctx, dueCatchUp, "id = ? AND style = ?", edited.ID, styleReactions)
}

func (po *poster) remove(ctx context.Context, p *panel) error {
	if p.MessageID != 0 {
		if err := po.Rest.DeleteMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx)); err != nil && !deleted(err) {
			return err
		}
	}
	return po.panels.forget(ctx, p)
}

// gone is false unless Discord says so.
func (po *poster) gone(ctx context.Context, p *panel) bool {
	_, err := po.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
	return deleted(err)
}

// redraw brings a panel up to date with its guild's roles, and its message with the panel.
func (po *poster) redraw(ctx context.Context, p *panel) error {
	if p.MessageID == 0 {
		if err := po.findMessage(ctx, p); err != nil {
			return err
		} else if p.MessageID == 0 {
			return po.panels.forget(ctx, p)
		}
		if err := po.panels.markDue(ctx, dueCatchUp, "id = ?", p.ID); err != nil {
			return err
		}
	}
	guild, err := po.ranks.Guild(ctx, p.GuildID)
	if err != nil {
		return err
	}
	p.Entries = p.currentEntries(guild)
	for again := true; again; {
		if err := errors.Join(p.fitStyle(nil, nil), po.panels.save(ctx, p, "entries")); err != nil {
			return err
		}
		err, again = po.draw(ctx, p), false
		refused, _ := errors.AsType[*emojiError](err)
		for i, e := range p.Entries { // the panel does without a custom emoji that has been deleted
			own := slices.ContainsFunc(guild.Emojis, func(emoji discord.Emoji) bool { return emoji.ID == e.Emoji.ID })
			if e.Emoji.ID != 0 && (refused != nil && refused.emoji == e.Emoji || badComponentEmoji(err) && !own) {
				p.Entries[i].Emoji, again = rolelist.Emoji{}, true
			}
		}
	}
	return err
}

// draw posts or edits the panel's message, and sees to its IDs and reactions.
func (po *poster) draw(ctx context.Context, p *panel) (err error) {
	embeds, rows, customIDs := po.render(p)
	var message *discord.Message
	if p.MessageID == 0 {
		create := discord.MessageCreate{Embeds: embeds, Components: rows, Nonce: p.ID.String(), EnforceNonce: true}
		message, err = po.Rest.CreateMessage(p.ChannelID, create, rest.WithCtx(ctx))
		if err != nil && !rejected(err) && po.findMessage(ctx, p) == nil && p.MessageID != 0 { // only the reply was lost
			message, err = &discord.Message{ID: p.MessageID}, nil
		}
	} else {
		message, err = po.Rest.UpdateMessage(p.ChannelID, p.MessageID, discord.MessageUpdate{Embeds: &embeds, Components: &rows}, rest.WithCtx(ctx))
	}
	if err != nil {
		return err
	}
	unused := maps.Clone(p.CustomIDs)
	maps.DeleteFunc(unused, func(purpose, _ string) bool { return customIDs[purpose] != "" })
	p.MessageID, p.CustomIDs = message.ID, customIDs
	if err := po.panels.save(ctx, p, "message_id", "custom_ids"); err != nil {
		return err
	}
	if err := errors.Join(po.ids.Revoke(ctx, slices.Collect(maps.Values(unused))...), po.seed(ctx, p, message.Reactions)); err != nil {
		return err
	}
	return po.panels.markDone(ctx, p, dueRedraw, p.Redraw)
}

// seed adds the bot's missing reactions, and clears those that it no longer offers. Adding comes first
// where there is room, since an edit that fails could not bring the members' cleared reactions back.
func (po *poster) seed(ctx context.Context, p *panel, shown []discord.MessageReaction) error {
	outdated := slices.DeleteFunc(slices.Clone(shown), func(r discord.MessageReaction) bool { return !r.Me || p.roleFor(emojiOf(r)) != 0 })
	for _, emoji := range p.unseeded(shown) {
		add := func() error { return po.Rest.AddReaction(p.ChannelID, p.MessageID, inURL(emoji), rest.WithCtx(ctx)) }
		err := add()
		if rest.IsJSONErrorCode(err, rest.JSONErrorCodeMaximumReactionsReached) && len(outdated) > 0 {
			err, outdated = cmp.Or(po.clear(ctx, p, outdated[:1]), add()), outdated[1:]
		}
		if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownEmoji) {
			return &emojiError{emoji, err}
		} else if err != nil {
			return err
		}
	}
	return po.clear(ctx, p, outdated)
}

// unseeded returns the emoji of a reaction panel that lack the bot's own reaction.
func (p *panel) unseeded(shown []discord.MessageReaction) (missing []rolelist.Emoji) {
	for _, e := range p.Entries {
		seeded := slices.ContainsFunc(shown, func(r discord.MessageReaction) bool { return r.Me && emojiOf(r).Key() == e.Emoji.Key() })
		if p.Style == styleReactions && !seeded {
			missing = append(missing, e.Emoji)
		}
	}
	return missing
}

func (po *poster) clear(ctx context.Context, p *panel, reactions []discord.MessageReaction) error {
	for _, r := range reactions {
		err := po.Rest.RemoveAllReactionsForEmoji(p.ChannelID, p.MessageID, inURL(emojiOf(r)), rest.WithCtx(ctx))
		if forbidden(err) {
			err = po.Rest.RemoveOwnReaction(p.ChannelID, p.MessageID, inURL(emojiOf(r)), rest.WithCtx(ctx))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findMessage sets the MessageID of a panel that never learnt it, if its message is among the hundred after its command.
func (po *poster) findMessage(ctx context.Context, p *panel) error {
	bot, botErr := po.ranks.BotID(ctx)
	others, othersErr := po.panels.where(ctx, "channel_id = ?", p.ChannelID)
	messages, err := po.Rest.GetMessages(p.ChannelID, 0, 0, p.ID, 100, rest.WithCtx(ctx))
	if err := cmp.Or(botErr, othersErr, err); err != nil {
		return err
	}
	for _, m := range messages { // newest first
		taken := slices.ContainsFunc(others, func(other *panel) bool { return other.MessageID == m.ID })
		if !taken && m.Author.ID == bot && len(m.Embeds) > 0 && m.Embeds[0].Title == p.Title {
			p.MessageID = m.ID
		}
	}
	return nil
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
	switch bad, isEmoji := errors.AsType[*emojiError](err); {
	case isEmoji:
		return refuse("setup.bad_emoji", framework.Args{"Emoji": bad.emoji.String()})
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

// inURL names a reaction. Discord goes by a custom emoji's ID, and a deleted one has no name.
func inURL(emoji rolelist.Emoji) string {
	if emoji.ID != 0 {
		return cmp.Or(emoji.Name, "_") + ":" + emoji.ID.String()
	}
	return url.PathEscape(emoji.Name)
}
