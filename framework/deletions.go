package framework

import (
	"context"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

// deletionIntents tell us when a message that shows IDs is gone. None of them is privileged.
const deletionIntents = gateway.IntentGuilds | gateway.IntentGuildMessages | gateway.IntentDirectMessages

// corePlugin owns the framework's own listeners.
var corePlugin = &Plugin{Name: "framework", Essential: true, Intents: deletionIntents}

// deletionListeners revoke the IDs of what is deleted in Discord. GUILD_DELETE is not among them: it mostly
// means that the bot was removed, and its messages are still there if it is invited back.
// They read plain JSON, since disgo cannot decode a channel of a type that it does not know.
func deletionListeners(store *componentstore.Store) []Route {
	type deletion struct {
		ID      snowflake.ID   `json:"id"`
		IDs     []snowflake.ID `json:"ids"`
		GuildID snowflake.ID   `json:"guild_id"`
	}
	on := func(event gateway.EventType, revoke func(context.Context, deletion) (int, error)) Route {
		return OnEvent(event, func(ctx context.Context, d deletion) error {
			_, err := revoke(ctx, d)
			return err
		})
	}
	channel := func(ctx context.Context, d deletion) (int, error) {
		return store.RevokeChannel(ctx, uint64(d.GuildID), uint64(d.ID))
	}
	return []Route{
		on(gateway.EventTypeMessageDelete, func(ctx context.Context, d deletion) (int, error) { return store.RevokeMessages(ctx, uint64(d.ID)) }),
		on(gateway.EventTypeMessageDeleteBulk, func(ctx context.Context, d deletion) (int, error) {
			return store.RevokeMessages(ctx, numbers(d.IDs)...)
		}),
		on(gateway.EventTypeChannelDelete, channel),
		on(gateway.EventTypeThreadDelete, channel),
	}
}
