package framework

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/expiry"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const (
	deadlineInterval = time.Second
	pruneInterval    = time.Hour
)

// housekeeping is the periodic work that one replica does for all.
type housekeeping struct {
	services wiring.Services
	disabler *expiry.Disabler
}

func (h *housekeeping) start(background *Background, routes *table) {
	background.Serve("housekeeping", func(ctx context.Context) error {
		h.services.Cluster.Lead(ctx, "housekeeping", h.keep)
		return nil
	})
	background.Go("stored kinds", func(ctx context.Context) error { return h.reportOrphans(ctx, routes) })
	background.OnSettle(h.disabler.Run)
}

func (h *housekeeping) keep(ctx context.Context) {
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
			err = h.disabler.Run(ctx)
		case <-prunes.C:
			err = pruneWindows(ctx, h.services.DB, h.services.Now())
		}
		if err != nil && !failing && ctx.Err() == nil {
			h.services.Log.Warn("housekeeping failed and will be retried", "error", err)
		}
		failing = err != nil
	}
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
