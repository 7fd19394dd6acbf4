package framework

import (
	"context"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

type missedEvents struct {
	GuildID snowflake.ID `json:"guild_id"`
}

// OnMissedEvents calls catchUp for each guild whose events may have been missed: when a session could not be resumed,
// as after a crash, when a guild is back from an outage, when the bot joins one, and when the plugin fell so far
// behind that events were dropped. An orderly restart misses nothing, and does not call it.
// The plugin must declare gateway.IntentGuilds.
func OnMissedEvents(catchUp func(ctx context.Context, guild snowflake.ID) error) Route {
	return OnEvent(shards.EventsMissed, func(ctx context.Context, missed missedEvents) error {
		return catchUp(ctx, missed.GuildID)
	}).mistakeIf(catchUp == nil, "%w", errNilHandler)
}

func missedIn(guild snowflake.ID) notice {
	return notice{data: []byte(`{"guild_id":"` + guild.String() + `"}`)}
}

// noteArrival takes a GUILD_CREATE. Discord sends one exactly when it has not been sending the guild's events.
func (l *listeners) noteArrival(data []byte) {
	if len(l.routes[shards.EventsMissed]) == 0 {
		return
	}
	var guild struct {
		ID          snowflake.ID `json:"id"`
		Unavailable bool         `json:"unavailable"`
	}
	if codec.Unmarshal(data, &guild) == nil && !guild.Unavailable {
		l.notify(shards.EventsMissed, missedIn(guild.ID))
	}
}
