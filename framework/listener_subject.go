package framework

import (
	"cmp"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// subject is whom or what an event is about.
type subject struct {
	guild, channel, user, author snowflake.ID
}

func subjectOf(event gateway.EventType, data []byte, bot snowflake.ID) subject {
	// This runs for every message, and the codec reads a quoted number faster than a snowflake.ID.
	type user struct {
		ID uint64 `json:"id,string"`
	}
	var e struct {
		ID        uint64 `json:"id,string"`
		GuildID   uint64 `json:"guild_id,string"`
		ChannelID uint64 `json:"channel_id,string"`
		UserID    uint64 `json:"user_id,string"`
		User      user   `json:"user"`
		Author    user   `json:"author"`
	}
	_ = codec.Unmarshal(data, &e) // an event of another shape keeps its order with all the others like it
	id, guild := snowflake.ID(e.ID), snowflake.ID(e.GuildID)
	switch event {
	case gateway.EventTypeGuildCreate, gateway.EventTypeGuildUpdate, gateway.EventTypeGuildDelete:
		return subject{guild: id}
	case gateway.EventTypeChannelCreate, gateway.EventTypeChannelUpdate, gateway.EventTypeChannelDelete,
		gateway.EventTypeThreadCreate, gateway.EventTypeThreadUpdate, gateway.EventTypeThreadDelete:
		return subject{guild: guild, channel: id}
	case gateway.EventTypeVoiceServerUpdate: // an audio library needs it after the bot's own voice state
		return subject{guild: guild, user: bot}
	case gateway.EventTypeReady:
		return subject{}
	default:
		return subject{guild: guild, channel: snowflake.ID(e.ChannelID), user: snowflake.ID(cmp.Or(e.UserID, e.User.ID)), author: snowflake.ID(e.Author.ID)}
	}
}

// lane is the events of one plugin that wait for each other.
type lane struct {
	guild, key snowflake.ID
	// alone tells apart the lanes of events that wait for nothing.
	alone uint64
}

func (s subject) lane(order *Scope, serial uint64) lane {
	switch {
	case order == nil:
		return lane{guild: s.guild, key: cmp.Or(s.user, s.channel)}
	case *order == PerUser:
		return lane{guild: s.guild, key: cmp.Or(s.user, s.author, s.channel)}
	case *order == PerChannel, *order == PerGuild && s.guild == 0:
		return lane{guild: s.guild, key: s.channel}
	case *order == PerGuild:
		return lane{guild: s.guild}
	case *order == unordered:
		return lane{alone: serial}
	default:
		return lane{}
	}
}

// coveredBy reports whether Discord would have sent the event to a bot with only these intents.
func (s subject) coveredBy(intents gateway.Intents, listener listening, bot snowflake.ID) bool {
	if listener.event == gateway.EventTypeGuildMemberUpdate {
		return s.user == bot || intents.Has(gateway.IntentGuildMembers)
	}
	return listener.need.Covers(intents, s.guild != 0)
}
