package cluster

import (
	"context"
	"errors"
	"sync"
)

// errTaken ends a try for a lock that another holds.
var errTaken = errors.New("the lock is taken")

// Lock waits until no other goroutine, in any process, holds name. Within a process callers are served in order,
// and between processes they take turns. It fails rather than wait for a database that is out of reach.
//
// PostgreSQL frees the locks of a process that is killed, frozen or cut off. One that is only cut off takes them back
// when it reconnects, but is not told of the gap: work that must stop at once belongs under Lead.
func (c *Cluster) Lock(ctx context.Context, name string) (unlock func(), err error) {
	return c.lock(ctx, &claim{key: c.key("lock", name), wait: true})
}

// TryLock is Lock that reports false instead of waiting.
func (c *Cluster) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	unlock, err = c.lock(ctx, &claim{key: c.key("lock", name)})
	if errors.Is(err, errTaken) {
		return nil, false, nil
	}
	return unlock, err == nil, err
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
	if claim.lost != nil {
		session = c.peers.leads
	}
	if err := session.acquire(ctx, claim); err != nil {
		session.release(claim)
		unlockLocal()
		return nil, err
	}
	return sync.OnceFunc(func() {
		released := session.release(claim)
		unlockLocal()
		session.await(released)
	}), nil
}

// localLocks holds a queue for each key that is in use, and nothing for the others.
type localLocks struct {
	mu     sync.Mutex
	queues map[int64]*queue
}

type queue struct {
	turn  chan struct{} // full while held; a channel wakes its senders in order
	users int
}

func (l *localLocks) lock(ctx context.Context, closed <-chan struct{}, key int64, wait bool) (unlock func(), err error) {
	q := l.join(key)
	unlock = func() {
		<-q.turn
		l.leave(key, q)
	}
	select {
	case q.turn <- struct{}{}:
		return unlock, nil
	default:
		err = errTaken
	}
	if wait {
		select {
		case q.turn <- struct{}{}:
			return unlock, nil
		case <-ctx.Done():
			err = ctx.Err()
		case <-closed:
			err = ErrClosed
		}
	}
	l.leave(key, q)
	return nil, err
}

func (l *localLocks) join(key int64) *queue {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queues == nil {
		l.queues = map[int64]*queue{}
	}
	q := l.queues[key]
	if q == nil {
		q = &queue{turn: make(chan struct{}, 1)}
		l.queues[key] = q
	}
	q.users++
	return q
}

func (l *localLocks) leave(key int64, q *queue) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if q.users--; q.users == 0 {
		delete(l.queues, key)
	}
}
