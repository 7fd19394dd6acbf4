// Package ratelimit paces requests to Discord. It learns each route's limit
// from response headers, keeps to the global limit, and holds back requests
// that keep being refused, so that the bot's address is never banned.
//
// A request passes four gates: an address ban, refusals, its bucket, and the global limit.
package ratelimit

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrClosed is returned to requests that wait, or come, once the limiter is closed.
var ErrClosed = errors.New("the connection to Discord is closed")

// Request says what is about to be sent. Use the same one for every attempt:
// a retry then keeps its place in line.
type Request struct {
	// Route is the method and the path's template.
	Route string
	// Resource is the top-level channel, guild, or webhook with its token.
	Resource string
	// Target is equal for requests that Discord would forbid or allow alike.
	Target string
	// Interaction exempts the request from the global limit.
	Interaction bool
	// Bulk makes the request yield to others.
	Bulk bool

	place uint64
}

// Limiter is safe for concurrent use, and runs no goroutine of its own.
type Limiter struct {
	// OnBan, if set before use, is called when an address ban begins, and with nil when it ends. It must not call the limiter.
	OnBan func(error)

	closed chan struct{}
	shared *shared // nil for a lone process

	mu       sync.Mutex
	arrivals uint64
	routes   map[string]routeInfo
	buckets  map[bucketKey]*bucket
	refusals map[string]*refusal
	global   global
	ban      ban
	sweptAt  time.Time
}

// New returns a limiter that knows no limits yet.
func New() *Limiter {
	return &Limiter{
		closed:   make(chan struct{}),
		routes:   map[string]routeInfo{},
		buckets:  map[bucketKey]*bucket{},
		refusals: map[string]*refusal{},
		sweptAt:  time.Now(),
	}
}

// Close fails every waiting and later request. It returns at once.
func (l *Limiter) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isClosed() {
		close(l.closed)
	}
}

func (l *Limiter) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

// Ticket is leave to send one request. End it with Done or Cancel.
type Ticket struct {
	limiter *Limiter
	request *Request
	ready   chan struct{} // closed once every gate is passed
	waitsIn *line
	entry   *list.Element

	probe   *probe
	bucket  *bucket // set while the ticket holds some of its allowance
	version uint64  // of the bucket, when the ticket was let through
	slot    *slot
	sent    time.Time
}

// Acquire waits until r may be sent. It fails at once if the wait is known to
// outlast ctx, and with Discord's own refusal if an equal request that was sent
// during the wait met one.
func (l *Limiter) Acquire(ctx context.Context, r *Request) (*Ticket, error) {
	t, err := l.acquire(ctx, r)
	if err != nil || l.shared == nil || r.Interaction {
		return t, err
	}
	if err := l.shared.pass(ctx, r.Bulk); err != nil {
		t.Cancel()
		return nil, err
	}
	return t, nil
}

func (l *Limiter) acquire(ctx context.Context, r *Request) (*Ticket, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.place == 0 {
		l.arrivals++
		r.place = l.arrivals
	}
	l.sweep(time.Now())
	for {
		t := &Ticket{limiter: l, request: r, ready: make(chan struct{})}
		err := l.awaitBan(ctx)
		if err == nil {
			err = l.passRefusals(ctx, t)
		}
		if err == nil {
			err = l.passLimits(ctx, t)
		}
		// The refusals, or a ban, may have begun while this request stood in line.
		if err == nil && (t.probe != nil || !l.refusals[r.Target].repeated()) && l.ban.pass() {
			t.sent = time.Now()
			if t.probe != nil {
				t.probe.sent = true
			}
			return t, nil
		}
		t.withdraw()
		if err != nil {
			return nil, err
		}
	}
}

func (l *Limiter) passLimits(ctx context.Context, t *Ticket) error {
	b := l.bucketFor(t.request)
	opens := b.opensAt(time.Now())
	if !t.request.Interaction {
		opens = later(opens, l.global.pausedUntil)
	}
	if deadline, ok := ctx.Deadline(); ok && opens.After(deadline) {
		wait := time.Until(opens).Round(time.Millisecond)
		return fmt.Errorf("rate limited by Discord for another %s: %w", wait, context.DeadlineExceeded)
	}
	b.line.join(t)
	l.serveBucket(b)
	return l.await(ctx, t.ready)
}

// await waits for done with the lock released.
func (l *Limiter) await(ctx context.Context, done <-chan struct{}) error {
	l.mu.Unlock()
	defer l.mu.Lock()
	select {
	case <-done:
	case <-ctx.Done():
	case <-l.closed:
	}
	if l.isClosed() {
		return ErrClosed
	}
	return ctx.Err()
}

// Cancel gives back a ticket whose request was not sent.
func (t *Ticket) Cancel() {
	t.limiter.mu.Lock()
	defer t.limiter.mu.Unlock()
	t.withdraw()
}

func (t *Ticket) withdraw() {
	l := t.limiter
	if t.waitsIn != nil {
		t.waitsIn.leave(t)
	}
	l.endProbe(t, nil)
	if t.slot != nil {
		t.release(time.Time{})
		l.serveGlobal()
	}
	if t.bucket != nil {
		t.bucket.inFlight--
		l.serveBucket(t.bucket)
	}
}

// Done reports how the request ended.
func (t *Ticket) Done(o Outcome) {
	l, now := t.limiter, time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.global.invalid.note(o, now)
	l.noteRefusal(t, o, now)
	l.noteBan(o, t.sent)
	if o.Banned {
		o.RetryAfter = 0 // the ban does the waiting
	}
	if t.slot != nil {
		t.release(now.Add(time.Second))
		if o.Scope == ScopeGlobal {
			l.global.pausedUntil = later(l.global.pausedUntil, now.Add(o.RetryAfter))
		}
		l.serveGlobal()
	}

	t.bucket.inFlight--
	b := l.learnRoute(t, o)
	b.learn(t, o, now)
	if o.Scope != "" {
		b.pausedUntil = later(b.pausedUntil, now.Add(o.RetryAfter))
	}
	l.serveBucket(b)
	if b != t.bucket {
		l.serveBucket(t.bucket)
	}
}

// Observe takes the outcome of a request that needed no ticket, such as an
// interaction's callback, which shares a limit with nothing.
func (l *Limiter) Observe(o Outcome, sent time.Time) {
	if o.invalid() || l.ban.inForce.Load() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.global.invalid.note(o, time.Now())
		l.noteBan(o, sent)
	}
}

const (
	sweepEvery  = 10 * time.Second
	routeMemory = 24 * time.Hour
)

// sweep forgets what no longer limits anyone. Each interaction brings a new
// bucket, so without it memory would grow for ever.
func (l *Limiter) sweep(now time.Time) {
	if now.Sub(l.sweptAt) < sweepEvery {
		return
	}
	l.sweptAt = now
	for key, b := range l.buckets {
		if b.idle(now) {
			delete(l.buckets, key)
		}
	}
	for target, r := range l.refusals {
		if r.probe == nil && now.Sub(r.last) > refusalMemory {
			delete(l.refusals, target)
		}
	}
	for route, info := range l.routes {
		if now.Sub(info.seen) > routeMemory {
			delete(l.routes, route)
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
