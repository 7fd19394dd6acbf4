// Package batcher lets concurrent callers share one trip to the database.
package batcher

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A Queue runs together the items that arrived during the last run, in their order. Nothing waits for company,
// and an idle Queue has no goroutine.
type Queue[T any] struct {
	// Run takes up to Most items, and may write each one's outcome into it. Its error is that of them all.
	Run func(ctx context.Context, items []*T) error
	// Most bounds the items of a run, and AtOnce the runs at one moment. Neither may be zero.
	Most, AtOnce int
	// Timeout counts from the call for a run's newest item, so that no backlog builds up while the database is away.
	Timeout time.Duration

	mu      sync.Mutex
	waiting []*group[T]
	running int
}

type group[T any] struct {
	items    []*T
	deadline time.Time
	err      error
	done     chan struct{}
}

// Do returns once a run that began after the call has taken item. If ctx ends first, the item is withdrawn
// unless that run has begun. So after an error, the run may still be using it.
func (q *Queue[T]) Do(ctx context.Context, item *T) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	g := q.join(item)
	select {
	case <-g.done:
		return g.err
	case <-ctx.Done():
		q.mu.Lock()
		defer q.mu.Unlock()
		g.items = slices.DeleteFunc(g.items, func(other *T) bool { return other == item })
		return ctx.Err()
	}
}

func (q *Queue[T]) join(item *T) *group[T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 || len(q.waiting[len(q.waiting)-1].items) == q.Most {
		q.waiting = append(q.waiting, &group[T]{done: make(chan struct{})})
		if q.running < q.AtOnce {
			q.running++
			go q.drain()
		}
	}
	g := q.waiting[len(q.waiting)-1]
	g.items, g.deadline = append(g.items, item), time.Now().Add(q.Timeout)
	return g
}

func (q *Queue[T]) drain() {
	for g, items := q.next(); g != nil; g, items = q.next() {
		if len(items) > 0 {
			ctx, cancel := context.WithDeadline(context.Background(), g.deadline)
			g.err = q.Run(ctx, items)
			cancel()
		}
		close(g.done)
	}
}

// next takes the first group's items out of their callers' reach. With no group, its caller must end.
func (q *Queue[T]) next() (g *group[T], items []*T) {
	runtime.Gosched() // callers that are ready to run join first
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 {
		q.running--
		return nil, nil
	}
	g, q.waiting = q.waiting[0], q.waiting[1:]
	items, g.items = g.items, nil
	return g, items
}
