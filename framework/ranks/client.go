// Package ranks answers who may do what in a guild: role hierarchy, permissions and channel overwrites.
//
// A [Client] fetches the facts over REST, so it needs no intent and works on a replica without a gateway.
// A [Guild] is one moment's snapshot, whose methods make no request.
package ranks

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// Client fetches guilds and channels. It remembers nothing but the bot's user ID, and is safe for concurrent use.
type Client struct {
	rest rest.Rest
	self atomic.Uint64
}

// New returns a Client. Call it in a command's constructor.
func New(client rest.Rest) *Client { return &Client{rest: client} }

// BotID returns the bot's user ID, which for an old application is not the application's ID.
func (c *Client) BotID(ctx context.Context) (snowflake.ID, error) {
	if id := c.self.Load(); id != 0 {
		return snowflake.ID(id), nil
	}
	user, err := c.rest.GetCurrentUser("", rest.WithCtx(ctx))
	if err != nil {
		return 0, fmt.Errorf("fetch the bot's user: %w", err)
	}
	c.self.Store(uint64(user.ID))
	return user.ID, nil
}

// Guild fetches a guild and the bot's member in it, with two requests side by side.
func (c *Client) Guild(ctx context.Context, id snowflake.ID) (*Guild, error) {
	self, err := c.BotID(ctx)
	if err != nil {
		return nil, err
	}
	var (
		guild *discord.RestGuild
		bot   *discord.Member
		both  errgroup.Group
	)
	both.Go(func() (err error) { guild, err = c.rest.GetGuild(id, false, rest.WithCtx(ctx)); return err })
	both.Go(func() (err error) { bot, err = c.rest.GetMember(id, self, rest.WithCtx(ctx)); return err })
	if err := both.Wait(); err != nil {
		return nil, fmt.Errorf("fetch guild %s: %w", id, err)
	}
	roles := make(map[snowflake.ID]discord.Role, len(guild.Roles))
	for _, role := range guild.Roles {
		roles[role.ID] = role
	}
	return &Guild{ID: id, OwnerID: guild.OwnerID, Roles: roles, Emojis: guild.Emojis, Bot: *bot}, nil
}

// Channel fetches a channel. A thread takes a second request, for its parent's overwrites. Of a private thread
// it also asks whether the bot and each of the users have joined it, so name those whom you will pass to [Guild.PermissionsIn].
func (c *Client) Channel(ctx context.Context, id snowflake.ID, users ...snowflake.ID) (Channel, error) {
	var channel Channel
	if err := c.rest.Do(rest.GetChannel.Compile(nil, id), nil, &channel, rest.WithCtx(ctx)); err != nil {
		return Channel{}, fmt.Errorf("fetch channel %s: %w", id, err)
	}
	if !channel.IsThread() {
		return channel, nil
	}
	parent, err := c.Channel(ctx, channel.ParentID)
	channel.Overwrites = parent.Overwrites
	if err == nil && channel.Type == discord.ChannelTypeGuildPrivateThread {
		channel.Joined, err = c.joined(ctx, id, users)
	}
	return channel, err
}

// joined asks after each user, since listing a thread's members takes a privileged intent.
func (c *Client) joined(ctx context.Context, thread snowflake.ID, users []snowflake.ID) (joined []snowflake.ID, err error) {
	self, err := c.BotID(ctx)
	if err != nil {
		return nil, err
	}
	for _, user := range append([]snowflake.ID{self}, users...) {
		err := c.rest.Do(rest.GetThreadMember.Compile(nil, thread, user), nil, nil, rest.WithCtx(ctx))
		if err == nil {
			joined = append(joined, user)
		} else if restclient.StatusOf(err) != http.StatusNotFound {
			return nil, fmt.Errorf("find %s in thread %s: %w", user, thread, err)
		}
	}
	return joined, nil
}

// Channels fetches the channels of a guild that the bot can see, without their threads.
func (c *Client) Channels(ctx context.Context, guild snowflake.ID) ([]Channel, error) {
	var channels []Channel
	if err := c.rest.Do(rest.GetGuildChannels.Compile(nil, guild), nil, &channels, rest.WithCtx(ctx)); err != nil {
		return nil, fmt.Errorf("fetch the channels of guild %s: %w", guild, err)
	}
	return channels, nil
}
