package ratelimit_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

// discord counts requests in fixed windows and sends exact headers. All its routes share one bucket hash.
type discord struct {
	limiter *ratelimit.Limiter
	limit   int // zero sends no headers
	period  time.Duration
	latency time.Duration // each way, at most
	start   time.Time
	// gradual refills a bucket one request at a time, so that each request puts off the reset.
	gradual bool

	mu        sync.Mutex
	random    *rand.Rand
	windows   map[string]*window
	arrivals  []arrival
	throttled int
}

type window struct {
	ends time.Time
	used int
}

type arrival struct {
	at time.Duration
	ratelimit.Request
}

func newDiscord(limit int, period, latency time.Duration) *discord {
	return &discord{
		limiter: ratelimit.New(), limit: limit, period: period, latency: latency, start: time.Now(),
		random: rand.New(rand.NewPCG(1, 2)), windows: map[string]*window{},
	}
}

func (d *discord) travel() {
	d.mu.Lock()
	delay := time.Duration(d.random.Float64() * float64(d.latency))
	d.mu.Unlock()
	time.Sleep(delay)
}

func (d *discord) answer(r ratelimit.Request) ratelimit.Outcome {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	d.arrivals = append(d.arrivals, arrival{now.Sub(d.start), r})
	if d.limit == 0 {
		return ratelimit.Read(http.StatusOK, nil, nil)
	}
	w := d.windows[r.Resource]
	if w == nil || !now.Before(w.ends) {
		w = &window{ends: now.Add(d.period)}
		if d.gradual {
			w.ends = now
		}
		d.windows[r.Resource] = w
	}
	w.used++
	if each := d.period / time.Duration(d.limit); d.gradual {
		w.ends = w.ends.Add(each)
		w.used = int((w.ends.Sub(now) + each - 1) / each)
	}
	header := limitHeaders(d.limit, max(0, d.limit-w.used), w.ends)
	if w.used > d.limit {
		d.throttled++
		return ratelimit.Read(http.StatusTooManyRequests, header, fmt.Appendf(nil, `{"retry_after":%f}`, w.ends.Sub(now).Seconds()))
	}
	return ratelimit.Read(http.StatusOK, header, nil)
}

func limitHeaders(limit, remaining int, reset time.Time) http.Header {
	header := http.Header{}
	header.Set("X-RateLimit-Bucket", "abc")
	header.Set("X-RateLimit-Limit", strconv.Itoa(limit))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(remaining))
	header.Set("X-RateLimit-Reset", fmt.Sprintf("%.3f", float64(reset.UnixMicro())/1e6))
	header.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", time.Until(reset).Seconds()))
	return header
}

func (d *discord) send(t *testing.T, r ratelimit.Request) {
	ticket, err := d.limiter.Acquire(context.Background(), &r)
	if err != nil {
		t.Error(err)
		return
	}
	d.travel()
	outcome := d.answer(r)
	d.travel()
	ticket.Done(outcome)
}

// flood sends n requests at once, and returns how long all took.
func (d *discord) flood(t *testing.T, n int, request func(i int) ratelimit.Request) time.Duration {
	start := time.Now()
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { d.send(t, request(i)) })
	}
	group.Wait()
	return time.Since(start)
}

func post(channel int) ratelimit.Request {
	resource := "channels/" + strconv.Itoa(channel)
	return ratelimit.Request{Route: "POST messages", Resource: resource, Target: resource}
}

func oneChannel(int) ratelimit.Request { return post(1) }

// once sends r, ends it with o, and returns how long it had to wait.
func once(t *testing.T, l *ratelimit.Limiter, r ratelimit.Request, o ratelimit.Outcome) time.Duration {
	t.Helper()
	start := time.Now()
	ticket, err := l.Acquire(t.Context(), &r)
	if err != nil {
		t.Fatal(err)
	}
	ticket.Done(o)
	return time.Since(start)
}

func wantAbout(t *testing.T, what string, got, want time.Duration) {
	t.Helper()
	if got < want || got > want+20*time.Millisecond {
		t.Errorf("%s took %v, want %v", what, got, want)
	}
}
