package framework

import (
	"context"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// membersPerRequest is how many IDs Discord takes at once.
const membersPerRequest = 100

// ErrNoGateway is what [Gateway] returns for a guild whose shard another replica holds, and in a bot that serves only HTTP.
var ErrNoGateway = shards.ErrNotHeld

// Gateway speaks to Discord on the connection that carries a guild's events. Its methods wait while that connection
// is being restored, and for room under Discord's limit of 120 commands a minute. For the bot's status, see [Presence].
type Gateway struct{ speaker *shards.Speaker }

// Latency returns how long Discord took to answer the last heartbeat. A guild of zero means direct messages.
// It is zero in bottest and the playground, which have no network.
func (g *Gateway) Latency(ctx context.Context, guild snowflake.ID) (time.Duration, error) {
	return g.speaker.Latency(ctx, guild)
}

// Members returns all of a guild's members, and needs gateway.IntentGuildMembers. Discord answers this
// once in 30 seconds for each guild, so a second call may wait that long.
func (g *Gateway) Members(ctx context.Context, guild snowflake.ID) ([]discord.Member, error) {
	return g.speaker.Members(ctx, gateway.MessageDataRequestGuildMembers{GuildID: guild, Query: new(""), Limit: new(0)})
}

// MembersByID returns those of the users who are members of the guild. It needs no intent.
func (g *Gateway) MembersByID(ctx context.Context, guild snowflake.ID, users ...snowflake.ID) ([]discord.Member, error) {
	var members []discord.Member
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(users))), membersPerRequest) {
		found, err := g.speaker.Members(ctx, gateway.MessageDataRequestGuildMembers{GuildID: guild, UserIDs: batch})
		if err != nil {
			return nil, err
		}
		members = append(members, found...)
	}
	return members, nil
}

// UpdateVoice joins or moves to a voice channel, or leaves if channel is nil. It needs gateway.IntentGuildVoiceStates.
//
// Discord answers with a gateway.EventVoiceStateUpdate and a gateway.EventVoiceServerUpdate, or with nothing if the bot
// may not join. Listen to both with [On], and pass them to an audio library. The method is a voice.StateUpdateFunc of disgo's.
func (g *Gateway) UpdateVoice(ctx context.Context, guild snowflake.ID, channel *snowflake.ID, mute, deaf bool) error {
	return g.speaker.UpdateVoice(ctx, gateway.MessageDataVoiceStateUpdate{GuildID: guild, ChannelID: channel, SelfMute: mute, SelfDeaf: deaf})
}
