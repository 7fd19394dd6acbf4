package framework

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// lull is how long a bot that is stopping holds back events, to see whether all that runs comes to an end.
	// Whatever runs on for longer is slow.
	lull = 500 * time.Millisecond
	// doorPoll is how often it then looks whether the slow work is done.
	doorPoll = 10 * time.Millisecond
)

// errSetAside says that an interaction has not ended here, and has no last word.
var errSetAside = errors.New("the interaction was set aside")

// A door counts the runs of a route, or of a plugin's listeners. While it is shut, new ones are parked instead.
type door struct {
	inside atomic.Int32
	shut   atomic.Bool
}

// enter counts a run before it looks, so that whoever shuts the door and then finds nobody inside is right.
func (d *door) enter() bool {
	if d.inside.Add(1); d.shut.Load() {
		d.leave()
		return false
	}
	return true
}

func (d *door) leave() { d.inside.Add(-1) }

func (d *door) empty() bool { return d.inside.Load() == 0 }

// A parking holds what was taken from the gateway and not begun.
type parking[T any] struct {
	mu    sync.Mutex
	items []T
}

func (p *parking[T]) add(items ...T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.items = append(p.items, items...)
}

func (p *parking[T]) take(wanted func(T) bool) (taken []T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.items = slices.DeleteFunc(p.items, func(item T) bool {
		if !wanted(item) {
			return false
		}
		taken = append(taken, item)
		return true
	})
	return taken
}

// Finish keeps the bot answering until it could exit at once, or ctx ends. Slow work that keeps coming would never
// let it, so what is slow starts no more, and is parked for the next process.
func (a *assembly) Finish(ctx context.Context, pause func() (resume func())) (resume func()) {
	a.background.finish(ctx)
	for {
		resume = pause()
		quiet, cancel := context.WithTimeout(ctx, lull)
		_, err := a.system.activity.Wait(quiet)
		cancel()
		if err == nil || ctx.Err() != nil {
			a.listeners.parkBacklogs()
			return resume
		}
		routes := a.system.shutSlowRoutes()
		var listeners []*door
		if len(routes) == 0 {
			listeners = a.listeners.shutSlow()
		}
		resume()
		a.system.services.Log.Info("Answering on while slow work finishes", "routes", len(routes), "listeners", len(listeners))
		a.system.outwait(ctx, routes)
		for slices.ContainsFunc(listeners, func(d *door) bool { return !d.empty() }) && wait.For(ctx, doorPoll) == nil {
			continue
		}
	}
}

func (s *CommandSystem) shutSlowRoutes() (slow []*route) {
	t := s.table.Load()
	shut := func(r *route) {
		if !r.door.empty() {
			r.door.shut.Store(true)
			slow = append(slow, r)
		}
	}
	for _, r := range t.commands {
		shut(r)
	}
	for _, r := range t.components {
		shut(r)
	}
	for _, r := range t.fixed {
		shut(r)
	}
	return slow
}

// outwait returns when the routes are empty. Only those that finish last stay shut: the others may merely
// have been held up, and their users should not wait for the slowest.
func (s *CommandSystem) outwait(ctx context.Context, routes []*route) {
	for wait.For(ctx, doorPoll) == nil {
		busy := slices.DeleteFunc(slices.Clone(routes), func(r *route) bool { return r.door.empty() })
		if len(busy) == 0 {
			return
		}
		for _, r := range routes {
			if !slices.Contains(busy, r) {
				s.reopen(r)
			}
		}
		routes = busy
	}
}

func (s *CommandSystem) reopen(r *route) {
	s.doorway.Lock()
	defer s.doorway.Unlock()
	r.door.shut.Store(false)
	for _, x := range s.parked.take(func(x *exchange) bool { return x.route == r }) {
		s.activity.Begin()
		x.dequeued.Store(false)
		s.handlers.Submit(uint64(x.in.GuildID), uint64(x.in.User.ID), x)
	}
}

// enter passes the door of the interaction's route, or else parks it. It is still deferred in time.
func (x *exchange) enter() bool {
	s, door := x.system, &x.route.door
	if !x.byGateway {
		door.inside.Add(1) // there is no session for it to go with
		return true
	}
	if door.enter() {
		return true
	}
	if x.Autocompleting() {
		x.end(nil) // it cannot wait, and suggests nothing
		return false
	}
	s.doorway.Lock()
	defer s.doorway.Unlock()
	if door.enter() {
		return true
	}
	s.parked.add(x)
	s.activity.End()
	return false
}

// leave may be called twice: for a handler that is abandoned, and when it returns after all.
func (x *exchange) leave() {
	if !x.left.Swap(true) {
		x.route.door.leave()
	}
}

// turnAwayParked answers what no process will take on, because its shard was lost meanwhile.
func (s *CommandSystem) turnAwayParked() {
	for _, x := range s.parked.take(func(*exchange) bool { return true }) {
		s.activity.Begin()
		x.Shed()
	}
}

// parkBacklogs leaves to the next process the events behind a listener that has not returned, and word of those that were dropped.
func (l *listeners) parkBacklogs() {
	for _, b := range l.backlogs {
		b.door.shut.Store(true)
		for _, run := range b.queue.Withdraw() {
			run(workers.Seat{}) // it gets no further than the door
		}
		b.flush()
	}
}

// shutSlow shuts the doors for good, because a plugin hears its events in order.
func (l *listeners) shutSlow() (slow []*door) {
	for _, b := range l.backlogs {
		if !b.door.empty() {
			b.door.shut.Store(true)
			slow = append(slow, &b.door)
		}
	}
	return slow
}
