package roles

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Hearing of deleted messages would mean hearing of all messages. So each hour a replica asks about a few panels instead.
const (
	lookEvery    = 24 * time.Hour
	looksPerHour = 100
)

// upkeep keeps the panels in step with their roles, messages, channels and guilds, even where the plugin is off.
type upkeep struct {
	*services
	panels    *store
	poster    *poster
	reactions *reactions
	// unrecorded marks the guilds of which an event could not be written down, once the database is back.
	unrecorded *framework.Worker[snowflake.ID]
}

func newUpkeep(s *services, panels *store, poster *poster, reactions *reactions) *upkeep {
	u := &upkeep{services: s, panels: panels, poster: poster, reactions: reactions}
	const due = "role_panels WHERE redraw <> 0 UNION SELECT guild_id FROM role_panels WHERE behind <> 0"
	panels.repairs = s.guildWorker("repair", due, func(ctx context.Context, guild snowflake.ID) error {
		return panels.each(framework.Bulk(ctx), u.repair, "guild_id = ? AND (redraw <> 0 OR behind <> 0)", guild)
	})
	u.unrecorded = framework.NewWorker(s.Background, framework.Work[snowflake.ID]{Name: "roles.unrecorded", Run: u.fallBehind, LongestRest: time.Minute})
	framework.NewWorker(s.Background, framework.Work[struct{}]{Name: "roles.sweep", Run: u.sweep, Every: time.Hour})
	return u
}

func (u *upkeep) routes() []framework.Route {
	reacted := func(event gateway.EventType, state string) framework.Route {
		return framework.OnEvent(event, func(ctx context.Context, e reactionEvent) error {
			return u.orLater(e.Guild, u.reactions.record(ctx, e, state))
		})
	}
	cleared := func(ctx context.Context, e reactionEvent) error { // members keep their roles, and catching up seeds anew
		return u.orLater(e.Guild, u.panels.markDue(ctx, dueCatchUp, "message_id = ? AND style = ?", e.Message, styleReactions))
	}
	channelDeleted := func(ctx context.Context, e gateway.EventThreadDelete) error { // its threads go without an event of their own
		return u.orLater(e.GuildID, u.panels.each(ctx, u.panels.forget, "channel_id = ?0 OR parent_id = ?0", e.ID))
	}
	routes := []framework.Route{
		reacted(gateway.EventTypeMessageReactionAdd, added),
		reacted(gateway.EventTypeMessageReactionRemove, removed),
		framework.OnEvent(gateway.EventTypeMessageReactionRemoveAll, cleared),
		framework.OnEvent(gateway.EventTypeMessageReactionRemoveEmoji, cleared),
		framework.OnEvent(gateway.EventTypeChannelDelete, channelDeleted),
		framework.OnEvent(gateway.EventTypeThreadDelete, channelDeleted),
		framework.OnEvent(gateway.EventTypeGuildRoleUpdate, u.roleChanged),
		framework.OnEvent(gateway.EventTypeGuildRoleDelete, u.roleChanged),
		framework.OnMissedEvents(func(ctx context.Context, guild snowflake.ID) error { return u.orLater(guild, u.fallBehind(ctx, guild)) }),
		framework.On(u.ready),
		framework.On(u.guildDeleted),
	}
	for i, route := range routes {
		routes[i] = route.WhileOff()
	}
	return routes
}

// orLater passes on the outcome of handling a guild's event, and has a catch-up make up for a failure.
func (u *upkeep) orLater(guild snowflake.ID, err error) error {
	if err != nil {
		u.unrecorded.Wake(guild)
	}
	return err
}

func (u *upkeep) fallBehind(ctx context.Context, guild snowflake.ID) error {
	return u.panels.markDue(ctx, dueCatchUp, "guild_id = ?", guild)
}

func (u *upkeep) roleChanged(ctx context.Context, e gateway.EventGuildRoleDelete) error {
	return u.orLater(e.GuildID, u.panels.each(ctx, u.followRoles, "guild_id = ?", e.GuildID))
}

