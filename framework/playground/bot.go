package playground

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// patience is how long a restart or the exit waits for running handlers.
const patience = 10 * time.Second

// bot runs the real bot against the emulator, one program after another on the same database.
type bot struct {
	discord   *emulator.Discord
	furnisher *furnisher
	changes   *changes
	database  string
	traces    traces
	// next returns the program that a restart is to run.
	next func(context.Context) (program, error)
	// lastGood is set if a program that cannot start is to give way to the one before it.
	lastGood *goodFiles

	// turn is held for a whole restart, skip or close. Readers of state do not wait for it.
	turn sync.Mutex
	// away is held while no bot would hear what a user does.
	away  sync.RWMutex
	state atomic.Pointer[botState]
}

// botState has neither field while the bot is starting, and both if the newest program is not the one that runs as it should.
type botState struct {
	running program
	failure error
}

func (b *bot) surroundings() surroundings {
	return surroundings{
		gateway: shards.Attach{Command: b.discord.Command, Listen: func(intents gateway.Intents, deliver func(string, []byte)) func() {
			return b.discord.Attach(emulator.Intents(intents), deliver)
		}},
		now: b.discord.Now, move: b.discord.Skip, refresh: b.changes.refresh,
		trace: func(t trace) {
			b.traces.add(t)
			b.changes.refresh()
		},
	}
}

func (b *bot) become(state botState) {
	b.state.Store(&state)
	b.changes.refresh()
}

// restart replaces the bot, giving its handlers grace to finish. Only the database carries over.
// meanwhile, if set, runs while there is no bot.
func (b *bot) restart(ctx context.Context, grace time.Duration, meanwhile func() error) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	old := b.state.Load().running
	next, err := b.next(ctx)
	if err != nil {
		b.become(botState{old, err})
		return err
	}
	running, stopErr, err := b.swap(ctx, old, next, grace, meanwhile)
	b.become(botState{running, err})
	for _, p := range []program{old, next} {
		if p != nil && p != running {
			p.close()
		}
	}
	if err == nil {
		err = b.setUp(ctx, running)
		b.become(botState{running, err})
	}
	if c, ok := running.(*child); ok && running == next {
		go b.mourn(c)
	}
	return errors.Join(stopErr, err)
}

// swap returns the program that runs afterwards, if any.
func (b *bot) swap(ctx context.Context, old, next program, grace time.Duration, meanwhile func() error) (running program, stopErr, err error) {
	b.away.Lock()
	defer b.away.Unlock()
	b.become(botState{})
	if old != nil {
		stopErr = old.stop(ctx, grace)
	}
	if meanwhile != nil {
		err = meanwhile()
	}
	if err == nil {
		err = b.furnisher.furnish(next.world())
	}
	if err == nil {
		err = b.start(ctx, next, "")
	}
	switch {
	case err == nil && b.lastGood != nil:
		return next, stopErr, b.lastGood.remember()
	case err == nil:
		return next, stopErr, nil
	case old != nil && b.lastGood != nil && b.start(ctx, old, b.lastGood.dir) == nil:
		return old, stopErr, err
	}
	return nil, stopErr, err
}

func (b *bot) start(ctx context.Context, p program, files string) error {
	ctx, cancel := context.WithTimeout(ctx, 6*patience)
	defer cancel()
	return p.start(ctx, startRequest{
		Token: b.discord.Token(), APIURL: b.discord.URL(), Database: b.database, Files: files, Skipped: time.Until(b.discord.Now()),
	})
}

// mourn shows why a child ended, unless it had been replaced by then.
func (b *bot) mourn(c *child) {
	<-c.exited
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.state.Load().running == program(c) {
		b.become(botState{failure: c.lastWords})
	}
}

// whenPresent holds back what users do during a swap, so that the next bot hears of it.
func (b *bot) whenPresent(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			b.away.RLock()
			b.away.RUnlock() //nolint:staticcheck // only the wait is wanted: the request may last until the bot answers
		}
		next.ServeHTTP(w, r)
	})
}

func (b *bot) skip(ctx context.Context, by time.Duration) (evicted uint64, err error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	running := b.state.Load().running
	if running == nil {
		return 0, errNotRunning
	}
	ctx, cancel := context.WithTimeout(ctx, 6*patience) // it may stop hundreds of times
	defer cancel()
	return running.skip(ctx, by)
}

func (b *bot) close(ctx context.Context) error {
	b.turn.Lock()
	defer b.turn.Unlock()
	running := b.state.Load().running
	if running == nil {
		return nil
	}
	b.become(botState{})
	defer running.close()
	return running.stop(ctx, patience)
}
