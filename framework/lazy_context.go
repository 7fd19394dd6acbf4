package framework

import (
	"context"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

// A lazyContext is cancellable and has a deadline, but is built only when something looks at it. Most listeners,
// and most lookups of an ID, return without looking, and building it would cost more than they do.
type lazyContext struct {
	parent context.Context
	due    time.Time

	mu     sync.Mutex
	built  context.Context
	cancel func()
	ended  bool
}

func lazily(parent context.Context, timeout time.Duration) *lazyContext {
	return &lazyContext{parent: parent, due: time.Now().Add(timeout)}
}

func (c *lazyContext) Deadline() (time.Time, bool) { return c.context().Deadline() }
func (c *lazyContext) Done() <-chan struct{}       { return c.context().Done() }
func (c *lazyContext) Err() error                  { return c.context().Err() }
func (c *lazyContext) Value(key any) any           { return c.context().Value(key) }

func (c *lazyContext) context() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.built == nil {
		revocable, revoke := cluster.Cancellable(c.parent)
		if c.ended {
			revoke(nil)
		}
		built, cancel := context.WithDeadline(revocable, c.due)
		c.built, c.cancel = built, func() { cancel(); revoke(nil) }
	}
	return c.built
}

// end cancels the context, whether or not it has been built.
func (c *lazyContext) end() {
	c.mu.Lock()
	c.ended = true
	cancel := c.cancel
	c.mu.Unlock()
	if cancel != nil {
		cancel()
	}
}
