package framework

import (
	"context"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/cooldown"
)

const (
	deadlineInterval = time.Second
	pruneInterval    = time.Hour
	// deletionIntents tell us when a message that shows IDs is gone. None of them is privileged.
	deletionIntents = gateway.IntentGuilds | gateway.IntentGuildMessages | gateway.IntentDirectMessages
)

// corePlugin owns the framework's own listeners.
var corePlugin = &Plugin{Name: "framework", Essential: true, Intents: deletionIntents}

// deletionListeners revoke the IDs of what is deleted in Discord. GUILD_DELETE is not among them: it mostly
// means that the bot was removed, and its messages are still there if it is invited back.
// They read plain JSON, since disgo cannot decode a channel of a type that it does not know.
func (s *CommandSystem) deletionListeners() []Route {
	type deletion struct {
		ID  snowflake.ID   `json:"id"`
		IDs []snowflake.ID `json:"ids"`
	}
	store := s.services.Store
	on := func(event gateway.EventType, revoke func(context.Context, deletion) (int, error)) Route {
		return Route{declaration{kind: listenerRoute, name: string(event), event: event, listen: func(ctx context.Context, data []byte) error {
			var d deletion
			if err := codec.Unmarshal(data, &d); err != nil {
				return err
			}
			_, err := revoke(ctx, d)
			return err
		}}}
	}
	channel := func(ctx context.Context, d deletion) (int, error) { return store.RevokeChannel(ctx, uint64(d.ID)) }
	return []Route{
		on(gateway.EventTypeMessageDelete, func(ctx context.Context, d deletion) (int, error) { return store.RevokeMessages(ctx, uint64(d.ID)) }),
		on(gateway.EventTypeMessageDeleteBulk, func(ctx context.Context, d deletion) (int, error) {
			return store.RevokeMessages(ctx, numbers(d.IDs)...)
		}),
		on(gateway.EventTypeChannelDelete, channel),
		on(gateway.EventTypeThreadDelete, channel),
	}
}

// keepHouse does the periodic work that one replica does for all.
func (s *CommandSystem) keepHouse(ctx context.Context) {
	deadlines, prunes := time.NewTicker(deadlineInterval), time.NewTicker(pruneInterval)
	defer deadlines.Stop()
	defer prunes.Stop()
	failing := false
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-deadlines.C:
			err = s.disabler.Run(ctx)
		case <-prunes.C:
			err = cooldown.Prune(ctx, s.services.DB, s.services.Now())
		}
		if err != nil && !failing && ctx.Err() == nil {
			s.services.Log.Warn("housekeeping failed and will be retried", "error", err)
		}
		failing = err != nil
	}
}

// reportOrphans names the stored kinds that no route takes. They are kept: their plugin may come back.
func (s *CommandSystem) reportOrphans(ctx context.Context) error {
	kinds, err := s.services.Store.Kinds(ctx)
	for _, kind := range kinds {
		if s.table.Load().components[kind] == nil {
			s.services.Log.Warn("stored components have no route; they are kept, and Route.Formerly can adopt them", "kind", kind)
		}
	}
	return err
}
