package componentstore

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/buttonwood-go/buttonwood/internal/caches"
)

// An entry is a cached ID. Its times are Unix milliseconds on the store's clock.
type entry struct {
	record Record
	// shownOn is a message whose binding was complete when the row was read, or 0.
	shownOn uint64
	// stored is a last_used that the row is known to have reached, or 0 until the row is committed.
	stored atomic.Int64
	// noted is the last use that was handed to the heater.
	noted atomic.Int64
	// sent is false only for an ID that this process has made and not yet sent.
	sent atomic.Bool
}

type cache struct {
	size     int
	lifetime time.Duration // of an entry without hits, on the turnover clock
	current  atomic.Pointer[generation]

	// mu orders the filling of the cache from the table against removals, which drops counts.
	mu    sync.RWMutex
	drops atomic.Uint64
}

// A generation is replaced by an empty one after maxTicks, before its clock can overflow.
type generation struct {
	entries caches.Otter[string, *entry]
	clock   turnoverClock
}

const maxTicks = 1 << 32

// turnoverClock is otter's clock. It ticks, by a second, as IDs enter the cache.
//
// When full, otter turns new keys away in favour of those that were once popular, while clicks go to
// the newest messages. Expiry on this clock makes room before that happens: it takes the entries that
// have gone longest without a hit, and leaves them all alone while nothing new comes.
type turnoverClock struct{ ticks atomic.Int64 }

func (c *turnoverClock) NowNano() int64 { return c.ticks.Load() * int64(time.Second) }

// Tick never fires: only an arrival can expire an entry, and otter cleans up after each.
func (*turnoverClock) Tick(time.Duration) <-chan time.Time { return nil }

func newCache(size int) *cache {
	c := &cache{size: size, lifetime: time.Duration(min(size, 1<<30)+1) * time.Second}
	c.current.Store(c.newGeneration())
	return c
}

func (c *cache) newGeneration() *generation {
	g := new(generation)
	g.entries = otter.Must(&otter.Options[string, *entry]{
		MaximumSize:      c.size,
		Clock:            &g.clock,
		ExpiryCalculator: otter.ExpiryAccessing[string, *entry](c.lifetime),
		Executor:         func(upkeep func()) { upkeep() }, // cheaper than the goroutine it would start
	})
	return g
}

func (c *cache) entries() caches.Otter[string, *entry] { return c.current.Load().entries }

func (c *cache) get(id string) (*entry, bool) {
	found, ok := c.entries().GetEntryQuietly(id)
	// Recording a hit costs more than finding the entry, and gains nothing for one that has hardly aged.
	if ok && found.ExpiresAfter() < c.lifetime-c.lifetime/32 {
		return c.entries().GetIfPresent(id)
	}
	return found.Value, ok
}

// peek is get without counting as a hit.
func (c *cache) peek(id string) (*entry, bool) {
	found, ok := c.entries().GetEntryQuietly(id)
	return found.Value, ok
}

func (c *cache) add(e *entry) {
	g, ticks := c.current.Load(), 1
	if g.entries.EstimatedSize() >= c.size {
		ticks += min(c.size/100, 8) // hits have kept more entries alive than fit, so age them faster
	}
	if now := g.clock.ticks.Add(int64(ticks)); now >= maxTicks && now-int64(ticks) < maxTicks {
		c.current.Store(c.newGeneration())
		g.entries.StopAllGoroutines()
	}
	c.entries().Set(e.record.UUID, e)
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
		c.entries().Invalidate(id)
	}
}

func (c *cache) dropAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drops.Add(1)
	c.entries().InvalidateAll()
}

func (c *cache) close() {
	c.dropAll()
	c.entries().StopAllGoroutines()
}
