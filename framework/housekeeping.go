package framework

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// housekeeping is the framework's own background work.
type housekeeping struct {
	services wiring.Services
	// threads has the deleted channels whose threads are yet to be forgotten.
	threads *Worker[deletedChannel]
}

func newHousekeeping(services wiring.Services, background *Background) *housekeeping {
	h := &housekeeping{services: services}
	h.threads = NewWorker(background, Work[deletedChannel]{Name: "threads of deleted channels", AtOnce: 1, Run: h.revokeThreads})
	return h
}

func (h *housekeeping) start(background *Background, routes *table) {
	background.Go("stored kinds", func(ctx context.Context) error { return h.reportOrphans(ctx, routes) })
	NewWorker(background, Work[struct{}]{Name: "cooldowns", Every: time.Hour, Run: func(ctx context.Context, _ struct{}) error {
		return pruneWindows(ctx, h.services.DB, h.services.Now())
	}})
	NewWorker(background, Work[struct{}]{Name: "messages of permanent IDs", Every: time.Hour, LeaderOnly: true, Run: h.checkMessages})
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
