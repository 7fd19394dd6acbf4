package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// ErrLost is the cause with which a holder's work is cancelled.
var ErrLost = fmt.Errorf("a lock was lost with its connection: %w", database.ErrUnavailable)

// errTaken ends a try for a lock that another holds.
var errTaken = errors.New("the lock is taken")

type cancelKey struct{}

// Cancellable returns a context for one piece of work, which ends if a lock that was taken under it is lost.
func Cancellable(parent context.Context) (context.Context, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	return context.WithValue(ctx, cancelKey{}, cancel), cancel
}

// Lock waits until no other goroutine, in any process, holds name. Within a process callers are served in order,
// and between processes they take turns. It fails rather than wait for a database that is out of reach.
//
// If the holder's connection ends, the [Cancellable] work that ctx belongs to is cancelled. The next holder waits until
// that must have happened, and for unlock if this process can still reach the database.
func (c *Cluster) Lock(ctx context.Context, name string) (unlock func(), err error) {
	return c.lock(ctx, c.lockClaim(ctx, name, true))
}

// TryLock is Lock that reports false instead of waiting for a live holder.
func (c *Cluster) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	unlock, err = c.lock(ctx, c.lockClaim(ctx, name, false))
	if errors.Is(err, errTaken) {
		return nil, false, nil
	}
	return unlock, err == nil, err
}

// Hold runs work under the lock of name, with a context that ends if the lock is lost.
func (c *Cluster) Hold(ctx context.Context, name string, work func(ctx context.Context) error) error {
	ctx, cancel := Cancellable(ctx)
	defer cancel(nil)
	unlock, err := c.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	if err = work(ctx); err != nil && errors.Is(context.Cause(ctx), ErrLost) {
		return fmt.Errorf("%w (%w)", ErrLost, err)
	}
	return err
}

func (c *Cluster) lockClaim(ctx context.Context, name string, wait bool) *claim {
	key := c.key("lock", name)
	cancel, _ := ctx.Value(cancelKey{}).(context.CancelCauseFunc)
	return &claim{key: key, record: lockRecord + strconv.FormatInt(key, 10), wait: wait, cancel: cancel}
}

// lock takes the key in this process first, so that a session sees at most one claim to it.
func (c *Cluster) lock(ctx context.Context, claim *claim) (unlock func(), err error) {
	if c.open.Err() != nil {
		return nil, ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	unlockLocal, err := c.local.lock(ctx, c.open.Done(), claim.key, claim.wait)
	if err != nil {
		return nil, err
	}
	if c.peers == nil {
		return sync.OnceFunc(unlockLocal), nil
	}
	session := c.peers.locks
	if claim.leads {
		session = c.peers.leads
	}
	if err := c.peers.take(ctx, session, claim); err != nil {
		claim.released.Store(true)
		session.release(claim)
		unlockLocal()
		return nil, err
	}
	return sync.OnceFunc(func() {
		claim.released.Store(true)
		released := session.release(claim)
		unlockLocal()
		session.await(released)
	}), nil
}

// take returns once the lock is held, and no earlier holder can still be at work.
func (p *peers) take(ctx context.Context, s *session, c *claim) error {
	for {
		predecessor, err := s.acquire(ctx, c, "")
		if err != nil || predecessor == "" {
			return err
		}
		if alive, err := p.outlast(ctx, s, c, predecessor); err != nil || !alive {
			return err
		}
		// It has reconnected, and needs a moment to take its lock back.
		s.await(s.release(c))
		if !c.wait {
			return errTaken
		}
		if err := wait.For(ctx, heartbeat+lockRetry); err != nil {
			return err
		}
	}
}

// outlast waits until a predecessor who did not release the lock does so, shows that it is alive, or has run out of lease.
func (p *peers) outlast(ctx context.Context, s *session, c *claim, predecessor string) (alive bool, err error) {
	end := p.leaseEnd(predecessor)
	for {
		if err := wait.For(ctx, min(lockRetry, time.Until(end))); err != nil {
			return false, err
		}
		outlasted := ""
		if !time.Now().Before(end) {
			outlasted = predecessor
		}
		if current, err := s.acquire(ctx, c, outlasted); err != nil || current != predecessor {
			return current != "", err
		}
	}
}

// leaseEnd counts from when a term was first found to be over, so that all the locks of one dead process cost one wait.
func (p *peers) leaseEnd(term string) time.Time {
	end, known := p.endedTerms.LoadOrStore(term, time.Now().Add(takeoverDelay))
	if !known {
		time.AfterFunc(time.Hour, func() { p.endedTerms.Delete(term) })
	}
	return end.(time.Time)
}
