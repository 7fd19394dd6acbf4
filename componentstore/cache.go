package componentstore

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

// An entry is a cached ID. Its times are Unix milliseconds on the store's clock.
type entry struct {
	record Record
	// stored is a last_used that the row is known to have reached, or 0 until the row is committed.
	stored atomic.Int64
	// noted is the last use that was handed to the heater.
	noted atomic.Int64
}

type cache struct {
	entries *otter.Cache[string, *entry]
	clock   turnoverClock

	// mu orders the filling of the cache from the table against removals, which drops counts.
	mu    sync.RWMutex
	drops atomic.Uint64
}

// turnoverClock is otter's clock: it advances one second for each ID that enters the cache.
//
// When full, otter turns new keys away in favour of those that were once popular, while clicks go to
// the newest messages. Expiring the entries that have not been used during the last so many arrivals
// keeps room for new ones, and leaves a set of busy IDs alone for as long as nothing else comes.
type turnoverClock struct{ arrivals atomic.Int64 }

func (c *turnoverClock) NowNano() int64 { return c.arrivals.Load() * int64(time.Second) }

// Tick never fires: only an arrival can expire an entry, and otter cleans up after each.
func (*turnoverClock) Tick(time.Duration) <-chan time.Time { return nil }

func newCache(size int) *cache {
	c := new(cache)
	c.entries = otter.Must(&otter.Options[string, *entry]{
		MaximumSize:      size,
		Clock:            &c.clock,
		ExpiryCalculator: otter.ExpiryAccessing[string, *entry](time.Duration(size*4/5+1) * time.Second),
		Executor:         func(upkeep func()) { upkeep() }, // cheaper than the goroutine it would start
	})
	return c
}

func (c *cache) get(id string) (*entry, bool) { return c.entries.GetIfPresent(id) }

// peek is get without counting as a use.
func (c *cache) peek(id string) (*entry, bool) {
	found, ok := c.entries.GetEntryQuietly(id)
	return found.Value, ok
}

func (c *cache) add(e *entry) {
	c.clock.arrivals.Add(1)
	c.entries.Set(e.record.UUID, e)
}

// version is read before a row is loaded, and given to addLoaded.
func (c *cache) version() uint64 { return c.drops.Load() }

// addLoaded caches a row from the table, unless it may have been removed since it was read.
func (c *cache) addLoaded(e *entry, version uint64) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.drops.Load() == version {
		c.add(e)
	}
}

func (c *cache) drop(ids ...string) {
	if len(ids) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops.Add(1)
	for _, id := range ids {
		c.entries.Invalidate(id)
	}
}

func (c *cache) dropAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops.Add(1)
	c.entries.InvalidateAll()
}

func (c *cache) close() {
	c.dropAll()
	c.entries.StopAllGoroutines()
}
