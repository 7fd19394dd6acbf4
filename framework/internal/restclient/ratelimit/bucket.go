package ratelimit

import "time"

// routeInfo is what responses have told of a route.
type routeInfo struct {
	hash      string
	unlimited bool
	seen      time.Time
}

// bucketKey names a bucket by Discord's hash, or by the route until that is known.
type bucketKey struct{ name, resource string }

// bucket is the allowance of some routes on one resource. While nothing is known
// of it, one request at a time goes out to ask.
type bucket struct {
	key  bucketKey
	line line

	limit       int
	remaining   int // as Discord last reported; requests in flight are not yet taken off
	inFlight    int
	resetAt     time.Time // on our clock; zero if unknown
	window      float64   // the same moment on Discord's clock, which tells windows apart
	version     uint64    // counts changes, to tell whether a response may be out of date
	pausedUntil time.Time
}

func (l *Limiter) bucketFor(r *Request) *bucket {
	key := bucketKey{r.Route, r.Resource}
	// Requests that wait under the route's name came first, and must not be overtaken.
	if hash := l.routes[r.Route].hash; hash != "" && l.buckets[key] == nil {
		key.name = hash
	}
	return l.bucketAt(key)
}

func (l *Limiter) bucketAt(key bucketKey) *bucket {
	b := l.buckets[key]
	if b == nil {
		b = &bucket{key: key}
		l.buckets[key] = b
	}
	return b
}

// learnRoute returns the bucket that Discord counted t's request against, and
// moves there the others that wait on the same route.
func (l *Limiter) learnRoute(t *Ticket, o Outcome) *bucket {
	route, from := t.request.Route, t.bucket
	if o.limit > 0 || o.succeeded() && l.routes[route].hash == "" {
		l.routes[route] = routeInfo{hash: o.hash, unlimited: o.limit == 0, seen: time.Now()}
	}
	if o.limit == 0 || o.hash == "" || o.hash == from.key.name {
		return from
	}
	to := l.bucketAt(bucketKey{o.hash, from.key.resource})
	to.pausedUntil = later(to.pausedUntil, from.pausedUntil)
	for _, waiting := range from.line.tickets() {
		if waiting.request.Route == route {
			from.line.leave(waiting)
			to.line.join(waiting)
		}
	}
	if from.key.name == route && from.inFlight == 0 {
		delete(l.buckets, from.key)
	}
	return to
}

// sameWindow is the rounding, in seconds, that two reports of one reset may differ by.
const sameWindow = 0.005

// learn takes in a response. Responses overtake each other, so an old one must
// neither raise the allowance nor use up that of a later window.
func (b *bucket) learn(t *Ticket, o Outcome, now time.Time) {
	resetAt := now.Add(o.resetAfter)
	latest := t.bucket == b && t.version == b.version
	switch {
	case o.limit == 0:
		if o.Scope == "" { // unanswered, perhaps, but it may have been counted
			b.remaining = max(0, b.remaining-1)
		}
		return
	case latest || b.limit == 0 || o.window > b.window+sameWindow:
		b.limit, b.remaining, b.resetAt, b.window = o.limit, o.remaining, resetAt, o.window
	case o.window == 0:
		b.remaining, b.resetAt = min(b.remaining, o.remaining), later(b.resetAt, resetAt)
	case o.window < b.window-sameWindow || b.resetAt.IsZero():
		return
	default:
		b.remaining = min(b.remaining, o.remaining)
	}
	b.version++
}

// opensAt is the earliest time at which a request could go, if that is known.
func (b *bucket) opensAt(now time.Time) time.Time {
	if !b.resetAt.IsZero() && !now.Before(b.resetAt) {
		b.remaining, b.resetAt = b.limit, time.Time{}
		b.version++
	}
	if b.remaining == 0 {
		return later(b.pausedUntil, b.resetAt)
	}
	return b.pausedUntil
}

func (b *bucket) idle(now time.Time) bool {
	return b.inFlight == 0 && b.line.empty() && !now.Before(later(b.resetAt, b.pausedUntil))
}

// serveBucket lets through as many waiting requests as the allowance covers.
func (l *Limiter) serveBucket(b *bucket) {
	now := time.Now()
	opens := b.opensAt(now)
	unlimited := b.limit == 0 && l.routes[b.key.name].unlimited
	for !b.line.empty() && !now.Before(opens) && (unlimited || b.inFlight < max(b.remaining, 1)) {
		t := b.line.next(true)
		t.bucket, t.version = b, b.version
		b.inFlight++
		if t.request.Interaction {
			close(t.ready)
			continue
		}
		l.global.line.join(t)
		l.serveGlobal()
	}
	if !now.Before(opens) {
		opens = b.resetAt
	}
	if !b.line.empty() && !opens.IsZero() {
		l.wakeAt(&b.line, opens, func() { l.serveBucket(b) })
	}
}
