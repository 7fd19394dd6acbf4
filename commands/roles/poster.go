package roles

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// poster makes messages show their panels. A panel's row is written before its message, and is due a redraw until
// the two match, so a repair can finish whatever is cut short. Callers hold the panel's lock.
type poster struct{ *services }

// publish posts a new panel, or leaves nothing of it. The column doubted is unused, and has no default.
func (po *poster) publish(ctx context.Context, p *panel) error {
	p.Redraw, p.Behind, p.NextLook = po.now(), po.now(), po.now()+int64(lookEvery)
	if _, err := po.DB.NewInsert().Model(p).Value("doubted", "0").Exec(ctx); err != nil {
		return err
	}
	err := po.draw(ctx, p)
	if err != nil && p.MessageID != 0 {
		return errors.Join(err, po.remove(ctx, p))
	} else if refused(err) { // after any other failure, there may be a message
		return errors.Join(err, po.panels.forget(ctx, p))
	}
	return err
}

// revise puts an edited panel in force, or else the old one back. It returns the emoji whose reactions it cleared.
func (po *poster) revise(ctx context.Context, old, edited *panel) (cleared []string, err error) {
	defer po.panels.repairs.Wake(old.GuildID)
	content := []string{"title", "description", "style", "mode", "entries", "notice", dueRedraw, dueCatchUp}
	old.Redraw, old.Behind, edited.Redraw, edited.Behind, edited.Notice = po.now(), po.now(), po.now(), po.now(), ""
	if cleared, err = po.assignEmoji(ctx, old, edited); err != nil {
		return nil, explainDrawing(old, err)
	}
	if err = po.panels.save(ctx, edited, content...); err == nil {
		err = po.draw(ctx, edited)
	}
	if err != nil {
		return nil, errors.Join(err, po.panels.save(ctx, old, content...))
	}
	return cleared, nil
}

func (po *poster) remove(ctx context.Context, p *panel) error {
	if err := po.Rest.DeleteMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx)); err != nil && !deleted(err) {
		return err
	}
	return po.panels.forget(ctx, p)
}

// redraw brings a panel up to date with its guild's roles, and its message with the panel.
func (po *poster) redraw(ctx context.Context, p *panel) error {
	if p.MessageID == 0 {
		if err := po.findMessage(ctx, p); err != nil {
			return err
		} else if p.MessageID == 0 {
			return po.panels.forget(ctx, p)
		}
	}
	guild, err := po.ranks.Guild(ctx, p.GuildID)
	if err != nil {
		return err
	}
	old := *p
	p.Entries = p.currentEntries(guild)
	if _, err := po.assignEmoji(ctx, &old, p); err != nil {
		return err
	} else if err := po.panels.save(ctx, p, "entries"); err != nil {
		return err
	}
	err = po.draw(ctx, p)
	why, _ := errors.AsType[*problem](err)
	for i, e := range p.Entries { // the panel does without a custom emoji that has been deleted
		own := slices.ContainsFunc(guild.Emojis, func(emoji discord.Emoji) bool { return emoji.ID == e.Emoji.ID })
		if why != nil && e.Emoji.ID != 0 && (why.args["Emoji"] == e.Emoji.String() || errors.Is(why, errComponentEmoji) && !own) {
			p.Entries[i].Emoji = rolelist.Emoji{}
			return po.redraw(ctx, p)
		}
	}
	return err
}

