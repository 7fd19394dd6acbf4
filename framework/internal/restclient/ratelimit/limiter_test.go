package ratelimit_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
)

var (
	ok           = ratelimit.Read(http.StatusOK, nil, nil)
	errForbidden = errors.New("forbidden")
)

func forbidden() ratelimit.Outcome {
	o := ratelimit.Read(http.StatusForbidden, nil, nil)
	o.Refusal = errForbidden
	return o
}

func throttled(scope, body string) ratelimit.Outcome {
	return ratelimit.Read(http.StatusTooManyRequests, http.Header{"X-Ratelimit-Scope": {scope}, "Retry-After": {"3"}}, []byte(body))
}

func TestBacklogDrawsNo429AndWastesNothing(t *testing.T) {
	const windows = 20
	for _, limit := range []int{1, 5, 10} {
		for _, period := range []time.Duration{250 * time.Millisecond, 900 * time.Millisecond, 5 * time.Second} {
			for _, latency := range []time.Duration{0, 40 * time.Millisecond, 400 * time.Millisecond} {
				synctest.Test(t, func(t *testing.T) {
					d := newDiscord(limit, period, latency)
					took := d.flood(t, limit*windows, oneChannel)
					// A window opens when its first request arrives, and we hear of it a trip later.
					allowed := (windows-1)*(period+2*latency+2*time.Millisecond) + 4*latency
					if d.throttled > 0 || took > allowed {
						t.Errorf("%d per %v, latency %v: %d 429s in %v, want none in %v", limit, period, latency, d.throttled, took, allowed)
					}
				})
			}
		}
	}
}

func TestTrickleAcrossResetsDrawsNo429(t *testing.T) {
	for gap := 20 * time.Millisecond; gap < 400*time.Millisecond; gap += 17 * time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			d := newDiscord(5, time.Second, 300*time.Millisecond)
			d.flood(t, 200, func(i int) ratelimit.Request {
				time.Sleep(time.Duration(i) * gap)
				return post(1)
			})
			if d.throttled > 0 {
				t.Errorf("one request each %v drew %d 429s", gap, d.throttled)
			}
		})
	}
}

func TestRequestsRunTogetherWithinTheAllowance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(30, time.Minute, time.Second)
		if took := d.flood(t, 30, oneChannel); took > 4*time.Second {
			t.Errorf("took %v, want two round trips", took)
		}
	})
}

func TestRoutesShareABucketButResourcesDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(5, 5*time.Second, 0)
		request := func(channel, route int) ratelimit.Request {
			r := post(channel)
			r.Route += strconv.Itoa(route)
			return r
		}
		// Only its first answer tells which bucket a route is in.
		d.flood(t, 2, func(i int) ratelimit.Request { return request(9, i) })
		took := d.flood(t, 40, func(i int) ratelimit.Request { return request(i%2, i/2%2) })
		wantAbout(t, "twenty requests on each of two channels", took, 15*time.Second)
		if d.throttled > 0 {
			t.Errorf("drew %d 429s", d.throttled)
		}
	})
}

func TestFirstComeFirstServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(1, time.Second, 100*time.Millisecond)
		d.flood(t, 30, func(i int) ratelimit.Request {
			time.Sleep(time.Duration(i) * time.Microsecond)
			r := post(1)
			r.Target = fmt.Sprintf("%02d", i)
			return r
		})
		for i, a := range d.arrivals {
			if a.Target != fmt.Sprintf("%02d", i) {
				t.Fatalf("request %s arrived in place %d", a.Target, i)
			}
		}
	})
}

func TestRetryKeepsItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, first := ratelimit.New(), post(1)
		ticket, _ := l.Acquire(t.Context(), &first)
		var overtaken atomic.Bool
		go func() {
			once(t, l, post(1), ok)
			overtaken.Store(true)
		}()
		synctest.Wait()
		ticket.Done(throttled("user", `{"retry_after":1}`))
		ticket, _ = l.Acquire(t.Context(), &first)
		synctest.Wait()
		if overtaken.Load() {
			t.Error("a later request went first")
		}
		ticket.Done(ok)
		synctest.Wait()
	})
}

func TestGlobalLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(5, time.Second, 50*time.Millisecond)
		if took := d.flood(t, 500, post); took > 10*time.Second {
			t.Errorf("500 requests took %v", took)
		}
		for i, a := range d.arrivals[50:] {
			if gap := a.at - d.arrivals[i].at; gap < time.Second {
				t.Fatalf("51 requests arrived within %v", gap)
			}
		}
		took := d.flood(t, 500, func(i int) ratelimit.Request {
			r := post(i)
			r.Interaction = true
			return r
		})
		if took > 100*time.Millisecond {
			t.Errorf("interactions were held for %v", took)
		}
	})
}

func TestWhoWaitsAfterA429(t *testing.T) {
	const fraction = 2500 * time.Millisecond
	for name, c := range map[string]struct {
		outcome     ratelimit.Outcome
		same, other time.Duration
	}{
		"user":   {throttled("user", `{"retry_after":2.5}`), fraction, 0},
		"shared": {throttled("shared", `{"retry_after":2.5}`), fraction, 0},
		"global": {throttled("", `{"retry_after":2.5,"global":true}`), fraction, fraction},
	} {
		for channel, want := range []time.Duration{c.same, c.other} {
			synctest.Test(t, func(t *testing.T) {
				l := ratelimit.New()
				once(t, l, post(0), c.outcome)
				wantAbout(t, name+": an interaction", once(t, l, ratelimit.Request{Route: "follow-up", Interaction: true}, ok), 0)
				wantAbout(t, name, once(t, l, post(channel), ok), want)
			})
		}
	}
}

func TestBulkBacklogDelaysNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(0, 0, 0)
		var group sync.WaitGroup
		group.Go(func() {
			d.flood(t, 400, func(i int) ratelimit.Request {
				r := post(i)
				r.Bulk = true
				return r
			})
		})
		for range 20 {
			time.Sleep(300 * time.Millisecond)
			wantAbout(t, "an ordinary request", once(t, d.limiter, post(-1), ok), 0)
		}
		group.Wait()
	})
}

func TestBulkYieldsButIsNotStarved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(1, time.Second, 0)
		d.send(t, post(1))
		d.flood(t, 100, func(i int) ratelimit.Request {
			r := post(1)
			r.Bulk = i < 50
			return r
		})
		bulk := slices.DeleteFunc(d.arrivals[1:51], func(a arrival) bool { return !a.Bulk })
		if len(bulk) != 10 {
			t.Errorf("%d of the first 50 were bulk, want 10", len(bulk))
		}
	})
}

func TestRefusedTargetIsNotHammered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := ratelimit.New()
		var sent atomic.Int32
		var group sync.WaitGroup
		for range 200 {
			group.Go(func() {
				ticket, err := l.Acquire(t.Context(), new(post(1)))
				if err == nil {
					sent.Add(1)
					time.Sleep(time.Millisecond)
					ticket.Done(forbidden())
				} else if !errors.Is(err, errForbidden) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if sent.Load() != 6 {
			t.Errorf("%d of 200 requests were sent, want five and one probe", sent.Load())
		}

		other := post(1)
		other.Target = "another role"
		wantAbout(t, "another target", once(t, l, other, ok), 0)
		wantAbout(t, "the first request after the mend", once(t, l, post(1), ok), time.Second)
		wantAbout(t, "the second", once(t, l, post(1), ok), 0)
	})
}

func TestStaysClearOfTheBan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := ratelimit.New(), time.Now()
		var sent []time.Time
		for i := 0; time.Since(start) < 25*time.Minute; i++ {
			once(t, l, post(i), forbidden())
			sent = append(sent, time.Now())
			if i >= 9000 && time.Since(sent[i-9000]) <= 10*time.Minute {
				t.Fatal("9,000 invalid requests in ten minutes")
			}
		}
		time.Sleep(12 * time.Minute)
		for i := range 50 {
			wantAbout(t, "a request after the storm", once(t, l, post(i), ok), 0)
		}
	})
}

func TestMemoryIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDiscord(5, 2*time.Second, 0)
		for i := range 10_000 {
			r := post(i)
			r.Interaction = true
			d.send(t, r)
			time.Sleep(100 * time.Millisecond)
		}
		if n := d.limiter.Remembered(); n > 150 {
			t.Errorf("remembers %d of 10,000 tokens", n)
		}
	})
}

func TestWaitsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := ratelimit.New(), time.Now()
		once(t, l, post(1), ratelimit.Read(http.StatusOK, limitHeaders(1, 0, start.Add(time.Hour)), nil))
		acquire := func(ctx context.Context, want error, after time.Duration) {
			t.Helper()
			if _, err := l.Acquire(ctx, new(post(1))); !errors.Is(err, want) || time.Since(start) != after {
				t.Errorf("got %v after %v, want %v after %v", err, time.Since(start), want, after)
			}
		}
		short, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		acquire(short, context.DeadlineExceeded, 0)

		abandoned, abandon := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, abandon)
		acquire(abandoned, context.Canceled, time.Second)

		time.AfterFunc(time.Second, l.Close)
		acquire(t.Context(), ratelimit.ErrClosed, 2*time.Second)
		acquire(t.Context(), ratelimit.ErrClosed, 2*time.Second)
	})
}

func TestUnusedTicketsCostNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := ratelimit.New(), time.Now()
		once(t, l, post(1), ratelimit.Read(http.StatusOK, limitHeaders(2, 1, start.Add(time.Hour)), nil))
		for range 100 {
			ticket, err := l.Acquire(t.Context(), new(post(1)))
			if err != nil {
				t.Fatal(err)
			}
			ticket.Cancel()
		}
		wantAbout(t, "100 cancelled requests", time.Since(start), 0)
	})
}

func TestABucketThatRefillsGraduallyDrawsNo429(t *testing.T) {
	for _, latency := range []time.Duration{0, 50 * time.Millisecond, 700 * time.Millisecond} {
		for _, gap := range []time.Duration{0, 300 * time.Millisecond, 990 * time.Millisecond} {
			synctest.Test(t, func(t *testing.T) {
				d := newDiscord(5, 5*time.Second, latency)
				d.gradual = true
				took := d.flood(t, 100, func(i int) ratelimit.Request {
					time.Sleep(time.Duration(i) * gap)
					return post(1)
				})
				if ideal := 100 * time.Second; d.throttled > 0 || took > ideal*5/4 {
					t.Errorf("latency %v, gap %v: %d 429s in %v", latency, gap, d.throttled, took)
				}
			})
		}
	}
}
