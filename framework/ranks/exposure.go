package ranks

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

// Exposes is [Guild.Exposes] for two channels' IDs. It is true wherever it cannot tell: with an error, outside a guild,
// and for a channel that is gone or that the bot cannot view.
func (c *Client) Exposes(ctx context.Context, from, to snowflake.ID) (bool, error) {
	source, sourceErr := c.Channel(ctx, from)
	target, targetErr := c.Channel(ctx, to)
	switch err := cmp.Or(sourceErr, targetErr); {
	case errors.Is(err, state.ErrNotFound), rest.IsJSONErrorCode(err, rest.JSONErrorCodeMissingAccess):
		return true, nil
	case err != nil, target.GuildID == 0:
		return true, err
	}
	guild, err := c.Guild(ctx, target.GuildID)
	return err != nil || guild.Exposes(source, target), err
}

// Exposes reports whether copying a message from one channel to another could show it to someone who may not read it
// where it is, or take it out of an age-restricted channel. It counts any mix of roles, whether or not a member has it.
func (g *Guild) Exposes(from, to Channel) bool {
	if from.ID == to.ID {
		return false
	}
	if from.NSFW && !to.NSFW {
		return true
	}
	// It takes one role or overwrite to let a reader into the one channel, and one to keep them out of the other.
	keys, bars := slices.Collect(maps.Keys(g.Roles)), []snowflake.ID{g.ID}
	for _, overwrite := range to.Overwrites {
		keys = append(keys, overwrite.ID)
	}
	for _, overwrite := range from.Overwrites {
		bars = append(bars, overwrite.ID)
	}
	for _, key := range keys {
		for _, bar := range bars {
			reader := g.memberWith(key, bar)
			to.Joined = []snowflake.ID{reader.User.ID} // anyone may be added to a private thread
			if reader.User.ID != g.Bot.User.ID && g.reading(to, reader)&^g.reading(from, reader) != 0 {
				return true
			}
		}
	}
	return false
}

// memberWith makes up a member to whom the overwrites of these roles and users apply.
func (g *Guild) memberWith(ids ...snowflake.ID) discord.Member {
	member := discord.Member{User: discord.User{ID: 1}} // nobody's ID
	for _, id := range ids {
		if _, isRole := g.Roles[id]; isRole {
			member.RoleIDs = append(member.RoleIDs, id)
		} else {
			member.User.ID = id
		}
	}
	return member
}

func (g *Guild) reading(channel Channel, member discord.Member) discord.Permissions {
	held := g.PermissionsIn(channel, member)
	if !held.Has(access.Entry(channel.Type)) {
		return discord.PermissionsNone
	}
	return held & (discord.PermissionViewChannel | discord.PermissionReadMessageHistory)
}
