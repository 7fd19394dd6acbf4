package framework

import (
	"context"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const (
	// lateAfter is the age from which an interaction's three seconds may be over before an answer arrives.
	lateAfter = 2300 * time.Millisecond
	// hopelessAfter is Discord's own limit. A reading of its clock arrives late, so an age is never overstated.
	hopelessAfter = 3 * time.Second
	// leastTime is what any handler gets before it is deferred, so that it can still open a modal.
	leastTime = 200 * time.Millisecond
	// keepReading is how long the best reading of Discord's clock is preferred to newer ones.
	keepReading = time.Minute
	// trustReading is how long a reading is of use. A clock that nothing corrects drifts by seconds a day.
	trustReading = time.Hour
)

// discordClock tells Discord's time from the IDs of interactions that arrive as they are made. This machine's may be far off.
type discordClock struct {
	mu     sync.Mutex
	read   time.Time // Discord's
	readAt time.Time // ours, for its monotonic part
}

// observe takes a time that Discord's clock has reached. Of several the furthest on was least delayed on its way.
func (c *discordClock) observe(reached time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if since := now.Sub(c.readAt); since > keepReading || reached.After(c.read.Add(since)) {
		c.read, c.readAt = reached, now
	}
}

// now is the zero time if there has been no reading of late.
func (c *discordClock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.read.IsZero() || time.Since(c.readAt) > trustReading {
		return time.Time{}
	}
	return c.read.Add(time.Since(c.readAt))
}

// age says how old a replayed interaction is. Without a reading it trusts this machine's clock,
// unless that puts the interaction outside the time since the shard went down. Then it is left to Discord.
func (c *discordClock) age(id snowflake.ID, downSince time.Time) time.Duration {
	if now := c.now(); !now.IsZero() {
		return max(now.Sub(id.Time()), 0)
	}
	age := time.Since(id.Time())
	if age < -leastTime || age > time.Since(downSince)+lull {
		return lateAfter
	}
	return max(age, 0)
}

// submitReplayed is submit for an interaction that has spent some of its time already.
func (s *CommandSystem) submitReplayed(x *exchange, age time.Duration) {
	if age >= hopelessAfter || x.Autocompleting() && age >= autocompleteTimeout {
		s.activity.Begin()
		x.closeUnanswerable()
		return
	}
	x.spent = min(age, lateAfter)
	x.received = x.received.Add(-x.spent)
	s.submit(x)
}

// answerable lets Discord decide about a late interaction, by deferring it. If that fails its user
// has been told that it failed and will try again, so it must not run.
func (x *exchange) answerable(ctx context.Context) bool {
	if x.spent < lateAfter {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, lastWordTimeout)
	defer cancel()
	x.autoDeferred.Store(true)
	_, err := x.state.Defer(ctx)
	if err != nil && x.ended.CompareAndSwap(false, true) {
		x.deadline.Stop()
		x.closeUnanswerable()
	}
	return err == nil
}

func (x *exchange) closeUnanswerable() {
	x.system.services.Log.Debug("skipped an interaction that was too old to answer", "interaction", x.in.ID)
	x.close(wiring.Trace{Outcome: wiring.Shed})
}
