package framework

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// keyState is what a [Worker] remembers of a key that is queued, running or resting. Others take no memory.
type keyState struct {
	// wanted says that a run has yet to begin.
	wanted, running bool
	// restsUntil is zero unless the last run failed.
	restsUntil time.Time
	rests      wait.Backoff
}

// The methods up to run need the worker's lock.

func (w *Worker[K]) working() bool { return w.term != nil && w.term.Err() == nil }

func (w *Worker[K]) elsewhere() bool { return w.work.LeaderOnly && !w.working() }

func (w *Worker[K]) setAlarm(when time.Time) {
	if when.Before(w.alarm) {
		w.alarm = when
		wait.Wake(w.nudged)
	}
}

func (w *Worker[K]) enqueue(key K) {
	state := w.keys[key]
	if state == nil {
		state = &keyState{rests: wait.Backoff{First: w.work.FirstRest, Longest: w.work.LongestRest}}
		w.keys[key] = state
	}
	if !state.wanted && !state.running {
		w.queue = append(w.queue, key)
	}
	state.wanted = true
}

// dispatch starts as many queued keys as there is room for.
func (w *Worker[K]) dispatch() {
	for len(w.queue) > 0 && w.running < w.work.AtOnce && w.working() {
		key := w.queue[0]
		state := w.keys[key]
		w.queue, state.wanted, state.running = w.queue[1:], false, true
		w.running++
		w.runs.Begin()
		go w.run(w.term, key, state)
	}
}

// finish reports whether err is news: the first of its key's failures in a row, and not what another key just said.
func (w *Worker[K]) finish(key K, state *keyState, err error) (news bool) {
	again := state.wanted
	state.wanted, state.running = false, false
	w.running--
	w.finished++
	wait.Wake(w.nudged)
	if err != nil {
		news = state.restsUntil.IsZero() && err.Error() != w.lastFailure
		state.restsUntil, w.lastFailure = w.now().Add(state.rests.Next()), err.Error()
		w.setAlarm(state.restsUntil)
		return news
	}
	if !state.restsUntil.IsZero() {
		w.lastFailure = ""
	}
	delete(w.keys, key)
	if w.work.Due != nil {
		w.ran[key] = true
	}
	if again {
		w.enqueue(key)
	}
	return false
}

func (w *Worker[K]) run(ctx context.Context, key K, state *keyState) {
	defer w.runs.End()
	err := errors.New("the run ended its goroutine") // as a failing test does
	defer func() {
		w.mu.Lock()
		news := w.finish(key, state, err)
		w.dispatch()
		w.mu.Unlock()
		if news && ctx.Err() == nil {
			w.report(key, err)
		}
	}()
	running, cancel := cluster.Cancellable(ctx)
	defer cancel(nil)
	err = wait.Contain(func() error { return w.work.Run(running, key) })
}

func (w *Worker[K]) report(key K, err error) {
	if _, refused := errors.AsType[*Refusal](err); refused || faultOutcome(err) == wiring.Unavailable {
		w.background.services.Log.Warn("work is held up, and will be tried again", "worker", w.work.Name, "key", key, "error", err)
	} else {
		w.background.report.unattended(w.work.Name, fmt.Errorf("key %v: %w", key, err))
	}
}
