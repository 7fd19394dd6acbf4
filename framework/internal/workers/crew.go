// Package workers runs tasks on a bounded number of goroutines: [Fair] shares
// them out between guilds and users, and [Ordered] keeps order per key. Neither
// recovers panics; a task that may panic does that itself.
package workers

import (
	"context"
	"slices"
	"sync"
	"time"
)

// idleLimit is the least time that a goroutine waits for more work before it
// exits. Reuse matters because a new goroutine must grow its stack again.
const idleLimit = 30 * time.Second

// A job is a task that a schedule has released to run.
type job interface {
	run(Seat)
	// finish tells the schedule that run has returned or been abandoned. The crew's lock is held.
	finish()
}

// A crew is the goroutines of a pool. Its lock guards the pool's schedule too.
type crew struct {
	limit int
	next  func() job // nil when nothing may run now

	mu      sync.Mutex
	busy    int
	idle    []chan job // a stack, so that spare goroutines sink to the bottom
	spare   int        // how many at the bottom have had no job since the last reap
	reaper  *time.Timer
	drained chan struct{} // nil until the crew is closed
}

// fill starts as many jobs as the schedule and the limit allow.
func (c *crew) fill() {
	for c.busy < c.limit {
		j := c.next()
		if j == nil {
			return
		}
		c.busy++
		if top := len(c.idle) - 1; top >= 0 {
			c.idle[top] <- j
			c.idle = c.idle[:top]
			c.spare = min(c.spare, top)
		} else {
			go c.work(j)
		}
	}
}

// A Seat is the place of one running task in its pool.
type Seat struct {
	crew *crew
	job  job
	// retired counts the jobs that the goroutine is done with, and turn is what it was when this one began.
	retired *uint64
	turn    uint64
}

// Abandon has the pool go on as if the task had returned, unless it has. The
// task keeps its goroutine, so the caller must bound how many it abandons.
func (s Seat) Abandon() { s.crew.finish(s, nil) }

func (c *crew) work(j job) {
	seat := Seat{crew: c, job: j, retired: new(uint64)}
	defer func() {
		if seat.job != nil { // perhaps it called runtime.Goexit, as a failing test does
			seat.Abandon()
		}
	}()
	for inbox := make(chan job, 1); seat.job != nil; seat.job = <-inbox {
		seat.job.run(seat)
		if !c.finish(seat, inbox) {
			return
		}
		seat.turn++
	}
}

// finish retires a job and makes its goroutine, unless inbox is nil, the first
// in line for the next. It reports false if the job was already retired.
func (c *crew) finish(seat Seat, inbox chan job) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if *seat.retired != seat.turn {
		return false
	}
	*seat.retired++
	seat.job.finish()
	c.busy--
	if inbox != nil {
		c.idle = append(c.idle, inbox)
	}
	c.fill()
	if c.closed() {
		c.windDown()
	} else if c.reaper == nil {
		c.scheduleReap()
	}
	return true
}

func (c *crew) scheduleReap() {
	c.spare = len(c.idle)
	c.reaper = time.AfterFunc(idleLimit, c.reap)
}

func (c *crew) reap() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dismiss(c.spare)
	c.reaper = nil
	if len(c.idle) > 0 {
		c.scheduleReap()
	}
}

// dismiss ends the n goroutines that have been idle longest.
func (c *crew) dismiss(n int) {
	for _, inbox := range c.idle[:n] {
		close(inbox)
	}
	c.idle = slices.Delete(c.idle, 0, n)
	c.spare = 0
}

func (c *crew) closed() bool { return c.drained != nil }

func (c *crew) windDown() {
	c.dismiss(len(c.idle))
	if c.busy == 0 {
		close(c.drained)
	}
}

// close marks the crew closed and waits until it has run out of jobs.
func (c *crew) close(ctx context.Context) error {
	c.mu.Lock()
	if !c.closed() {
		c.drained = make(chan struct{})
		if c.reaper != nil {
			c.reaper.Stop()
		}
		c.windDown()
	}
	finished := c.busy == 0
	c.mu.Unlock()
	if finished {
		return nil
	}
	select {
	case <-c.drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
