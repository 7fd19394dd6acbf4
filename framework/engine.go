package framework

import (
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
)

// windDown is how long cancelled work gets to notice, and to tell its users.
const windDown = 3 * time.Second

// engine is the side of the CommandSystem that only its host sees; wiring.Engine documents it.
type engine struct{ *CommandSystem }

func (e engine) Start(ctx context.Context) error {
	stopSwitches, err := e.switches.follow(ctx)
	if err != nil {
		stopSwitches()
		return err
	}
	stopReloads := e.services.Cluster.Watch(reloadTopic, e.followReload)
	e.background.Serve("housekeeping", func(ctx context.Context) error {
		defer stopSwitches()
		defer stopReloads()
		e.services.Cluster.Lead(ctx, "housekeeping", e.keepHouse)
		return nil
	})
	e.background.Go("stored kinds", e.reportOrphans)
	e.background.OnSettle(e.disabler.Run)
	return nil
}

func (e engine) Stop(ctx context.Context) error {
	unfinished := errors.Join(e.handlers.Close(ctx), e.listeners.Close(ctx))
	e.stopHandling()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), windDown)
	defer cancel()
	err := e.background.stop(ctx)
	if _, waitErr := e.activity.Wait(ctx); errors.Join(unfinished, waitErr, e.apologies.Close(ctx)) != nil {
		e.services.Log.Warn("some handlers did not finish in time, and were cancelled")
	}
	return err
}

func (e engine) Settle(ctx context.Context) error {
	before, err := e.activity.Wait(ctx)
	for err == nil {
		if err := errors.Join(e.services.Store.Flush(ctx), e.background.doWhatIsDue(ctx)); err != nil {
			return err
		}
		var after uint64
		if after, err = e.activity.Wait(ctx); err == nil && after == before {
			return e.services.Store.Flush(ctx)
		}
		before = after
	}
	return err
}

func (e engine) Intents() (intents gateway.Intents, needed bool) {
	for _, plugin := range e.plugins {
		intents |= plugin.Intents
	}
	t := e.table.Load()
	needed = intents != 0
	for _, listeners := range t.listeners {
		needed = needed || listeners[0].plugin != corePlugin
	}
	if len(t.components) > 0 {
		intents |= deletionIntents
	}
	return intents, needed
}

func (e engine) DiffCommands(ctx context.Context) ([]commandset.Change, error) {
	return e.syncer.Diff(ctx, e.config.Load().commands)
}

func (e engine) SyncCommands(ctx context.Context) ([]commandset.Change, error) {
	return e.sync(ctx, e.config.Load().commands)
}

func (e engine) Queued() (interactions, events int) { return e.handlers.Depth(), e.listeners.Depth() }
