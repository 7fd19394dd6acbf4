package roles

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// Hearing of deleted messages would mean hearing of all messages. So each hour a replica asks about a few panels instead.
const lookEvery, looksPerHour = 24 * time.Hour, 100

// upkeep keeps the panels in step with their roles, messages, channels and guilds, even where the plugin is off.
type upkeep struct {
	*services
	poster    *poster
	reactions *reactions
	// unrecorded marks the guilds of which an event could not be written down, once the database is back.
	unrecorded *framework.Worker[snowflake.ID]
}

// event is any of the gateway's about reactions, channels and roles.
type event struct {
	Guild   snowflake.ID                `json:"guild_id"`
	ID      snowflake.ID                `json:"id"` // of a channel
	Message snowflake.ID                `json:"message_id"`
	User    snowflake.ID                `json:"user_id"`
	Emoji   rolelist.Emoji              `json:"emoji"`
	Type    discord.MessageReactionType `json:"type"`
	Member  discord.Member              `json:"member"` // only with an added reaction
}

func (u *upkeep) routes() []framework.Route {
	routes := []framework.Route{
		framework.OnMissedEvents(func(ctx context.Context, guild snowflake.ID) error { return u.orLater(guild, u.fallBehind(ctx, guild)) }).WhileOff(),
		framework.On(u.ready).WhileOff(),
		framework.On(func(ctx context.Context, e gateway.EventGuildDelete) error { // an outage is no removal
			return u.panels.each(ctx, u.panels.forget, "guild_id = ? AND NOT ?", e.ID, e.Unavailable)
		}).WhileOff(),
	}
	on := func(handle func(context.Context, event) error, types ...gateway.EventType) {
		for _, t := range types {
			routes = append(routes, framework.OnEvent(t, func(ctx context.Context, e event) error { return u.orLater(e.Guild, handle(ctx, e)) }).WhileOff())
		}
	}
	on(func(ctx context.Context, e event) error { return u.reactions.record(ctx, e, added) }, gateway.EventTypeMessageReactionAdd)
	on(func(ctx context.Context, e event) error { return u.reactions.record(ctx, e, removed) }, gateway.EventTypeMessageReactionRemove)
	on(func(ctx context.Context, e event) error { // members keep their roles, and catching up seeds anew
		return u.panels.markDue(ctx, dueCatchUp, "message_id = ? AND style = ?", e.Message, styleReactions)
	}, gateway.EventTypeMessageReactionRemoveAll, gateway.EventTypeMessageReactionRemoveEmoji)
	on(func(ctx context.Context, e event) error { // a channel's threads go without an event of their own
		return u.panels.each(ctx, u.panels.forget, "channel_id = ?0 OR parent_id = ?0", e.ID)
	}, gateway.EventTypeChannelDelete, gateway.EventTypeThreadDelete)
	on(func(ctx context.Context, e event) error {
		return u.panels.each(ctx, u.followRoles, "guild_id = ?", e.Guild)
	}, gateway.EventTypeGuildRoleUpdate, gateway.EventTypeGuildRoleDelete)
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

// followRoles has the panel redrawn if one of its roles has been renamed or deleted.
func (u *upkeep) followRoles(ctx context.Context, p *panel) error {
	guild, err := u.ranks.Guild(ctx, p.GuildID)
	if err != nil || slices.Equal(p.Entries, p.currentEntries(guild)) {
		return err
	}
	return u.panels.markDue(ctx, dueRedraw, "id = ?", p.ID)
}

// ready forgets the shard's guilds that removed the bot while it was away, as far as their panels are known to be its own.
func (u *upkeep) ready(ctx context.Context, e gateway.EventReady) error {
	var guilds []snowflake.ID
	err := u.DB.NewRaw("SELECT DISTINCT guild_id FROM role_panels WHERE (guild_id >> 22) % ? = ?", max(1, e.Shard[1]), e.Shard[0]).Scan(ctx, &guilds)
	for _, joined := range e.Guilds {
		guilds = slices.DeleteFunc(guilds, func(guild snowflake.ID) bool { return guild == joined.ID })
	}
	for _, guild := range guilds {
		_, answer := u.Rest.GetGuild(guild, false, rest.WithCtx(framework.Bulk(ctx)))
		if rest.IsJSONErrorCode(answer, rest.JSONErrorCodeUnknownGuild) || forbidden(answer) {
			answer = u.panels.each(ctx, u.panels.forget, "guild_id = ? AND author_id = ?", guild, e.User.ID)
		}
		err = errors.Join(err, answer)
	}
	return err
}

// repair does what is due on a guild's panels. Members get their roles even while a message cannot be redrawn.
func (u *upkeep) repair(ctx context.Context, guild snowflake.ID) error {
	return u.panels.each(framework.Bulk(ctx), func(ctx context.Context, known *panel) error {
		return u.panels.change(ctx, known, func(p *panel) (err error) {
			if p.Redraw != 0 {
				err = u.poster.redraw(ctx, p)
			}
			if p.Behind != 0 && p.MessageID != 0 && u.System.Enabled(guild, pluginName) && !deleted(err) {
				err = errors.Join(u.catchUp(ctx, p), err)
			}
			return err
		})
	}, "guild_id = ? AND (redraw <> 0 OR behind <> 0)", guild)
}

// catchUp makes up for missed events. It costs no request unless the panel has reactions, or the state lacks its channel.
func (u *upkeep) catchUp(ctx context.Context, p *panel) error {
	_, err := u.ranks.Channel(ctx, p.ChannelID)
	if err == nil || forbidden(err) {
		err = u.followRoles(ctx, p)
	}
	if err == nil && p.Style == styleReactions {
		err = u.reactions.catchUp(ctx, p)
	}
	if err == nil {
		err = u.panels.markDone(ctx, p, dueCatchUp, p.Behind)
	}
	return err
}

// sweep drops old histories, and forgets those of the longest unchecked panels whose messages are gone.
func (u *upkeep) sweep(ctx context.Context, _ struct{}) error {
	_, err := u.DB.ExecContext(ctx, "DELETE FROM role_members WHERE stamp <= ? AND attempt = 0", u.now()-int64(historyLife))
	return errors.Join(err, u.panels.each(ctx, func(ctx context.Context, p *panel) error {
		if message, err := u.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(framework.Bulk(ctx))); err == nil {
			p.AuthorID = message.Author.ID
		} else if bot, botErr := u.ranks.BotID(ctx); deleted(err) && botErr == nil && p.AuthorID == bot { // another application's panel is none of this one's business
			return u.panels.forget(ctx, p)
		}
		p.NextLook = u.now() + int64(lookEvery)
		return u.panels.save(ctx, p, "author_id", "next_look")
	}, "id IN (SELECT id FROM role_panels WHERE next_look <= ? AND message_id <> 0 ORDER BY next_look LIMIT ?)", u.now(), looksPerHour))
}
