package playground

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// patience is how long a restart, a skip or the exit waits for running handlers.
const patience = 10 * time.Second

// bot runs the real bot against the emulator, on a database that lasts until close.
type bot struct {
	config  host.Config
	dir     string
	changes *changes
	traces  traces

	// turn is held for a whole restart, catch-up or close. Readers of state do not wait for it.
	turn  sync.Mutex
	state atomic.Pointer[botState]
}

// botState has neither field while the bot is starting.
type botState struct {
	running *host.Bot
	failure error
}

func startBot(ctx context.Context, config Config, discord *emulator.Discord, changes *changes) (*bot, error) {
	dir, err := os.MkdirTemp("", "buttonwood-playground-")
	if err != nil {
		return nil, err
	}
	b := &bot{dir: dir, changes: changes}
	b.state.Store(&botState{})
	b.config = host.Config{
		Plugins: config.Plugins, Files: config.Files, Log: config.Log, Now: discord.Now,
		// Nothing comes from the environment: skipping time would evict the IDs in a real database.
		Env: settings.Env{Token: discord.Token(), APIURL: discord.URL(), DatabaseURL: filepath.Join(dir, "bot.db"), SyncCommands: true},
		Attach: shards.Attach{Command: discord.Command, Listen: func(intents gateway.Intents, deliver func(string, []byte)) func() {
			return discord.Attach(emulator.Intents(intents), deliver)
		}},
		Trace: func(t wiring.Trace) {
			b.traces.add(t)
			changes.refresh()
		},
	}
	if err := b.restart(ctx); err != nil {
		return nil, errors.Join(err, b.close(ctx))
	}
	return b, nil
}

func (b *bot) become(state botState) {
	b.state.Store(&state)
	b.changes.refresh()
}

// restart builds the bot anew. Only its database carries over.
func (b *bot) restart(ctx context.Context) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	stopErr := b.stop(ctx)
	running, err := host.Start(ctx, b.config)
	if err == nil {
		running.Store().OnRemoval(func(componentstore.Removal) { b.changes.refresh() })
	}
	b.become(botState{running, err})
	if stopErr != nil {
		return errors.Join(fmt.Errorf("the bot did not stop cleanly: %w", stopErr), err)
	}
	return err
}

func (b *bot) stop(ctx context.Context) error {
	running := b.state.Load().running
	if running == nil {
		return nil
	}
	b.become(botState{})
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return running.Stop(ctx)
}

// skip moves the clock, and does all that falls due on the way. It returns how many IDs were evicted.
func (b *bot) skip(ctx context.Context, by time.Duration, move func(time.Duration)) (uint64, error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	running := b.state.Load().running
	if running == nil {
		return 0, errors.New("the bot is not running")
	}
	ctx, cancel := context.WithTimeout(ctx, 6*patience) // it may stop hundreds of times
	defer cancel()
	store := running.Store()
	before := store.Stats().Evictions
	err := host.Skip(ctx, by, move, running)
	return store.Stats().Evictions - before, err
}

func (b *bot) close(ctx context.Context) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	return errors.Join(b.stop(ctx), os.RemoveAll(b.dir))
}
