package framework

import (
	"context"
	"time"
)

const (
	deadlineInterval = time.Second
	pruneInterval    = time.Hour
)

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
			err = pruneWindows(ctx, s.services.DB, s.services.Now())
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
