package ratelimit

import (
	"context"
	"time"
)

const (
	// refusalsAllowed is how many refusals in a row a target may draw at full speed.
	refusalsAllowed = 5
	// probeEvery is the pace after that, and so the longest that a mended permission goes unnoticed.
	probeEvery    = time.Second
	refusalMemory = time.Minute
)

// refusal is a run of refusals of one target.
type refusal struct {
	count int
	last  time.Time
	probe *probe
}

func (r *refusal) repeated() bool { return r != nil && r.count >= refusalsAllowed }

// probe is the one request that tries a refused target on behalf of all who wait.
type probe struct {
	sent    bool
	done    chan struct{}
	refusal error
}

// passRefusals holds t back while its target keeps being refused. Nobody is
// given an answer older than their own request: they wait for the next probe.
func (l *Limiter) passRefusals(ctx context.Context, t *Ticket) error {
	for {
		r := l.refusals[t.request.Target]
		if !r.repeated() {
			return nil
		}
		if r.probe == nil {
			t.probe = &probe{done: make(chan struct{})}
			r.probe = t.probe
			due := make(chan struct{})
			timer := time.AfterFunc(time.Until(r.last.Add(probeEvery)), func() { close(due) })
			err := l.await(ctx, due)
			timer.Stop()
			return err
		}
		p, speaksForUs := r.probe, !r.probe.sent
		if err := l.await(ctx, p.done); err != nil {
			return err
		}
		if speaksForUs && p.refusal != nil {
			return p.refusal
		}
	}
}

func (l *Limiter) noteRefusal(t *Ticket, o Outcome, now time.Time) {
	l.endProbe(t, o.Refusal)
	target := t.request.Target
	switch {
	case o.Refusal != nil:
		r := l.refusals[target]
		if r == nil {
			r = &refusal{}
			l.refusals[target] = r
		}
		r.count++
		r.last = now
	case o.succeeded():
		delete(l.refusals, target)
	}
}

func (l *Limiter) endProbe(t *Ticket, refusal error) {
	if t.probe == nil {
		return
	}
	if r := l.refusals[t.request.Target]; r != nil && r.probe == t.probe {
		r.probe = nil
	}
	t.probe.refusal = refusal
	close(t.probe.done)
}
