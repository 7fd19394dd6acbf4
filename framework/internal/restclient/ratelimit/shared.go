package ratelimit

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// sharedWindow is a second, and the time by which two requests may differ in reaching Discord.
	sharedWindow = 1150 * time.Millisecond
	// askAgain is about how long it takes for a place to come free.
	askAgain = 25 * time.Millisecond
	// A ledger that is slow or broken is left alone for a while. Each process still keeps to the limit by itself.
	ledgerTimeout = 500 * time.Millisecond
	ledgerRest    = 5 * time.Second
)

// A Ledger counts the requests of all replicas. It records one more, if fewer than most have been in the window.
type Ledger func(ctx context.Context, most int, window time.Duration) (recorded bool, err error)

// shared is the last gate. Whichever replica has the requests gets the places, so one that stands by costs the others nothing.
type shared struct {
	ledger Ledger
	// One request of each sort asks at a time, and the rest wait in order.
	usual, bulk *semaphore.Weighted
	failedAt    atomic.Pointer[time.Time]
}

// Share has the limiter keep to the global limit together with other processes. Call it before any request.
func (l *Limiter) Share(ledger Ledger) {
	l.shared = &shared{ledger: ledger, usual: semaphore.NewWeighted(1), bulk: semaphore.NewWeighted(1)}
}

func (s *shared) pass(ctx context.Context, bulk bool) error {
	turn, most := s.usual, perSecond
	if bulk {
		turn, most = s.bulk, bulkShare*perSecond
	}
	if err := turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer turn.Release(1)
	for !s.admits(ctx, most) {
		if err := wait.For(ctx, askAgain/2+rand.N(askAgain)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *shared) admits(ctx context.Context, most int) bool {
	if failedAt := s.failedAt.Load(); failedAt != nil && time.Since(*failedAt) < ledgerRest {
		return true
	}
	asking, cancel := context.WithTimeout(ctx, ledgerTimeout)
	defer cancel()
	recorded, err := s.ledger(asking, most, sharedWindow)
	if err != nil && ctx.Err() == nil {
		s.failedAt.Store(new(time.Now()))
	}
	return recorded || err != nil
}
