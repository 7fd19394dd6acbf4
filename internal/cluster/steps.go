package cluster

import (
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	// maxClaims stays inside PostgreSQL's lock table, which by default has room for 6,400.
	maxClaims = 5000
	// lookForRivals is how often a keeper checks on its rivals. They announce themselves, but not their deaths.
	lookForRivals = 30 * time.Second
)

func (c *claim) step(name string) step {
	return step{Name: name, Key: c.key, Record: c.record, claim: c}
}

// plan takes one request per key from the inbox, since what the next must do depends on how that one ends.
func (s *session) plan() (steps []step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	planned := map[int64]bool{}
	var later []request
	for _, r := range s.inbox {
		if planned[r.key] {
			later = append(later, r)
		} else if next := s.stepFor(r, len(s.claims)+len(steps)); next.Name != "" {
			planned[r.key] = true
			steps = append(steps, next)
		}
	}
	s.inbox = later
	return steps
}

// stepFor answers a request itself if it needs no step.
func (s *session) stepFor(r request, claims int) (next step) {
	if r.kind == retry {
		return retryStep(s.claims[r.key], true)
	}
	c := r.claim
	c.answer = r.answer
	switch {
	case r.kind == release && c.state == idle:
		s.settle(c, idle, answer{})
	case r.kind == release:
		return s.leavingStep(c)
	case c.state == succeeding:
		next = c.step("check")
	case claims >= maxClaims:
		s.settle(c, idle, answer{err: fmt.Errorf("%w: this process already holds or awaits %d locks", database.ErrUnavailable, maxClaims)})
	case c.wait:
		next = c.step("ask")
		next.Announce = c.keeps
	default:
		next = c.step("try")
	}
	next.Erase = r.outlasted
	return next
}

func (s *session) leavingStep(c *claim) step {
	next := c.step("release")
	switch c.state {
	case waiting:
		next.Name, next.Announce = "withdraw", c.keeps
		return next
	case orphaned:
		next.Name = "forget"
	}
	next.Erase = s.conn.peers.sender
	return next
}

func retryStep(c *claim, rivalsToo bool) (next step) {
	switch {
	case c == nil:
	case c.state == waiting:
		next = c.step("retry")
	case c.state == orphaned:
		next = c.step("try")
		next.Orphan = true
	case c.state == held && c.keeps && rivalsToo:
		next = c.step("rivals")
	}
	return next
}

func (s *session) planRetries() (steps []step) {
	look := time.Since(s.lastLook) >= lookForRivals
	if look {
		s.lastLook = time.Now()
	}
	for _, c := range s.claims {
		if next := retryStep(c, look); next.Name != "" {
			steps = append(steps, next)
		}
	}
	return steps
}

func (s *session) apply(step step, o outcome) {
	c := step.claim
	if c.state == orphaned && o.predecessor != "" { // another took it meanwhile
		c.lose()
	}
	switch {
	case step.Name == "rivals":
		c.alone = !o.holds
	case o.holds && o.predecessor != "":
		s.settle(c, succeeding, answer{predecessor: o.predecessor})
	case o.holds:
		if s.settle(c, held, answer{}); c.keeps {
			s.post(request{kind: retry, key: c.key}) // to look for rivals
		}
	case step.leaves(), o.predecessor != "":
		s.settle(c, idle, answer{})
	case c.state == orphaned, c.state == waiting:
	case c.wait:
		if c.state, s.claims[c.key] = waiting, c; c.queued != nil {
			c.queued()
		}
	default:
		s.settle(c, idle, answer{err: errTaken})
	}
}

// settle records a claim's state and answers whoever is waiting to hear of it.
func (s *session) settle(c *claim, state claimState, a answer) {
	c.state = state
	if state != idle {
		s.claims[c.key] = c
	} else if s.claims[c.key] == c {
		delete(s.claims, c.key)
	}
	if c.answer != nil {
		c.answer <- a
		c.answer = nil
	}
}
