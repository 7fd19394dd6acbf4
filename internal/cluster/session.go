package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// heartbeat renews the lease, and retries locks whose release was not announced because their holder died.
	heartbeat = 250 * time.Millisecond
	// maxClaims stays inside PostgreSQL's lock table, which by default has room for 6,400.
	maxClaims = 5000
	// ghostTries outlasts a session of our own that the server has not yet found dead, but not takeoverDelay.
	ghostTries = 8
)

// claim is one goroutine's interest in an advisory lock.
type claim struct {
	key  int64
	wait bool
	// lost is called if the connection fails while the lock is held. Without it, the lock is taken again.
	lost func()
	// kept puts off lost, if no rival was waiting, until another process turns out to hold the lock.
	kept atomic.Bool

	// These belong to the session's goroutine.
	state  claimState
	answer chan<- error
	alone  bool // no rival was waiting at the last heartbeat
	misses int  // failed tries since it was orphaned
}

type claimState int

const (
	idle     claimState = iota // PostgreSQL knows nothing of it
	waiting                    // in the line
	held                       // locked
	orphaned                   // its owner has it, but the connection that locked it is gone
)

type request struct {
	kind   requestKind
	key    int64
	claim  *claim // nil for a retry
	answer chan<- error
}

type requestKind int

const (
	acquire requestKind = iota
	release
	retry
)

// session holds any number of advisory locks on one connection. Requests that arrive together share a round trip.
type session struct {
	log     *slog.Logger
	open    context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	inbox []request
	wake  chan struct{}

	// These belong to the session's goroutine.
	conn     lockConn
	claims   map[int64]*claim // all that are not idle
	failures outage
}

func newSession(p *peers, log *slog.Logger) *session {
	s := &session{log: log, wake: make(chan struct{}, 1), conn: lockConn{peers: p}, claims: map[int64]*claim{}}
	s.open, s.cancel = context.WithCancel(context.Background())
	s.running.Go(s.run)
	return s
}

func (s *session) close() {
	s.cancel()
	s.running.Wait()
}

func (s *session) post(r request) {
	s.mu.Lock()
	s.inbox = append(s.inbox, r)
	s.mu.Unlock()
	wait.Wake(s.wake)
}

// acquire takes the lock, or confirms that it is still held. Whatever it returns, release must follow.
func (s *session) acquire(ctx context.Context, c *claim) error {
	answer := make(chan error, 1)
	s.post(request{kind: acquire, key: c.key, claim: c, answer: answer})
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.open.Done():
		return ErrClosed
	}
}

func (s *session) release(c *claim) <-chan error {
	answer := make(chan error, 1)
	s.post(request{kind: release, key: c.key, claim: c, answer: answer})
	return answer
}

// await waits for a release, so that the lock is free elsewhere by the time unlock returns, but not for a frozen server.
func (s *session) await(released <-chan error) {
	select {
	case <-released: //nolint:errcheck // a release that failed closed the connection, which frees the lock too
	case <-s.open.Done():
	case <-time.After(time.Second):
	}
}

func (s *session) run() {
	defer s.conn.close()
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-s.open.Done():
			return
		case <-s.wake:
			if steps := s.plan(); len(steps) > 0 {
				s.perform(steps)
			}
		case <-ticker.C:
			if steps := s.planRetries(); len(steps) > 0 || s.conn.connected() {
				s.perform(steps)
			}
		}
	}
}

// step is a call of the SQL function cluster_lock_step.
type step struct {
	name  string
	claim *claim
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
			wait.Wake(s.wake)
		} else if next := s.stepFor(r, len(s.claims)+len(steps)); next.name != "" {
			planned[r.key] = true
			steps = append(steps, next)
		}
	}
	s.inbox = later
	return steps
}

// stepFor answers a request itself if it needs no step.
func (s *session) stepFor(r request, claims int) step {
	if r.kind == retry {
		return retryStep(s.claims[r.key])
	}
	c := r.claim
	c.answer = r.answer
	switch {
	case r.kind == release && c.state == held:
		return step{"release", c}
	case r.kind == release && c.state == waiting:
		return step{"withdraw", c}
	case r.kind == release:
		s.settle(c, idle, nil)
	case c.state == held:
		return step{"check", c}
	case claims >= maxClaims:
		s.settle(c, idle, fmt.Errorf("%w: this process already holds or awaits %d locks", database.ErrUnavailable, maxClaims))
	case c.wait:
		return step{"ask", c}
	default:
		return step{"try", c}
	}
	return step{}
}

func retryStep(c *claim) step {
	switch {
	case c != nil && c.state == waiting:
		return step{"retry", c}
	case c != nil && c.state == orphaned:
		return step{"try", c}
	}
	return step{}
}

func (s *session) planRetries() (steps []step) {
	for _, c := range s.claims {
		if next := retryStep(c); next.name != "" {
			steps = append(steps, next)
		} else if c.kept.Load() {
			steps = append(steps, step{"rivals", c})
		}
	}
	return steps
}

func (s *session) perform(steps []step) {
	holds, err := s.conn.exchange(s.open, steps)
	if err != nil {
		s.fail(steps, err)
		return
	}
	s.failures.ongoing = false
	for i, step := range steps {
		switch c := step.claim; {
		case step.name == "rivals":
			c.alone = !holds[i]
		case holds[i]:
			s.settle(c, held, nil)
		case step.leaves():
			s.settle(c, idle, nil)
		case c.state == orphaned: // another took it meanwhile
			if c.misses++; c.lost != nil && c.misses >= ghostTries {
				c.lost()
			}
		case c.wait:
			c.state, s.claims[c.key] = waiting, c
		default:
			s.settle(c, idle, errTaken)
		}
	}
}

func (s step) leaves() bool { return s.name == "release" || s.name == "withdraw" }

// fail gives up the connection, and with it every lock.
func (s *session) fail(steps []step, cause error) {
	err := ErrClosed
	if s.open.Err() == nil {
		s.failures.note(s.log, "lost the PostgreSQL connection that holds locks", cause)
		err = fmt.Errorf("%w: %w", database.ErrUnavailable, cause)
	}
	for _, step := range steps {
		if step.leaves() || step.claim.state == idle {
			s.settle(step.claim, idle, err)
		}
	}
	for _, c := range s.claims {
		switch {
		case c.state == waiting:
			s.settle(c, idle, err)
		case c.lost != nil && !c.alone:
			c.lost()
			s.settle(c, idle, err)
		case c.state != orphaned:
			c.state, c.misses = orphaned, 0
		}
	}
	s.conn.close()
}

// settle records a claim's state and answers whoever is waiting to hear of it.
func (s *session) settle(c *claim, state claimState, err error) {
	c.state = state
	if state != idle {
		s.claims[c.key] = c
	} else if s.claims[c.key] == c {
		delete(s.claims, c.key)
	}
	if c.answer != nil {
		c.answer <- err
		c.answer = nil
	}
}
