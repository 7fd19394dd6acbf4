package ranks

import (
	"context"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// The reasons of a [Posting].
const (
	UnknownChannel Reason = "unknown"           // gone, hidden from the bot, or another guild's, of which it tells nothing
	NoMessages     Reason = "holds_no_messages" // such as a category or a forum
	CannotWrite    Reason = "cannot_write"
)

// Posting says whether the bot can post in a channel.
type Posting struct {
	// Obstacle is empty if it can.
	Obstacle Reason
	// Missing is what the bot lacks to post there, and Held all that it may do there.
	Missing, Held discord.Permissions
}

var messageChannels = []discord.ChannelType{
	discord.ChannelTypeGuildText, discord.ChannelTypeGuildNews, discord.ChannelTypeGuildVoice, discord.ChannelTypeGuildStageVoice,
}

// Posting examines a channel that a user has named for the bot to post in.
func (c *Client) Posting(ctx context.Context, guild *Guild, id snowflake.ID) (Posting, error) {
	channel, err := c.Channel(ctx, id)
	hidden := rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownChannel, rest.JSONErrorCodeMissingAccess)
	switch {
	case err != nil && !hidden:
		return Posting{}, err
	case hidden || channel.GuildID != guild.ID:
		return Posting{Obstacle: UnknownChannel}, nil
	case !channel.IsThread() && !slices.Contains(messageChannels, channel.Type):
		return Posting{Obstacle: NoMessages}, nil
	}
	held := guild.PermissionsIn(channel, guild.Bot)
	if missing := (discord.PermissionViewChannel | channel.SendPermission()) &^ held; missing != 0 {
		return Posting{CannotWrite, missing, held}, nil
	}
	return Posting{Held: held}, nil
}
