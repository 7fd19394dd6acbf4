package roles

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
)

// The listeners only write a reaction down. It is acted on in the background, so a guild's role limit
// holds up no listener, and neither a crash nor a failing Discord loses it.

const reactionBatch = 200

func (c *command) reactionAdded(ctx context.Context, e gateway.EventMessageReactionAdd) error {
	return c.hear(ctx, e.GuildID, e.MessageID, e.Emoji, e.Burst, reaction{UserID: e.UserID, State: added, Held: listedRoles(e.Member)})
}

func (c *command) reactionRemoved(ctx context.Context, e gateway.EventMessageReactionRemove) error {
	return c.hear(ctx, e.GuildID, e.MessageID, e.Emoji, e.Burst, reaction{UserID: e.UserID, State: removed})
}

// hear records a member's use of one of a panel's emoji. If it cannot, or the plugin is off, the panel is caught up on later.
func (c *command) hear(ctx context.Context, guild *snowflake.ID, message snowflake.ID, used discord.PartialEmoji, burst bool, r reaction) (err error) {
	if guild == nil {
		return nil
	}
	defer func() { err = c.missed.note(*guild, err) }()
	r.GuildID, r.Emoji, r.Stamp = *guild, spelling(eventEmoji(used)), c.now()
	if burst {
		r.Type = discord.MessageReactionTypeBurst
	}
	panels, err := c.panelsWith(ctx, "message_id", message)
	if err != nil || len(panels) == 0 {
		return err
	}
	p := panels[0]
	if _, offered := p.entryFor(r.emoji()); !offered {
		return nil
	}
	if bot, err := c.ranks.BotID(ctx); err != nil || r.UserID == bot {
		return err
	}
	if !c.system.Enabled(p.GuildID, pluginName) {
		return c.markDue(ctx, p, dueCatchUp)
	}
	r.PanelID = p.ID
	return c.record(ctx, &r)
}

func eventEmoji(emoji discord.PartialEmoji) rolelist.Emoji {
	switch {
	case emoji.ID != nil:
		return rolelist.Emoji{ID: *emoji.ID}
	case emoji.Name != nil:
		return rolelist.Emoji{Name: *emoji.Name}
	default:
		return rolelist.Emoji{}
	}
}

// applyReactions acts on a guild's pending reactions, oldest first.
func (c *command) applyReactions(ctx context.Context, guild snowflake.ID) error {
	_, leave := c.lines.join(guild) // keeps the line's answers from one member to the next
	defer leave()
	return c.locked(ctx, "reactions:"+guild.String(), func() error {
		for {
			var batch []reaction
			err := c.db.NewSelect().Model(&batch).Where("guild_id = ?", guild).Where(isPending).Order("stamp").Limit(reactionBatch).Scan(ctx)
			if err != nil || len(batch) == 0 {
				return err
			}
			for _, r := range batch {
				err := c.inTurn(ctx, guild, r.UserID, func(l *line) error { return c.applyMember(ctx, l, guild, r.PanelID, r.UserID) })
				if errors.Is(err, errNoPanel) {
					err = forgetReactions(ctx, c.db, r.PanelID)
				}
				if err != nil {
					return err
				}
			}
		}
	})
}

// applyMember acts on all of one member's pending reactions to a panel together.
func (c *command) applyMember(ctx context.Context, l *line, guild, id, user snowflake.ID) error {
	p, err := c.panel(ctx, guild, id)
	if err != nil {
		return err
	}
	var reactions []reaction
	if err := c.db.NewSelect().Model(&reactions).Where("panel_id = ? AND user_id = ?", id, user).Order("stamp", "state DESC").Scan(ctx); err != nil {
		return err
	}
	u, outvoted := readReactions(p, reactions)
	if u.user = user; len(u.wish.Add)+len(u.wish.Remove) > 0 {
		_, err = c.grant(ctx, l, p, u)
	}
	if _, refused := errors.AsType[*problem](err); refused || rejected(err) {
		c.log.Info("a reaction changed no role", "guild", guild, "panel", id, "reason", err)
		outvoted = nil
	} else if err != nil {
		return err
	}
	for _, r := range reactions {
		switch {
		case slices.ContainsFunc(outvoted, r.same):
			err = c.withdraw(ctx, p, r)
		case r.State == added:
			_, err = c.advance(ctx, r, honoured)
		case r.State == removed:
			_, err = c.advance(ctx, r, gone)
		default:
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readReactions is given a member's reactions, oldest first. On a pick-one panel the newest outvotes the others.
func readReactions(p *panel, reactions []reaction) (u use, outvoted []reaction) {
	var standing []snowflake.ID
	picking := false
	for _, r := range reactions {
		if r.State == added || r.State == removed {
			u.arrived, u.listed = r.Stamp, r.Held
		}
		e, offered := p.entryFor(r.emoji())
		switch {
		case !offered:
		case r.State == added:
			u.wish.Add, standing, picking = append(u.wish.Add, e.Role), append(standing, e.Role), true
		case r.State == honoured:
			standing = append(standing, e.Role)
		case r.State == removed:
			u.wish.Remove = append(u.wish.Remove, e.Role)
		}
	}
	// A role stays while any spelling of its emoji, plain or super, stands.
	u.wish.Remove = without(u.wish.Remove, standing)
	if p.Mode != modeOne || !picking {
		return u, nil
	}
	pick := standing[len(standing)-1]
	u.wish.Add = slices.DeleteFunc(u.wish.Add, func(role snowflake.ID) bool { return role != pick })
	for _, r := range reactions {
		if e, offered := p.entryFor(r.emoji()); offered && e.Role != pick && (r.State == added || r.State == honoured) {
			outvoted = append(outvoted, r)
		}
	}
	return u, outvoted
}

// withdraw takes a member's outvoted reaction off the message, having first noted that the event which follows is ours.
func (c *command) withdraw(ctx context.Context, p *panel, r reaction) error {
	if current, err := c.advance(ctx, r, withdrawn); err != nil || !current {
		return err
	}
	if err := c.rest.RemoveUserReaction(p.ChannelID, p.MessageID, inURL(r.emoji()), r.UserID, rest.WithCtx(ctx)); err != nil {
		c.log.Warn("could not remove a member's previous pick from a role panel", "guild", p.GuildID, "panel", p.ID, "error", err)
	}
	return nil
}
