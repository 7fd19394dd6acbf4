package framework

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

// Handlers mostly wait on Discord, so there can be many. The queues bound memory under overload.
const (
	handlerWorkers = 1024
	handlerQueue   = 8192
)

// windDown is how long cancelled work gets to notice, and to tell its users.
const windDown = 3 * time.Second

func init() { wiring.Offer(assemble) }

// assembly is the parts of one bot. It starts and stops them in order; wiring.Work documents how.
type assembly struct {
	system       *CommandSystem
	listeners    *listeners
	background   *Background
	housekeeping *housekeeping
	speaker      shards.Speaker
	stopHandling context.CancelFunc
}

func assemble(services wiring.Services, plugins []Plugin) (wiring.Parts, error) {
	services.DeferAfter, plugins = cmp.Or(services.DeferAfter, defaultDeferAfter), slices.Clone(plugins)
	if err := joinMistakes(checkPlugins(plugins)); err != nil {
		return wiring.Parts{}, err
	}
	files, err := newReloader(services, plugins)
	if err != nil {
		return wiring.Parts{}, err
	}
	s := &CommandSystem{
		services: services, plugins: plugins, parser: ComponentIdParser{services.Store},
		files: files, switches: newSwitchboard(services.DB, services.Cluster, plugins),
		report: reporter{services.Log, services.Trace}, activity: &workers.Activity{Within: new(workers.Activity)},
		handlers:  workers.NewFair(workers.FairConfig{Workers: handlerWorkers, Queue: handlerQueue}),
		apologies: workers.NewFair(workers.FairConfig{Workers: handlerWorkers, Queue: handlerQueue}),
	}
	a := &assembly{system: s, background: newBackground(services, s.report, s.activity.Within)}
	s.handling, a.stopHandling = context.WithCancel(context.Background())
	a.listeners = &listeners{handling: s.handling, state: guilds.New(services.Client.Rest()), switches: s.switches, report: s.report, activity: s.activity}
	a.listeners.bot.Store(uint64(services.Client.ApplicationID()))
	s.settings, s.offers = newServerSettings(s, a.background), newCommandOffers(files, a.listeners.state)
	s.chat = newChat(s, a.listeners.state)
	a.housekeeping = newHousekeeping(services, a.background)
	relay := &relay{system: s, listeners: a.listeners}
	return wiring.Parts{Plugins: a.pluginOptions(), Intake: intake{s, a.listeners, relay}, Holder: relay,
		Commands: files, Work: a, Speaker: &a.speaker, Permissions: a.invitePermissions}, nil
}

func (a *assembly) Start(ctx context.Context) error {
	stopSwitches, err := a.system.switches.follow(ctx)
	if err != nil {
		stopSwitches()
		return err
	}
	stopReloads := a.system.files.follow()
	context.AfterFunc(a.background.ctx, func() { stopSwitches(); stopReloads() })
	a.housekeeping.start(a.background, a.system.table.Load())
	disableAtDeadlines(a.system.services, a.background, a.system.chat.timeOutComponents)
	return nil
}

func (a *assembly) Stop(ctx context.Context) error {
	s := a.system
	unfinished := errors.Join(s.handlers.Close(ctx), a.listeners.close(ctx))
	s.turnAwayParked()
	a.stopHandling()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), windDown)
	defer cancel()
	err := a.background.stop(ctx)
	if _, waitErr := s.activity.Within.Wait(ctx); errors.Join(unfinished, waitErr, s.apologies.Close(ctx)) != nil {
		s.services.Log.Warn("some handlers did not finish in time, and were cancelled")
	}
	return err
}

func (a *assembly) Settle(ctx context.Context) error {
	activity, store := a.system.activity.Within, a.system.services.Store
	before, err := activity.Wait(ctx)
	for err == nil {
		if err := errors.Join(store.Flush(ctx), a.background.doWhatIsDue(ctx)); err != nil {
			return err
		}
		var after uint64
		if after, err = activity.Wait(ctx); err == nil && after == before {
			return store.Flush(ctx)
		}
		before = after
	}
	return err
}

func (a *assembly) NextDue(after time.Time) time.Time { return a.background.nextDue(after) }

func (a *assembly) SetSkipping(skipping bool) { a.background.skipping.Store(skipping) }
