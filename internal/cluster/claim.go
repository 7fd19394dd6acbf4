package cluster

import (
	"context"
	"sync/atomic"
	"time"
)

// A holder has two things. The advisory lock keeps the line, and PostgreSQL frees it the moment its connection ends.
// The record, a row of cluster_leaders, stays unless the holder releases it, and so tells the next to wait out a lease.
const (
	// lease is how long after its last answered message a process may believe that it holds its locks.
	lease = 3 * time.Second
	// takeoverDelay is what the next holder waits when the last did not release.
	takeoverDelay = lease + 500*time.Millisecond
	// heartbeat renews the lease. It is a round trip but no query, unless a claim is waiting.
	heartbeat = time.Second
	// lockRetry is how often a Lock that waits looks for a holder's death, which is not announced.
	lockRetry = 250 * time.Millisecond

	// lockRecord begins the name of a lock's record. A leader's is its own name.
	lockRecord = "buttonwood.lock "
)

// claim is one goroutine's interest in an advisory lock.
type claim struct {
	key    int64
	record string
	wait   bool
	leads  bool
	// keeps puts off cancel, if no rival was waiting, until another process turns out to hold the lock.
	keeps bool
	// cancel, if set, ends the holder's work. queued, if set, is told that another holds the lock.
	cancel context.CancelCauseFunc
	queued func()
	// released is set once the work is over, and must no longer be cancelled.
	released atomic.Bool

	// These belong to the session's goroutine.
	state  claimState
	answer chan<- answer
	alone  bool // no rival is known to be waiting
}

type claimState int

const (
	idle       claimState = iota // PostgreSQL knows nothing of it
	waiting                      // in the line
	succeeding                   // locked, but the record is another's
	held                         // locked and recorded
	orphaned                     // its owner has it, but the connection that locked it is gone
)

// answer has the term of a predecessor whose record is still there, or an error, or neither if the lock is held.
type answer struct {
	predecessor string
	err         error
}

func (c *claim) lose() {
	if c.cancel != nil && !c.released.Load() {
		c.cancel(ErrLost)
	}
}