// assignEmoji fits an edited panel to its style, and clears members' reactions under each emoji that gets a new meaning.
// It returns those. It comes before the edit, so that at no moment does an old reaction give or take the wrong role.
func (po *poster) assignEmoji(ctx context.Context, old, p *panel) (cleared []string, err error) {
	message := new(discord.Message)
	changes := slices.ContainsFunc(p.Entries, func(e entry) bool { return e.Emoji.Key() == "" || old.roleFor(e.Emoji) != e.Role })
	if changes && p.Style == styleReactions && p.MessageID != 0 {
		message, err = po.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
	}
	if err != nil {
		return nil, err
	} else if err := p.fitStyle(old.Entries, message.Reactions); err != nil {
		return nil, err
	}
	for _, r := range message.Reactions {
		emoji := emojiOf(r)
		was, is := old.roleFor(emoji), p.roleFor(emoji)
		if is == 0 || was == is {
			continue
		}
		var refusal error
		if !r.Me || r.Count > 1 {
			if refusal = po.Rest.RemoveAllReactionsForEmoji(p.ChannelID, p.MessageID, inURL(emoji), rest.WithCtx(ctx)); refusal == nil {
				cleared = append(cleared, emoji.String())
			}
		}
		if forbidden(refusal) && was != 0 {
			return nil, refuse("setup.cannot_reassign", framework.Args{"Emoji": emoji.String(), "Channel": discord.ChannelMention(p.ChannelID)})
		} else if refusal != nil && !forbidden(refusal) {
			return nil, refusal
		}
		_, err := po.DB.ExecContext(ctx, "DELETE FROM role_reactions WHERE panel_id = ? AND emoji = ?", p.ID, emoji.Spelling())
		if refusal != nil && err == nil { // they stay, and so are written down as asking for nothing
			err = po.panels.recordReactors(ctx, p, r, withdrawn)
		}
		if err != nil {
			return nil, err
		}
	}
	return cleared, nil
}

// draw posts or edits the panel's message, and sees to its reactions. The store lets go of the IDs that an edit drops.
func (po *poster) draw(ctx context.Context, p *panel) (err error) {
	defer func() { err = explainDrawing(p, err) }()
	embeds, rows, customIDs := po.render(p)
	var message *discord.Message
	if p.MessageID == 0 {
		create := discord.MessageCreate{Embeds: embeds, Components: rows, Nonce: p.ID.String(), EnforceNonce: true}
		message, err = po.Rest.CreateMessage(p.ChannelID, create, rest.WithCtx(ctx))
		if err != nil && !rejected(err) && po.findMessage(ctx, p) == nil && p.MessageID != 0 { // only the reply was lost
			message, err = &discord.Message{ID: p.MessageID}, nil
		}
	} else {
		update := discord.MessageUpdate{Content: &p.Notice, Embeds: &embeds, Components: &rows}
		message, err = po.Rest.UpdateMessage(p.ChannelID, p.MessageID, update, rest.WithCtx(ctx))
	}
	if err != nil {
		return err
	}
	p.MessageID, p.AuthorID, p.CustomIDs = message.ID, message.Author.ID, customIDs
	if err := errors.Join(po.panels.save(ctx, p, "message_id", "author_id", "custom_ids"), po.seed(ctx, p, message.Reactions)); err != nil {
		return err
	}
	return po.panels.markDone(ctx, p, dueRedraw, p.Redraw)
}

// seed adds the bot's missing reactions, and clears those that it no longer offers. Adding comes first
// where there is room, since an edit that fails could not bring the members' cleared reactions back.
func (po *poster) seed(ctx context.Context, p *panel, shown []discord.MessageReaction) error {
	outdated := slices.DeleteFunc(slices.Clone(shown), func(r discord.MessageReaction) bool { return !r.Me || p.roleFor(emojiOf(r)) != 0 })
	missing := p.unseeded(shown)
	inTheWay := min(len(outdated), max(0, len(shown)+len(missing)-mostReactions))
	if err := po.clear(ctx, p, outdated[:inTheWay]); err != nil {
		return err
	}
	for _, e := range missing {
		err := po.Rest.AddReaction(p.ChannelID, p.MessageID, inURL(e.Emoji), rest.WithCtx(ctx))
		if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownEmoji) {
			return refuse("setup.bad_emoji", framework.Args{"Emoji": e.Emoji.String()})
		} else if err != nil {
			return err
		}
	}
	return po.clear(ctx, p, outdated[inTheWay:])
}

// unseeded returns the entries of a reaction panel that lack the bot's own reaction.
func (p *panel) unseeded(shown []discord.MessageReaction) []entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(e entry) bool {
		return p.Style != styleReactions || slices.ContainsFunc(shown, func(r discord.MessageReaction) bool { return r.Me && p.roleFor(emojiOf(r)) == e.Role })
	})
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

var errComponentEmoji = refuse("setup.bad_component_emoji", nil)

