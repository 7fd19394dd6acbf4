package ratelimit

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// ErrBanned is in the errors of requests that an address ban has held back.
var ErrBanned = errors.New("this IP address is blocked by Discord for too many requests or errors, from this bot or another " +
	"on the same address; that ends by itself, usually within an hour or a day, or with a move to another address")

const (
	firstBanPause = time.Second
	// longestBanPause also caps Discord's own figure, for a ban can end early and the address can change.
	longestBanPause = 10 * time.Minute
	// banProbeTime is how long a request that tests a ban has to itself.
	banProbeTime = 2 * time.Second
)

// ban stops all requests, interactions' too, while Discord blocks the address. After each pause one goes out to test it.
type ban struct {
	inForce atomic.Bool // read without the lock

	struckAt time.Time // answers to requests from before then are no news
	opensAt  time.Time
	stated   time.Time // the end that Discord gave, if any
	pauses   wait.Backoff
	changed  chan struct{}
}

// Ban returns nil, or an [ErrBanned] that says when Discord is asked again.
func (l *Limiter) Ban() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ban.err()
}

func (b *ban) err() error {
	if !b.inForce.Load() {
		return nil
	}
	err := fmt.Errorf("%w; the next try is in %s", ErrBanned, max(time.Until(b.opensAt), 0).Round(time.Second))
	if b.stated.After(b.opensAt) {
		return fmt.Errorf("%w, and Discord says that it lasts until %s", err, b.stated.UTC().Format(time.RFC3339))
	}
	return err
}

// Admit waits out a ban for a request that needs no ticket, and fails at once if that is known to take past giveUp.
func (l *Limiter) Admit(ctx context.Context, giveUp time.Time) error {
	if !l.ban.inForce.Load() {
		return ctx.Err()
	}
	ctx, cancel := context.WithDeadline(ctx, giveUp)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		if err := l.awaitBan(ctx); err != nil || l.ban.pass() {
			return err
		}
	}
}

// awaitBan returns once there is no ban, or it is time to test it.
func (l *Limiter) awaitBan(ctx context.Context) error {
	for b := &l.ban; b.inForce.Load() && time.Now().Before(b.opensAt); {
		if deadline, ok := ctx.Deadline(); ok && b.opensAt.After(deadline) {
			return fmt.Errorf("%w: %w", b.err(), context.DeadlineExceeded)
		}
		pause, cancel := context.WithDeadline(ctx, b.opensAt)
		err := l.await(pause, b.changed)
		cancel()
		if errors.Is(err, ErrClosed) || ctx.Err() != nil {
			return errors.Join(b.err(), err)
		}
	}
	return nil
}

// pass reports whether a request may go now. During a ban, that makes it the test.
func (b *ban) pass() bool {
	if !b.inForce.Load() {
		return true
	}
	due := !time.Now().Before(b.opensAt)
	if due {
		b.opensAt = time.Now().Add(banProbeTime)
	}
	return due
}

// noteBan begins, prolongs or ends a ban by the outcome of a request that left at sent.
func (l *Limiter) noteBan(o Outcome, sent time.Time) {
	b, now := &l.ban, time.Now()
	was := b.inForce.Load()
	// A proxy's 5xx says nothing of what lies behind it.
	if !o.Banned && (!was || o.status == 0 || o.status >= 500) || sent.Before(b.struckAt) {
		return
	}
	if was {
		close(b.changed)
	} else {
		b.pauses = wait.Backoff{First: firstBanPause, Longest: longestBanPause, Exact: true}
	}
	b.inForce.Store(o.Banned)
	if o.Banned {
		pause := min(max(o.RetryAfter, b.pauses.Next()), longestBanPause)
		b.struckAt, b.opensAt, b.stated, b.changed = now.Add(time.Nanosecond), now.Add(pause), now.Add(o.RetryAfter), make(chan struct{})
	}
	if was != o.Banned && l.OnBan != nil {
		l.OnBan(b.err())
	}
}
