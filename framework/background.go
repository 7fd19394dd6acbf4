package framework

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Background runs a plugin's work outside any handler, in a way that shutdowns and tests know about.
type Background struct {
	services wiring.Services
	report   reporter
	activity *workers.Activity
	cluster  Cluster
	commits  commitWatch

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	skipping atomic.Bool

	mu              sync.Mutex
	started         bool
	onStart, settle []func(context.Context) error
	onStopping      []func(context.Context)
	// workers tells, by name, when each has more to do.
	workers map[string]func() time.Time
}

func newBackground(services wiring.Services, report reporter, activity *workers.Activity) *Background {
	b := &Background{services: services, report: report, activity: activity, workers: map[string]func() time.Time{}}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	return b
}

// Go runs a task that comes to an end; bottest waits for it. Its error or panic is logged under name,
// and its context ends when the bot stops.
func (b *Background) Go(name string, task func(ctx context.Context) error) {
	b.activity.Begin()
	started := b.Serve(name, func(ctx context.Context) error {
		defer b.activity.End()
		b.run(name, func(ctx context.Context) error {
			ctx, cancel := cluster.Cancellable(ctx)
			defer cancel(nil)
			return task(ctx)
		})
		return nil
	})
	if !started {
		b.activity.End()
	}
}

// Serve is like Go for a loop that lasts until its context ends, which bottest therefore does not wait for.
// Call it from a start hook. It reports false if the bot is already stopping.
func (b *Background) Serve(name string, loop func(ctx context.Context) error) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ctx.Err() != nil {
		return false
	}
	b.running.Go(func() { b.run(name, loop) })
	return true
}

func (b *Background) run(name string, work func(context.Context) error) {
	err := wait.Contain(func() error { return work(b.ctx) })
	if err != nil && (b.ctx.Err() == nil || !errors.Is(err, context.Canceled)) {
		b.report.unattended(name, err)
	}
}

// Context returns a context that ends when the bot stops. It tells a shutdown from the loss of a lead.
func (b *Background) Context() context.Context { return b.ctx }

// OnStart registers a function that is called once every plugin's fx start hooks have returned, and so may set going
// what calls into other plugins. Its error stops the start. If the bot has started already, it is run as by [Background.Go].
func (b *Background) OnStart(start func(ctx context.Context) error) {
	b.mu.Lock()
	started := b.started
	if !started {
		b.onStart = append(b.onStart, start)
	}
	b.mu.Unlock()
	if started {
		b.Go("late start", start)
	}
}

// start takes the cluster that plugins get, which a test may have replaced.
func (b *Background) start(ctx context.Context, cluster Cluster) (err error) {
	b.cluster = cluster
	for i := 0; ; i++ {
		b.mu.Lock()
		hooks := b.onStart // a hook may register another
		b.started = i == len(hooks)
		b.mu.Unlock()
		if i == len(hooks) || err != nil {
			return err
		}
		err = hooks[i](ctx)
	}
}

// OnStopping registers a function that is called when a bot on the gateway is told to stop. The bot goes on answering
// until it returns, which it must when its context ends. Slow clean-up belongs here: once the bot has let go of
// the gateway, users wait for its successor. bottest and the playground have no successor, and do not call it.
func (b *Background) OnStopping(finish func(ctx context.Context)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.onStopping = append(b.onStopping, finish)
}

func (b *Background) finish(ctx context.Context) {
	b.mu.Lock()
	hooks := slices.Clone(b.onStopping)
	b.mu.Unlock()
	var finishing workers.Activity
	for _, hook := range hooks {
		finishing.Begin()
		go b.run("stopping", func(context.Context) error {
			defer finishing.End()
			hook(ctx)
			return nil
		})
	}
	_, _ = finishing.Wait(ctx) // one that overruns is left behind
}

func (b *Background) enlist(name string, next func() time.Time) (free bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, taken := b.workers[name]
	b.workers[name] = next
	return !taken
}

// nextDue returns the first time to come at which a worker has foretold work, or the zero time.
func (b *Background) nextDue(after time.Time) (first time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, foretold := range b.workers {
		if next := foretold(); next.After(after) && (first.IsZero() || next.Before(first)) {
			first = next
		}
	}
	return first
}

// Skipping reports whether a skip in time has stopped on its way and will go on. Work that repeats can then
// wait for the end, so as to run only once. In a deployed bot it is always false.
func (b *Background) Skipping() bool { return b.skipping.Load() }

// stir makes a settling bot go round again.
func (b *Background) stir() {
	b.activity.Begin()
	b.activity.End()
}

// OnSettle registers how to do, at once, whatever a loop of your own has due by the [Clock]. bottest and the playground
// call it after each action and each skip in time; a deployed bot never does.
func (b *Background) OnSettle(doWhatIsDue func(ctx context.Context) error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.settle = append(b.settle, doWhatIsDue)
}

func (b *Background) doWhatIsDue(ctx context.Context) error {
	b.mu.Lock()
	hooks := slices.Clone(b.settle)
	b.mu.Unlock()
	for _, hook := range hooks {
		if err := hook(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (b *Background) stop(ctx context.Context) error {
	b.mu.Lock()
	b.cancel()
	b.mu.Unlock()
	stopped := make(chan struct{})
	go func() {
		b.running.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
		return nil
	case <-ctx.Done():
		return errors.New("background work did not end with its context")
	}
}

// Bulk marks the REST requests made with the returned context as bulk traffic,
// which gives way to everything else under Discord's global rate limit.
func Bulk(ctx context.Context) context.Context { return restclient.Bulk(ctx) }
