package main

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var statusPlugin = framework.Plugin{
	Name: "status", Description: "Shows the number of servers.", Essential: true,
	Commands: []any{newStatus}, Intents: gateway.IntentGuilds,
}

// status has a worker, so that the thousands of guilds that arrive at a start share a few counts.
type status struct{ worker *framework.Worker[struct{}] }

func newStatus(guilds *state.State, presence *framework.Presence, background *framework.Background) *status {
	show := func(ctx context.Context, _ struct{}) error {
		ids, err := guilds.GuildIDs(ctx)
		if err != nil {
			return err
		}
		text := fmt.Sprintf("%d servers", len(ids))
		if len(ids) == 1 {
			text = "1 server"
		}
		return presence.Set(ctx, gateway.WithWatchingActivity(text))
	}
	return &status{framework.NewWorker(background, framework.Work[struct{}]{Name: "status.count", Run: show})}
}

func (s *status) Setup(framework.ComponentIdGenerator) []framework.Route {
	recount := func(context.Context, struct{}) error {
		s.worker.Wake(struct{}{})
		return nil
	}
	return []framework.Route{framework.OnEvent(gateway.EventTypeGuildCreate, recount), framework.OnEvent(gateway.EventTypeGuildDelete, recount)}
}
