package playground

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

var errNotRunning = errors.New("the bot is not running")

// program is one build of the bot: a [local] one, or a [child] process. It can be started again after a stop.
type program interface {
	world() World
	start(context.Context, startRequest) error
	// stop gives running handlers so long to finish.
	stop(ctx context.Context, grace time.Duration) error
	// skip moves the clock, and does all that falls due on the way. It returns how many IDs were evicted.
	skip(ctx context.Context, by time.Duration) (uint64, error)
	changeSettings(context.Context, settingsRequest) error
	stored(ctx context.Context, query string) (storedView, error)
	// close releases a program that has been stopped.
	close()
}

type startRequest struct {
	Token, APIURL, Database string
	// Files is a folder that stands in for [Config.Files], if set.
	Files string
	// Skipped is how far the clock is ahead.
	Skipped time.Duration
}

type settingsRequest struct {
	Guild  emulator.ID
	Plugin string
	Values map[string][]string
}

// surroundings are what a program needs of the playground.
type surroundings struct {
	gateway shards.Attach
	now     func() time.Time
	move    func(time.Duration)
	trace   func(trace)
	refresh func()
}

// local is the program that this process was built from.
type local struct {
	config  Config
	around  surroundings
	running atomic.Pointer[startedBot]
}

type startedBot struct {
	*host.Bot
	system *framework.CommandSystem
}

func (l *local) world() World { return l.config.World }

func (l *local) start(ctx context.Context, r startRequest) (err error) {
	var started startedBot
	config := host.Config{
		Plugins: l.config.Plugins, Files: l.config.Files, Log: l.config.Log, Now: l.around.now, Attach: l.around.gateway,
		// Nothing comes from the environment: skipping time would evict the IDs in a real database.
		Env:     settings.Env{Token: r.Token, APIURL: r.APIURL, DatabaseURL: r.Database, SyncCommands: true, IdleLimit: idleLimit},
		Trace:   func(t wiring.Trace) { l.around.trace(traceFrom(t)) },
		Options: fx.Populate(&started.system),
	}
	if r.Files != "" {
		config.Files = os.DirFS(r.Files)
	}
	if started.Bot, err = host.Start(ctx, config); err != nil {
		return located(err, l.config.Plugins)
	}
	started.Store().OnRemovalAs("playground", func(componentstore.Removal) { l.around.refresh() })
	l.running.Store(&started)
	return nil
}

func (l *local) stop(ctx context.Context, grace time.Duration) error {
	running := l.running.Swap(nil)
	if running == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if err := running.Stop(ctx); err != nil {
		return fmt.Errorf("the bot did not stop cleanly: %w", err)
	}
	return nil
}

func (l *local) skip(ctx context.Context, by time.Duration) (uint64, error) {
	running := l.running.Load()
	if running == nil {
		return 0, errNotRunning
	}
	store := running.Store()
	before := store.Stats().Evictions
	err := host.Skip(ctx, by, l.around.move, running.Bot)
	return store.Stats().Evictions - before, err
}

func (l *local) changeSettings(ctx context.Context, r settingsRequest) error {
	running := l.running.Load()
	if running == nil {
		return errNotRunning
	}
	return running.system.ChangeSettings(ctx, discord.LocaleEnglishUS, snowflake.ID(r.Guild), r.Plugin, r.Values)
}

func (l *local) stored(ctx context.Context, query string) (storedView, error) {
	running := l.running.Load()
	if running == nil {
		return storedView{}, errNotRunning
	}
	return readStore(ctx, running.Store(), query)
}

func (*local) close() {}
