// Package activity counts work in progress, so that a shutdown or a test can wait for it to end.
package activity

import (
	"context"
	"sync"
)

// Counter is like a sync.WaitGroup that may be added to during a wait, and waited for with a context.
type Counter struct {
	mu      sync.Mutex
	running int
	begun   uint64
	idle    chan struct{}
}

// Begin counts one piece of work.
func (c *Counter) Begin() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running++
	c.begun++
}

// End ends one piece of work.
func (c *Counter) End() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.running--; c.running == 0 && c.idle != nil {
		close(c.idle)
		c.idle = nil
	}
}

// Wait returns when nothing runs, with the number of pieces begun so far.
func (c *Counter) Wait(ctx context.Context) (begun uint64, err error) {
	for {
		c.mu.Lock()
		if c.running == 0 {
			defer c.mu.Unlock()
			return c.begun, nil
		}
		if c.idle == nil {
			c.idle = make(chan struct{})
		}
		idle := c.idle
		c.mu.Unlock()
		select {
		case <-idle:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}
