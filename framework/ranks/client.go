// Package ranks answers who may do what in a guild: role hierarchy, permissions and channel overwrites.
//
// A [Client] reads the facts from the guild state. A [Guild] is one moment's snapshot, whose methods make no request.
package ranks

import (
	"cmp"
	"context"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

// Client reads guilds and channels. It is safe for concurrent use.
type Client struct{ state *state.State }

// From returns a Client that reads s, and so makes no request for a guild whose events this process hears.
func From(s *state.State) *Client { return &Client{s} }

// New returns a Client that asks Discord every time. It suits a rare command in a bot that keeps no state.
func New(client rest.Rest) *Client { return From(state.New(client)) }

func (c *Client) mirror() *guilds.Mirror { return (*guilds.Mirror)(c.state) }

// BotID returns the bot's user ID, which for an old application is not the application's ID.
func (c *Client) BotID(ctx context.Context) (snowflake.ID, error) { return c.state.BotID(ctx) }

// Guild returns a guild with the bot's member in it.
func (c *Client) Guild(ctx context.Context, id snowflake.ID) (*Guild, error) {
	guild := &Guild{ID: id}
	var member errgroup.Group // beside the outline, since each may take a request
	member.Go(func() (err error) { guild.Bot, err = c.state.Bot(ctx, id); return err })
	err := c.outline(ctx, guild)
	if err := cmp.Or(err, member.Wait()); err != nil {
		return nil, err
	}
	return guild, nil
}

func (c *Client) outline(ctx context.Context, guild *Guild) error {
	outline, err := c.mirror().Outline(ctx, guild.ID)
	if err != nil {
		return err
	}
	info, infoErr := guilds.Decode(c.mirror(), outline.Info, guilds.As[discord.Guild])
	roles, rolesErr := guilds.Decode(c.mirror(), outline.Roles, guilds.As[discord.Role])
	emojis, emojisErr := guilds.Decode(c.mirror(), outline.Emojis, guilds.As[discord.Emoji])
	if err := cmp.Or(infoErr, rolesErr, emojisErr); err != nil {
		return err
	}
	guild.OwnerID, guild.Emojis, guild.Roles = info[0].OwnerID, slices.Clone(emojis), make(map[snowflake.ID]discord.Role, len(roles))
	for _, role := range roles {
		guild.Roles[role.ID] = role
	}
	return nil
}

// Channel returns a channel, or a thread with its parent's overwrites. Of a private thread it also asks Discord
// whether the bot and each of the users have joined it, so name those whom you will pass to [Guild.PermissionsIn].
func (c *Client) Channel(ctx context.Context, id snowflake.ID, users ...snowflake.ID) (Channel, error) {
	object, err := c.mirror().Channel(ctx, id)
	if err != nil {
		return Channel{}, err
	}
	channel, err := guilds.As[Channel](object)
	if err != nil || !channel.IsThread() {
		return channel, err
	}
	parent, err := c.Channel(ctx, channel.ParentID)
	channel.Overwrites, channel.NSFW = parent.Overwrites, parent.NSFW
	if err == nil && channel.Type == discord.ChannelTypeGuildPrivateThread {
		channel.Joined, err = c.mirror().Joined(ctx, id, users)
	}
	return channel, err
}

// Channels returns the channels of a guild that the bot can see, without their threads.
func (c *Client) Channels(ctx context.Context, guild snowflake.ID) ([]Channel, error) {
	list, err := c.mirror().Channels(ctx, guild)
	if err != nil {
		return nil, err
	}
	channels, err := guilds.Decode(c.mirror(), list, guilds.As[Channel])
	return slices.Clone(channels), err
}
