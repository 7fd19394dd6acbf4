package roles

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// guildCreate is the little that is needed of GUILD_CREATE. disgo's own type is slow to decode,
// and fails on a channel of a type that it does not know.
type guildCreate struct {
	gateway.EventGuildDelete // for the ID, and whether the guild is unavailable

	Roles    []named         `json:"roles"`
	Channels []ranks.Channel `json:"channels"`
	Threads  []ranks.Channel `json:"threads"`
}

type named struct {
	ID   snowflake.ID `json:"id"`
	Name string       `json:"name"`
}

// These likewise decode whatever the channel's type.
type (
	channelDelete struct{ gateway.EventThreadDelete }
	channelCreate channelUpdate
	channelUpdate struct {
		gateway.EventThreadDelete

		Overwrites []ranks.Overwrite `json:"permission_overwrites"`
	}
)

// upkeepRoutes keep the panels in step with what happens to their roles, messages, channels and guilds.
func (c *command) upkeepRoutes() []framework.Route {
	routes := []framework.Route{
		framework.On(c.ready),
		framework.On(c.guildAvailable),
		framework.On(func(ctx context.Context, e gateway.EventGuildDelete) error {
			if e.Unavailable {
				return nil
			}
			return c.forgetGuild(ctx, e.ID)
		}),
		framework.On(func(ctx context.Context, e channelCreate) error {
			return c.channelChanged(ctx, e.GuildID, e.Overwrites)
		}),
		framework.On(func(ctx context.Context, e channelUpdate) error {
			return c.channelChanged(ctx, e.GuildID, e.Overwrites)
		}),
		framework.On(func(ctx context.Context, e channelDelete) error { // its threads go without an event of their own
			return errors.Join(c.forgetAll(ctx, "channel_id", e.ID), c.forgetAll(ctx, "parent_id", e.ID))
		}),
		framework.On(func(ctx context.Context, e gateway.EventThreadDelete) error {
			return c.forgetAll(ctx, "channel_id", e.ID)
		}),
		framework.On(func(ctx context.Context, e gateway.EventMessageDelete) error {
			return c.forgetAll(ctx, "message_id", e.ID)
		}),
		framework.On(func(ctx context.Context, e gateway.EventMessageDeleteBulk) error {
			return c.forgetAll(ctx, "message_id", e.IDs...)
		}),
		framework.On(func(ctx context.Context, e gateway.EventGuildRoleDelete) error {
			return c.redrawWhere(ctx, e.GuildID, func(shown entry) bool { return shown.Role == e.RoleID })
		}),
		framework.On(func(ctx context.Context, e gateway.EventGuildRoleUpdate) error {
			return c.redrawWhere(ctx, e.GuildID, func(shown entry) bool { return shown.Role == e.Role.ID && shown.Name != e.Role.Name })
		}),
		framework.On(func(ctx context.Context, e gateway.EventMessageReactionRemoveAll) error {
			return c.reactionsCleared(ctx, e.MessageID, func(entry) bool { return true })
		}),
		framework.On(func(ctx context.Context, e gateway.EventMessageReactionRemoveEmoji) error {
			return c.reactionsCleared(ctx, e.MessageID, func(shown entry) bool { return shown.Emoji.Key() == eventEmoji(e.Emoji).Key() })
		}),
	}
	for i, route := range routes {
		routes[i] = route.WhileOff()
	}
	return routes
}

// ready forgets the guilds that removed the bot while it was away.
func (c *command) ready(ctx context.Context, e gateway.EventReady) error {
	var guilds []snowflake.ID
	if err := c.db.NewRaw("SELECT DISTINCT guild_id FROM role_panels").Scan(ctx, &guilds); err != nil {
		return err
	}
	joined := make(map[snowflake.ID]bool, len(e.Guilds))
	for _, guild := range e.Guilds {
		joined[guild.ID] = true
	}
	var failures error
	for _, guild := range guilds {
		if joined[guild] || int(uint64(guild>>22)%uint64(max(1, e.Shard[1]))) != e.Shard[0] {
			continue
		}
		_, err := c.rest.GetGuild(guild, false, rest.WithCtx(framework.Bulk(ctx)))
		if deleted(err) || forbidden(err) {
			err = c.forgetGuild(ctx, guild)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// guildAvailable makes up for the events that were missed before this session, or during the guild's outage.
// It costs no request unless there is a reaction panel, or a panel's role or channel has changed.
func (c *command) guildAvailable(ctx context.Context, e guildCreate) error {
	if e.Unavailable {
		return nil
	}
	panels, err := c.panelsWith(ctx, "guild_id", e.ID)
	for _, p := range panels {
		if p.empoweredBy(e.Channels) {
			err = errors.Join(err, c.doubt(ctx, p))
		}
		if p.Redraw != 0 || slices.ContainsFunc(p.Entries, func(shown entry) bool { return !slices.Contains(e.Roles, named{shown.Role, shown.Name}) }) {
			err = errors.Join(err, c.markDue(ctx, p, dueRedraw))
		}
		holdsPanel := func(channel ranks.Channel) bool { return channel.ID == p.ChannelID }
		if p.Style == styleReactions || !slices.ContainsFunc(e.Channels, holdsPanel) && !slices.ContainsFunc(e.Threads, holdsPanel) {
			err = errors.Join(err, c.markDue(ctx, p, dueCatchUp))
		}
	}
	return c.missed.note(e.ID, err)
}

func (c *command) forgetGuild(ctx context.Context, guild snowflake.ID) error {
	_, err := c.db.NewDelete().Model((*history)(nil)).Where("guild_id = ?", guild).Exec(ctx)
	return errors.Join(err, c.forgetAll(ctx, "guild_id", guild))
}

func (c *command) forgetAll(ctx context.Context, column string, ids ...snowflake.ID) error {
	panels, err := c.panelsWith(ctx, column, ids...)
	for _, p := range panels {
		err = errors.Join(err, c.forget(ctx, p))
	}
	return err
}

func (c *command) redrawWhere(ctx context.Context, guild snowflake.ID, outdated func(entry) bool) error {
	panels, err := c.panelsWith(ctx, "guild_id", guild)
	for _, p := range panels {
		if slices.ContainsFunc(p.Entries, outdated) {
			err = errors.Join(err, c.markDue(ctx, p, dueRedraw))
		}
	}
	return err
}

// reactionsCleared follows a moderator's clearing of reactions: members keep their roles, and catching up seeds anew.
func (c *command) reactionsCleared(ctx context.Context, message snowflake.ID, cleared func(entry) bool) error {
	panels, err := c.panelsWith(ctx, "message_id", message)
	for _, p := range panels {
		if p.Style == styleReactions && slices.ContainsFunc(p.Entries, cleared) {
			err = errors.Join(err, c.markDue(ctx, p, dueCatchUp))
		}
	}
	return err
}