// followRoles has the panel redrawn if one of its roles has been renamed or deleted.
func (u *upkeep) followRoles(ctx context.Context, p *panel) error {
	guild, err := u.ranks.Guild(ctx, p.GuildID)
	if err != nil || slices.Equal(p.Entries, p.currentEntries(guild)) {
		return err
	}
	return u.panels.markDue(ctx, dueRedraw, "id = ?", p.ID)
}

func (u *upkeep) guildDeleted(ctx context.Context, e gateway.EventGuildDelete) error {
	if e.Unavailable {
		return nil
	}
	return u.panels.each(ctx, u.panels.forget, "guild_id = ?", e.ID)
}

// ready forgets the shard's guilds that removed the bot while it was away.
func (u *upkeep) ready(ctx context.Context, e gateway.EventReady) error {
	joined := make(map[snowflake.ID]bool, len(e.Guilds))
	for _, guild := range e.Guilds {
		joined[guild.ID] = true
	}
	var guilds []snowflake.ID
	err := u.DB.NewRaw("SELECT DISTINCT guild_id FROM role_panels WHERE (guild_id >> 22) % ? = ?", max(1, e.Shard[1]), e.Shard[0]).Scan(ctx, &guilds)
	for _, guild := range slices.DeleteFunc(guilds, func(guild snowflake.ID) bool { return joined[guild] }) {
		_, answer := u.Rest.GetGuild(guild, false, rest.WithCtx(framework.Bulk(ctx)))
		if rest.IsJSONErrorCode(answer, rest.JSONErrorCodeUnknownGuild) || forbidden(answer) {
			answer = u.panels.each(ctx, u.panels.forget, "guild_id = ?", guild)
		}
		err = errors.Join(err, answer)
	}
	return err
}

// repair does what is due on a panel. Members get their roles even while its message cannot be redrawn.
func (u *upkeep) repair(ctx context.Context, known *panel) error {
	err := u.panels.change(ctx, known, func(p *panel) (err error) {
		if p.Redraw != 0 {
			err = u.poster.redraw(ctx, p)
		}
		if p.Behind != 0 && p.MessageID != 0 && u.System.Enabled(p.GuildID, pluginName) && !deleted(err) {
			err = errors.Join(u.catchUp(ctx, p, err == nil), err)
		}
		return err
	})
	if errors.Is(err, errNoPanel) {
		return nil
	}
	return err
}

// catchUp makes up for missed events. It costs no request unless the panel has reactions, or the state lacks its channel.
func (u *upkeep) catchUp(ctx context.Context, p *panel, drawn bool) error {
	if _, err := u.ranks.Channel(ctx, p.ChannelID); err != nil && !forbidden(err) {
		return err
	}
	if err := u.followRoles(ctx, p); err != nil {
		return err
	}
	if p.Style == styleReactions {
		message, err := u.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
		if err == nil && drawn && len(p.unseeded(message.Reactions)) > 0 {
			err = u.panels.markDue(ctx, dueRedraw, "id = ?", p.ID)
		}
		if err == nil {
			err = u.reactions.catchUp(ctx, p, message.Reactions)
		}
		if err != nil {
			return err
		}
	}
	return u.panels.markDone(ctx, p, dueCatchUp, p.Behind)
}

// sweep drops old histories, and forgets those of the longest unchecked panels whose messages are gone.
func (u *upkeep) sweep(ctx context.Context, _ struct{}) error {
	_, err := u.DB.ExecContext(ctx, "DELETE FROM role_members WHERE stamp <= ? AND attempt = 0", u.now()-int64(historyLife))
	return errors.Join(err, u.panels.each(ctx, func(ctx context.Context, p *panel) error {
		if p.MessageID != 0 && u.poster.gone(framework.Bulk(ctx), p) {
			return u.panels.forget(ctx, p)
		}
		p.NextLook = u.now() + int64(lookEvery)
		return u.panels.save(ctx, p, "next_look")
	}, "id IN (SELECT id FROM role_panels WHERE next_look <= ? ORDER BY next_look LIMIT ?)", u.now(), looksPerHour))
}
