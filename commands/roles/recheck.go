package roles

import (
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// A use fetches the guild's roles, and as a rule nothing else: they show the bot's own rank too,
// and the gateway tells of a channel that gives a role power.

const (
	// rolesLife is how old a guild's roles may be for a use that arrived before they were asked for.
	rolesLife = 2 * time.Second
	// adviceTimeout is how long a use waits for an answer that it can do without.
	adviceTimeout = 5 * time.Second
	// overwritesLife bounds the harm of an event that no replica heard.
	overwritesLife  = 10 * time.Minute
	overwritesRetry = time.Minute
)

// rolesSince returns a guild that has only its roles, as they were at some time after the use arrived.
func (c *command) rolesSince(ctx context.Context, l *line, id snowflake.ID, arrived stamp) (*ranks.Guild, error) {
	return l.roles.since(ctx, max(arrived, c.ago(rolesLife)), c.now, func() (*ranks.Guild, error) {
		roles, err := c.rest.GetRoles(id, rest.WithCtx(ctx))
		guild := &ranks.Guild{ID: id, Roles: make(map[snowflake.ID]discord.Role, len(roles))}
		for _, role := range roles {
			guild.Roles[role.ID] = role
		}
		return guild, err
	})
}

// recheck refuses the roles that a panel may no longer change.
func (c *command) recheck(ctx context.Context, l *line, p *panel, guild *ranks.Guild, roles []snowflake.ID) error {
	for _, role := range roles {
		if err := vetRole(guild, role); err != nil {
			return c.noteDeletedRole(ctx, p, err)
		}
	}
	if err := c.recheckRank(ctx, l, guild, roles); err != nil {
		return err
	}
	return c.recheckOverwrites(ctx, l, p, guild, roles)
}

// recheckRank is only advice, since Discord refuses what is beyond the bot. It spares the bot
// that invalid request, and the member a swap that stops half way.
func (c *command) recheckRank(ctx context.Context, l *line, guild *ranks.Guild, roles []snowflake.ID) error {
	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	var bot *discord.Member
	id, err := c.ranks.BotID(ctx)
	if err == nil {
		if vetRank(guild, withOwnRole(guild, id), roles) == nil {
			return nil
		}
		bot, err = l.bot.since(ctx, c.now(), c.now, func() (*discord.Member, error) { return c.rest.GetMember(guild.ID, id, rest.WithCtx(ctx)) })
	}
	if err != nil {
		c.log.Warn("could not check the bot's rank; Discord will", "guild", guild.ID, "error", err)
		return nil
	}
	return vetRank(guild, *bot, roles)
}

// withOwnRole returns the bot with the role that Discord made for it, which it cannot lose.
func withOwnRole(guild *ranks.Guild, id snowflake.ID) discord.Member {
	bot := discord.Member{User: discord.User{ID: id}}
	for _, role := range guild.Roles {
		if role.Tags != nil && role.Tags.BotID != nil && *role.Tags.BotID == id {
			bot.RoleIDs = append(bot.RoleIDs, role.ID)
		}
	}
	return bot
}

// recheckOverwrites must see the channels if the panel is in doubt, and otherwise looks at them now and then.
func (c *command) recheckOverwrites(ctx context.Context, l *line, p *panel, guild *ranks.Guild, roles []snowflake.ID) error {
	// It is read again, since an event that came just before the use may have been written down only now.
	p, err := c.panel(ctx, p.GuildID, p.ID)
	if err != nil || p.Doubted == 0 && c.now() < p.NextLook {
		return err
	}
	asking := ctx
	if p.Doubted == 0 {
		var cancel context.CancelFunc
		asking, cancel = context.WithTimeout(ctx, adviceTimeout)
		defer cancel()
	}
	channels, err := l.channels.since(asking, c.now(), c.now, func() ([]ranks.Channel, error) { return c.ranks.Channels(asking, p.GuildID) })
	switch {
	case err != nil && p.Doubted != 0:
		return err
	case err != nil:
		c.log.Warn("could not look at a guild's channels; going by the gateway's events", "guild", p.GuildID, "error", err)
		p.NextLook = c.now() + stamp(overwritesRetry)
		return c.saveColumns(ctx, p, "next_look")
	case !p.empoweredBy(channels):
		_, err := c.db.NewUpdate().Model(p).Set("doubted = 0, next_look = ?", c.now()+stamp(overwritesLife)).
			WherePK().Where("doubted = ?", p.Doubted).Exec(ctx)
		return err
	case p.Doubted == 0:
		if err := c.doubt(ctx, p); err != nil {
			return err
		}
	}
	return vetOverwrites(guild, channels, roles)
}

// empoweredBy counts the common powers too, since @everyone may lose them without any channel changing.
func (p *panel) empoweredBy(channels []ranks.Channel) bool {
	return len(p.among(empowered(channels))) > 0
}

func empowered(channels []ranks.Channel) (ids []snowflake.ID) {
	for _, channel := range channels {
		for _, overwrite := range channel.Overwrites {
			if overwrite.Allow&powers != 0 {
				ids = append(ids, overwrite.ID)
			}
		}
	}
	return ids
}

func (c *command) doubt(ctx context.Context, p *panel) error {
	p.Doubted = c.now()
	return c.saveColumns(ctx, p, "doubted")
}

// channelChanged has every replica look at the channels before it next uses a panel whose role has power in this one.
func (c *command) channelChanged(ctx context.Context, guild snowflake.ID, overwrites []ranks.Overwrite) error {
	changed := []ranks.Channel{{Overwrites: overwrites}}
	if len(empowered(changed)) == 0 {
		return nil
	}
	panels, err := c.panelsWith(ctx, "guild_id", guild)
	for _, p := range panels {
		if p.empoweredBy(changed) {
			err = errors.Join(err, c.doubt(ctx, p))
		}
	}
	return c.missed.note(guild, err)
}