func explainDrawing(p *panel, err error) error {
	switch answer, ok := errors.AsType[*rest.Error](err); {
	case ok && answer.Code == rest.JSONErrorCodeInvalidFormBody && bytes.Contains(answer.RsBody, []byte(`"emoji"`)):
		return errComponentEmoji
	case rest.IsJSONErrorCode(err, rest.JSONErrorCodeMaximumReactionsReached):
		return refuse("setup.no_room_for_reactions", nil)
	case forbidden(err), rest.IsJSONErrorCode(err, rest.JSONErrorCodeOperationOnArchivedThread):
		return refuse("setup.forbidden", framework.Args{"Channel": discord.ChannelMention(p.ChannelID)})
	}
	return err
}

// inURL names a reaction. Discord goes by a custom emoji's ID, and a deleted one has no name.
func inURL(emoji rolelist.Emoji) string {
	if emoji.ID != 0 {
		return cmp.Or(emoji.Name, "_") + ":" + emoji.ID.String()
	}
	return url.PathEscape(emoji.Name)
}

const buttonsPerRow, longestLabel, accentColor = 5, 80, 0x5865f2

// render returns what the panel's message should show, and the custom IDs in it.
func (po *poster) render(p *panel) (_ []discord.Embed, rows []discord.LayoutComponent, customIDs map[string]string) {
	text := func(key string) string { return po.System.Translate(p.Locale, "roles.panel."+key) }
	rows, customIDs = []discord.LayoutComponent{}, map[string]string{}
	ids := po.ids.With(framework.Policy{Lifespan: framework.Permanent(), Group: p.ID.String()})
	customID := func(purpose string, payload framework.Payload) string {
		if customIDs[purpose] = p.CustomIDs[purpose]; customIDs[purpose] == "" {
			customIDs[purpose] = ids.Generate(payload)
		}
		return customIDs[purpose]
	}
	body, hint := p.Description, text(p.Style+"."+p.Mode)
	switch {
	case len(p.Entries) == 0:
		hint = text("empty")
	case p.Style == styleButtons:
		for row := range slices.Chunk(p.Entries, buttonsPerRow) {
			var buttons []discord.InteractiveComponent
			for _, e := range row {
				button := discord.NewSecondaryButton("", customID(e.Role.String(), roleButton{p.ID, e.Role}))
				button.Label, button.Emoji = face(e)
				buttons = append(buttons, button)
			}
			rows = append(rows, discord.NewActionRow(buttons...))
		}
	case p.Style == styleMenu:
		rows = append(rows, p.menu(customID("menu", postedMenu{p.ID}), text("placeholder."+p.Mode), nil))
		if p.Mode != modeAdd {
			button := discord.NewSecondaryButton(text("drop."+p.Mode), customID("drop", dropButton{p.ID}))
			rows = append(rows, discord.NewActionRow(button))
		}
	default:
		body += "\n"
		for _, e := range p.Entries {
			body += "\n" + e.Emoji.String() + " " + discord.RoleMention(e.Role)
		}
	}
	embed := discord.Embed{Title: p.Title, Description: strings.TrimSpace(body), Color: accentColor, Footer: &discord.EmbedFooter{Text: hint}}
	return []discord.Embed{embed}, rows, customIDs
}

func (p *panel) menu(customID, placeholder string, ticked []snowflake.ID) discord.LayoutComponent {
	menu := discord.StringSelectMenuComponent{CustomID: customID, Placeholder: placeholder, MinValues: new(0), MaxValues: len(p.Entries)}
	if p.Mode == modeOne {
		menu.MaxValues = 1
	}
	for _, e := range p.Entries {
		option := discord.StringSelectMenuOption{Value: e.Role.String(), Default: slices.Contains(ticked, e.Role)}
		option.Label, option.Emoji = face(e)
		menu.Options = append(menu.Options, option)
	}
	return discord.NewActionRow(menu)
}

// face returns an entry's label and emoji. A role's name may be blank, or too long for a button.
func face(e entry) (label string, emoji *discord.ComponentEmoji) {
	if e.Emoji.Key() != "" {
		emoji = new(discord.ComponentEmoji(e.Emoji))
	}
	return framework.Shorten(cmp.Or(strings.TrimSpace(e.Name), e.Role.String()), longestLabel), emoji
}
