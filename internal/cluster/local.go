package cluster

import (
	"context"
	"sync"
)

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
