package framework

import (
	"context"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// eventsMissed is the framework's own event. Like Discord's of that prefix, it needs the guilds intent.
const eventsMissed gateway.EventType = "GUILD_EVENTS_MISSED"

type missedEvents struct {
	GuildID snowflake.ID `json:"guild_id"`
}

// OnMissedEvents calls catchUp for each guild whose events may have been missed: when a session could not be resumed,
// as after a crash, when a guild is back from an outage, and when the bot joins one. An orderly restart misses nothing,
// and does not call it. The plugin must declare gateway.IntentGuilds.
func OnMissedEvents(catchUp func(ctx context.Context, guild snowflake.ID) error) Route {
	d := declaration{kind: listenerRoute, name: string(eventsMissed), event: eventsMissed}
	d.listen = func(ctx context.Context, data []byte) error {
		var missed missedEvents
		if err := codec.Unmarshal(data, &missed); err != nil {
			return err
		}
		return catchUp(ctx, missed.GuildID)
	}
	return newRoute(d, catchUp == nil)
}

// noteArrival takes a GUILD_CREATE. Discord sends one exactly when it has not been sending the guild's events.
func (l *listeners) noteArrival(data []byte) {
	if len(l.routes[eventsMissed]) == 0 {
		return
	}
	var guild struct {
		ID          snowflake.ID `json:"id"`
		Unavailable bool         `json:"unavailable"`
	}
	if codec.Unmarshal(data, &guild) == nil && !guild.Unavailable {
		l.notify(eventsMissed, []byte(`{"guild_id":"`+guild.ID.String()+`"}`))
	}
}
