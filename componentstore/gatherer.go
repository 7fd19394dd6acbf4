package componentstore

import (
	"sync"
	"time"
)

// A gatherer collects background work for a while, so that it reaches the writer as one write.
type gatherer[T any] struct {
	period time.Duration
	// submit is called with the lock held, so that batches keep their order.
	submit func([]T)

	mu      sync.Mutex
	pending []T
	timer   *time.Timer
}

// add is for callers that hold the lock.
func (g *gatherer[T]) add(item T) {
	if len(g.pending) == 0 {
		g.timer = time.AfterFunc(g.period, g.flush)
	}
	g.pending = append(g.pending, item)
}

// flush hands what is pending to the writer.
func (g *gatherer[T]) flush() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.flushLocked()
}

func (g *gatherer[T]) flushLocked() {
	if len(g.pending) > 0 {
		g.timer.Stop()
		g.submit(g.pending)
		g.pending = nil
	}
}
