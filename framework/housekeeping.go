package framework

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/expiry"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// housekeeping is the framework's own background work.
type housekeeping struct {
	services wiring.Services
	disabler *expiry.Disabler
}

func (h *housekeeping) start(background *Background, routes *table) {
	background.Go("stored kinds", func(ctx context.Context) error { return h.reportOrphans(ctx, routes) })
	NewWorker(background, Work[struct{}]{Name: "cooldowns", Every: time.Hour, Run: func(ctx context.Context, _ struct{}) error {
		return pruneWindows(ctx, h.services.DB, h.services.Now())
	}})
	NewWorker(background, Work[struct{}]{
		Name: "housekeeping", LeaderOnly: true, Every: time.Second, FirstRest: time.Second, LongestRest: time.Second,
		Run: func(ctx context.Context, _ struct{}) error { return h.disabler.Run(ctx) },
	})
	background.OnSettle(h.disabler.Run)
}

// reportOrphans names the stored kinds that no route takes. They are kept: their plugin may come back.
func (h *housekeeping) reportOrphans(ctx context.Context, routes *table) error {
	kinds, err := h.services.Store.Kinds(ctx)
	for _, kind := range kinds {
		if routes.components[kind] == nil {
			h.services.Log.Warn("stored components have no route; they are kept, and Route.Formerly can adopt them", "kind", kind)
		}
	}
	return err
}
