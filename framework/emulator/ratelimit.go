package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// RateLimit allows Limit requests in each Per of real time, counted from the first.
type RateLimit struct {
	// Routes share one bucket for each channel, guild or interaction token. With none this is the global limit,
	// from which the routes that answer interactions are exempt.
	Routes []string
	Limit  int
	Per    time.Duration
}

// TypicalRateLimits is 50 requests a second in all, 5 messages in 5 s per channel, and 10 role changes
// in 10 s per guild. Discord documents only the first; the others are commonly reported.
func TypicalRateLimits() []RateLimit {
	return []RateLimit{
		{Limit: 50, Per: time.Second},
		{Routes: []string{RouteCreateMessage}, Limit: 5, Per: 5 * time.Second},
		{Routes: []string{RouteAddMemberRole, RouteRemoveMemberRole}, Limit: 10, Per: 10 * time.Second},
	}
}

// SetRateLimits replaces the limits in force, of which there are none at first.
// It panics if one names a route that does not exist.
func (d *Discord) SetRateLimits(limits ...RateLimit) {
	for _, limit := range limits {
		for _, route := range limit.Routes {
			mustBeRoute(route)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.limiter = limiter{limits: slices.Clone(limits), buckets: map[bucket]*window{}}
}

type limiter struct {
	limits  []RateLimit
	buckets map[bucket]*window
	pruneAt int
}

type bucket struct {
	limit    int // its index
	resource string
}

// window counts uses in a fixed span that starts with the first.
type window struct {
	used int
	ends time.Time
}

func (w *window) take(now time.Time, n, limit int, span time.Duration) bool {
	if !now.Before(w.ends) {
		*w = window{ends: now.Add(span)}
	}
	if w.used+n > limit {
		return false
	}
	w.used += n
	return true
}

func windowOf[K comparable](windows map[K]*window, key K) *window {
	if windows[key] == nil {
		windows[key] = new(window)
	}
	return windows[key]
}

// admit charges a request to its buckets and sets the headers. It returns the 429 if one is due.
func (l *limiter) admit(c *call) (refusal reply, ok bool) {
	now := time.Now()
	if len(l.buckets) > l.pruneAt {
		maps.DeleteFunc(l.buckets, func(_ bucket, w *window) bool { return now.After(w.ends) })
		l.pruneAt = 2*len(l.buckets) + 1000
	}
	token := c.request.PathValue("token")
	for i, limit := range l.limits {
		if len(limit.Routes) > 0 || token != "" {
			continue
		}
		if w := windowOf(l.buckets, bucket{limit: i}); !w.take(now, 1, limit.Limit, limit.Per) {
			return tooManyRequests(c.header, w.ends.Sub(now), true), false
		}
	}
	i := slices.IndexFunc(l.limits, func(limit RateLimit) bool { return slices.Contains(limit.Routes, c.log.Route) })
	if i < 0 {
		return reply{}, true
	}
	limit := l.limits[i]
	w := windowOf(l.buckets, bucket{i, cmp.Or(token, c.request.PathValue("channel"), c.request.PathValue("guild"))})
	ok = w.take(now, 1, limit.Limit, limit.Per)
	c.header.Set("X-RateLimit-Bucket", fmt.Sprintf("%032x", i+1))
	c.header.Set("X-RateLimit-Limit", strconv.Itoa(limit.Limit))
	c.header.Set("X-RateLimit-Remaining", strconv.Itoa(limit.Limit-w.used))
	c.header.Set("X-RateLimit-Reset", fmt.Sprintf("%.3f", float64(w.ends.UnixMilli()+1)/1000))
	c.header.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", seconds(w.ends.Sub(now))))
	if !ok {
		return tooManyRequests(c.header, w.ends.Sub(now), false), false
	}
	return reply{}, true
}

// seconds rounds up to the millisecond, so that a client that waits as told is never early.
func seconds(wait time.Duration) float64 { return math.Ceil(float64(wait)/1e6) / 1000 }

func tooManyRequests(header http.Header, wait time.Duration, global bool) reply {
	header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	header.Set("X-RateLimit-Scope", "user")
	if global {
		header.Set("X-RateLimit-Scope", "global")
		header.Set("X-RateLimit-Global", "true")
	}
	return reply{http.StatusTooManyRequests, object{"code": 0, "message": "You are being rate limited.", "retry_after": seconds(wait), "global": global}}
}
