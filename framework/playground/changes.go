package playground

import (
	"sync"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// changes tells every open page that what it shows may be out of date. It never waits for one.
type changes struct {
	mu       sync.Mutex
	watchers map[*watcher]bool
}

type watcher struct {
	wake chan struct{}
	// messages are those that changed since the last take. The rest of a page is small enough to compare.
	messages map[emulator.ID]bool
}

func (c *changes) watch() *watcher {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watchers == nil {
		c.watchers = map[*watcher]bool{}
	}
	w := &watcher{wake: make(chan struct{}, 1), messages: map[emulator.ID]bool{}}
	c.watchers[w] = true
	return w
}

func (c *changes) unwatch(w *watcher) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.watchers, w)
}

func (c *changes) announce(change emulator.Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for w := range c.watchers {
		if change.Kind == emulator.MessageChanged || change.Kind == emulator.MessageDeleted {
			w.messages[change.ID] = true
		}
		wait.Wake(w.wake)
	}
}

// refresh announces a change outside the emulator.
func (c *changes) refresh() { c.announce(emulator.Change{}) }

func (c *changes) take(w *watcher) map[emulator.ID]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken := w.messages
	w.messages = map[emulator.ID]bool{}
	return taken
}
