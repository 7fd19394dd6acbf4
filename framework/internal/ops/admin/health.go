package admin

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

// checkTimeout is the longest that /readyz takes.
const checkTimeout = 2 * time.Second

var (
	errStarting = errors.New("starting")
	errStopping = errors.New("stopping")
	errFailed   = errors.New("stopping after a failure")
	errSlow     = errors.New("the checks timed out; the database may be locked or frozen")
)

// A Check says why the bot cannot work just now. It is never called concurrently.
type Check func(context.Context) error

// Health is a bot's state as probes see it. The zero value is a bot that is starting.
type Health struct {
	checks          atomic.Pointer[[]Check]
	stopped, failed atomic.Bool
	// checking lets probes share one round, so that no number of them adds load to a database in trouble.
	checking singleflight.Group
}

// Start makes the bot ready whenever all the checks pass.
func (h *Health) Start(checks ...Check) { h.checks.Store(&checks) }

// Stop makes the bot unready for good.
func (h *Health) Stop() { h.stopped.Store(true) }

// Fail makes the bot unready and unhealthy for good.
func (h *Health) Fail() { h.failed.Store(true) }

// alive leaves out the checks: restarting the process would not bring back its database or Discord.
func (h *Health) alive() error {
	if h.failed.Load() {
		return errFailed
	}
	return nil
}

func (h *Health) ready() error {
	checks := h.checks.Load()
	switch {
	case h.failed.Load():
		return errFailed
	case h.stopped.Load():
		return errStopping
	case checks == nil:
		return errStarting
	}
	round := h.checking.DoChan("", func() (_ any, trouble error) {
		ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
		defer cancel()
		for _, check := range *checks {
			trouble = errors.Join(trouble, check(ctx))
		}
		return nil, trouble
	})
	select {
	case result := <-round:
		return result.Err
	case <-time.After(checkTimeout): // SQLite waits for a lock whatever its context says
		return errSlow
	}
}

// Tolerate returns a check that, once it has passed, fails only after failing for the whole of gap.
func Tolerate(gap time.Duration, check Check) Check {
	var (
		passed       bool
		failingSince time.Time
	)
	return func(ctx context.Context) error {
		err := check(ctx)
		if err == nil {
			passed, failingSince = true, time.Time{}
		} else if failingSince.IsZero() {
			failingSince = time.Now()
		}
		if passed && time.Since(failingSince) < gap {
			return nil
		}
		return err
	}
}
