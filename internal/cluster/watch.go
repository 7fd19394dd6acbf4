package cluster

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 5 * time.Second
)

// Watch calls changed after each Signal of topic, one call at a time, and again while it fails or panics.
// It makes no first call: to miss nothing, Watch and then load. stop waits for a call in progress, whose context it ends.
func (c *Cluster) Watch(topic string, changed func(ctx context.Context) error) (stop func()) {
	if !c.enter() {
		return func() {}
	}
	w := &watcher{changed: changed, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	c.board.mu.Lock()
	c.board.watchers[topic] = append(c.board.watchers[topic], w)
	c.board.mu.Unlock()

	ctx, cancel := context.WithCancel(c.open)
	go func() {
		defer c.running.Done()
		defer close(w.stopped)
		w.serve(ctx, c.log.With("topic", topic))
	}()
	return func() {
		cancel()
		<-w.stopped
		c.board.mu.Lock()
		defer c.board.mu.Unlock()
		c.board.watchers[topic] = slices.DeleteFunc(c.board.watchers[topic], func(other *watcher) bool { return other == w })
	}
}

type watcher struct {
	changed func(context.Context) error
	wake    chan struct{}
	stopped chan struct{}

	mu   sync.Mutex
	next *run // requested and not yet begun
}

// run is one call of a watcher.
type run struct {
	done chan struct{}
	err  error
}

// request returns a run that has not begun.
func (w *watcher) request() *run {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == nil {
		w.next = &run{done: make(chan struct{})}
		wait.Wake(w.wake)
	}
	return w.next
}

func (w *watcher) serve(ctx context.Context, log *slog.Logger) {
	var failures wait.Outage
	var again <-chan time.Time
	pauses := wait.Backoff{First: firstRetry, Longest: lastRetry}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-again:
			w.request()
		case <-w.wake:
			err := w.runNext(ctx)
			if ctx.Err() != nil {
				return
			}
			failures.Note(ctx, log, "cannot apply a signalled change; retrying", err)
			if err == nil {
				again = nil
				pauses.Reset()
			} else {
				again = time.After(pauses.Next())
			}
		}
	}
}

func (w *watcher) runNext(ctx context.Context) error {
	w.mu.Lock()
	run := w.next
	w.next = nil
	w.mu.Unlock()
	defer close(run.done)
	running, cancel := Cancellable(ctx)
	defer cancel(nil)
	// That a watcher was stopped is no failure of the signal.
	if err := wait.Contain(func() error { return w.changed(running) }); ctx.Err() == nil {
		run.err = err
	}
	return run.err
}
