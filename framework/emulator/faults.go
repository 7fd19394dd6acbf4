package emulator

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Fault makes REST requests go wrong. Delay and Hold come first, then Drop or Status; with neither of those
// the request goes on as usual.
type Fault struct {
	// Route picks requests by method and pattern, as in [RouteCreateMessage]. Empty matches all.
	Route string
	// PathContains narrows the match, say to one channel's ID.
	PathContains string
	// Times is how many requests are struck. Zero means all, until [Injection.Remove].
	Times int
	// Applied lets the request take effect before the fault strikes. With Drop that is a lost reply.
	Applied bool

	// Delay stalls the request.
	Delay time.Duration
	// Hold stalls the request until [Injection.Remove].
	Hold bool
	// Drop closes the connection with no answer.
	Drop bool
	// Status is answered, with Code as Discord's error code.
	Status, Code int
	// RetryAfter (default 1 s) and Global shape a Status of 429.
	RetryAfter time.Duration
	Global     bool
	// AddressBan answers as Discord does once it has banned the bot's address: 429 with code 0 and no
	// rate-limit headers, but for a Retry-After if RetryAfter is set.
	AddressBan bool
}

// Injection is a [Fault] in force.
type Injection struct {
	d       *Discord
	fault   Fault
	hits    int // guarded by the emulator's lock
	struck  signal
	removed signal
}

type signal struct {
	once sync.Once
	done chan struct{}
}

func (s *signal) raise() { s.once.Do(func() { close(s.done) }) }

// Inject puts a fault in force. Of several that match a request, the oldest strikes.
// It panics if the fault names a route that does not exist.
func (d *Discord) Inject(fault Fault) *Injection {
	if fault.Route != "" {
		mustBeRoute(fault.Route)
	}
	in := &Injection{d: d, fault: fault, struck: signal{done: make(chan struct{})}, removed: signal{done: make(chan struct{})}}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.faults = append(d.faults, in)
	return in
}

// Struck is closed when the fault first strikes: with [Fault.Applied], after the request has taken effect.
func (in *Injection) Struck() <-chan struct{} { return in.struck.done }

// Hits is how many requests the fault has matched.
func (in *Injection) Hits() int {
	in.d.mu.Lock()
	defer in.d.mu.Unlock()
	return in.hits
}

// Remove ends the fault and releases the requests that it holds.
func (in *Injection) Remove() {
	in.d.mu.Lock()
	defer in.d.mu.Unlock()
	in.retire()
	in.removed.raise()
}

func (in *Injection) retire() {
	in.d.faults = without(in.d.faults, func(other *Injection) bool { return other == in })
}

func (d *Discord) faultFor(r Request) *Injection {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, in := range d.faults {
		if f := in.fault; (f.Route == "" || f.Route == r.Route) && strings.Contains(r.Path, f.PathContains) {
			if in.hits++; in.hits == f.Times {
				in.retire()
			}
			return in
		}
	}
	return nil
}

func (f Fault) replacesReply() bool { return f.Drop || f.Status != 0 || f.AddressBan }

// run passes a request through the fault. A stalled request goes on even if its sender has gone,
// as one already on its way to Discord would.
func (in *Injection) run(c *call, apply func(*call) reply) (answer reply) {
	f := in.fault
	c.log.Injected, c.replyLost = true, f.replacesReply() || f.Hold || f.Delay > 0
	if f.Applied {
		answer = apply(c)
	}
	in.struck.raise()
	if f.Delay > 0 {
		select {
		case <-time.After(f.Delay):
		case <-in.d.running.Done():
		}
	}
	if f.Hold {
		select {
		case <-in.removed.done:
		case <-in.d.running.Done():
		}
	}
	switch {
	case f.Drop:
		return reply{}
	case f.AddressBan:
		if f.RetryAfter > 0 {
			c.header.Set("Retry-After", strconv.Itoa(int(f.RetryAfter.Seconds())))
		}
		return reply{http.StatusTooManyRequests, object{"code": 0, "message": "You are being blocked from accessing our API temporarily due to exceeding our rate limits frequently."}}
	case f.Status == http.StatusTooManyRequests:
		return tooManyRequests(c.header, cmp.Or(f.RetryAfter, time.Second), f.Global)
	case f.Status != 0:
		return reply{f.Status, object{"code": f.Code, "message": http.StatusText(f.Status)}}
	case f.Applied:
		return answer
	}
	return apply(c)
}
