package framework

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// abandonAfter is how long code gets to return once its context has ended.
	abandonAfter = time.Second
	// mostStuck is how many abandoned runs of one piece of code stop further ones, since each keeps a goroutine.
	mostStuck = 256
)

var errStuck = errors.New("not run, because too many earlier runs ignored their context and have not returned")

// stuckRuns counts the abandoned runs of one piece of code that have not returned.
type stuckRuns struct{ atomic.Int32 }

func (s *stuckRuns) tooMany() bool { return s.Load() >= mostStuck }

// watchdog limits the time of an author's code, and takes back what that code holds if it does not return.
type watchdog struct {
	stuck   *stuckRuns
	timeout func()

	mu    sync.Mutex
	state watchState
	timer *time.Timer
	due   time.Time
	held  []func()
}

type watchState int

const (
	watching watchState = iota
	overdue
	abandoned
	returned
)

// watch calls timeout once limit has passed. If stop does not soon follow, it calls abandon.
func watch(limit time.Duration, stuck *stuckRuns, timeout, abandon func()) *watchdog {
	w := &watchdog{stuck: stuck, timeout: timeout, due: time.Now().Add(limit), held: []func(){abandon}}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(limit, w.bark)
	return w
}

func (w *watchdog) bark() {
	w.mu.Lock()
	var actions []func()
	switch w.state {
	case watching:
		w.state, actions = overdue, []func(){w.timeout}
		w.timer.Reset(abandonAfter)
	case overdue:
		w.state, actions = abandoned, w.held
		w.stuck.Add(1)
	}
	w.mu.Unlock()
	for _, act := range actions {
		act()
	}
}

// reset starts the time anew, unless it has run out.
func (w *watchdog) reset(limit time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.state == watching && w.timer.Stop() {
		w.due = time.Now().Add(limit)
		w.timer.Reset(limit)
	}
}

// hold has unlock called if the code is abandoned. It must be harmless to call twice.
func (w *watchdog) hold(unlock func()) {
	w.mu.Lock()
	late := w.state == abandoned
	w.held = append(w.held, unlock)
	w.mu.Unlock()
	if late {
		unlock()
	}
}

// stop says that the code has returned, and reports whether it had been abandoned.
func (w *watchdog) stop() (late bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if late = w.state == abandoned; late {
		w.stuck.Add(-1)
	}
	w.state = returned
	w.timer.Stop()
	return late
}

// announce gives ctx, which the timeout cancels, its deadline. Then nobody begins a wait that would outlast it.
func (w *watchdog) announce(ctx context.Context) context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	if earlier, ok := ctx.Deadline(); ok && earlier.Before(w.due) {
		return ctx
	}
	return dueContext{ctx, w.due}
}

type dueContext struct {
	context.Context
	due time.Time
}

func (c dueContext) Deadline() (time.Time, bool) { return c.due, true }
