package componentstore

import "testing"

func TestTheCacheOutlivesItsClock(t *testing.T) {
	c := newCache(10)
	defer c.close()
	c.current.Load().clock.ticks.Store(maxTicks - 2)
	for range 4 {
		id := newUUID()
		c.add(&entry{record: Record{UUID: id}})
		if _, ok := c.get(id); !ok {
			t.Error("a new entry is not cached")
		}
	}
	if ticks := c.current.Load().clock.ticks.Load(); ticks != 2 {
		t.Errorf("the clock is at %d, want it started afresh", ticks)
	}
}
