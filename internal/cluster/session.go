package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// linger is how long the connection for locks outlasts its last use.
const linger = 30 * time.Second

type request struct {
	kind      requestKind
	key       int64
	claim     *claim // nil for a retry
	outlasted string // the term of a predecessor whose lease is over
	answer    chan<- answer
}

type requestKind int

const (
	acquire requestKind = iota
	release
	retry
)

// session holds any number of advisory locks on one connection. Requests that arrive together share a round trip.
type session struct {
	log *slog.Logger
	// listens keeps the connection open for notifications, and retryEvery is the beat while there are claims.
	listens    bool
	retryEvery time.Duration

	open    context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	inbox []request
	wake  context.CancelFunc

	// These belong to the session's goroutine.
	conn                        lockConn
	claims                      map[int64]*claim // all that are not idle
	nextBeat, lastUse, lastLook time.Time
	pauses                      wait.Backoff
	failures                    wait.Outage
}

func newSession(conn lockConn, retryEvery time.Duration, log *slog.Logger) *session {
	s := &session{
		log: log, listens: conn.notified != nil, retryEvery: retryEvery, wake: func() {},
		conn: conn, claims: map[int64]*claim{}, pauses: wait.Backoff{First: 50 * time.Millisecond, Longest: retryEvery},
	}
	s.open, s.cancel = context.WithCancel(context.Background())
	return s
}

func (s *session) close() {
	s.cancel()
	s.running.Wait()
}

func (s *session) post(r request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inbox = append(s.inbox, r)
	s.wake()
}

// acquire takes the lock, or confirms that it is still held. It returns the term in the lock's record if that
// is another's. Whatever it returns, release must follow.
func (s *session) acquire(ctx context.Context, c *claim, outlasted string) (predecessor string, err error) {
	answers := make(chan answer, 1)
	s.post(request{kind: acquire, key: c.key, claim: c, outlasted: outlasted, answer: answers})
	select {
	case a := <-answers:
		return a.predecessor, a.err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-s.open.Done():
		return "", ErrClosed
	}
}

func (s *session) release(c *claim) <-chan answer {
	answers := make(chan answer, 1)
	s.post(request{kind: release, key: c.key, claim: c, answer: answers})
	return answers
}

// await waits for a release, so that the lock is free elsewhere by the time unlock returns, but not for a frozen server.
func (s *session) await(released <-chan answer) {
	select {
	case <-released: // a release that failed closed the connection, which frees the lock too
	case <-s.open.Done():
	case <-time.After(time.Second):
	}
}

func (s *session) run() {
	defer s.leave()
	for s.open.Err() == nil {
		if !time.Now().Before(s.nextBeat) {
			s.beat()
		}
		if steps := s.plan(); len(steps) > 0 {
			s.lastUse = time.Now()
			s.perform(steps)
		}
		s.rest()
	}
}

func (s *session) beat() {
	if len(s.claims) == 0 && !s.listens && time.Since(s.lastUse) > linger {
		s.conn.close()
	}
	s.nextBeat = time.Now().Add(heartbeat)
	if len(s.claims) > 0 {
		s.nextBeat = time.Now().Add(s.retryEvery)
	}
	if len(s.claims) > 0 || s.listens || s.conn.connected() {
		s.perform(s.planRetries())
	} else {
		s.nextBeat = time.Now().Add(time.Hour) // or the next request
	}
}

// rest waits for a request or the next beat. It watches the connection, so that holders hear of its end at once.
func (s *session) rest() {
	ctx, cancel := context.WithDeadline(s.open, s.nextBeat)
	defer cancel()
	s.mu.Lock()
	s.wake = cancel
	busy := len(s.inbox) > 0
	s.mu.Unlock()
	if busy {
		return
	}
	if err := s.conn.listen(ctx); err != nil {
		s.fail(nil, err)
	}
}

func (s *session) perform(steps []step) {
	if soon := time.Now().Add(s.retryEvery); len(steps) > 0 && soon.Before(s.nextBeat) {
		s.nextBeat = soon
	}
	var outcomes []outcome
	var err error
	if !s.conn.connected() {
		err = s.conn.connect(s.open)
	}
	if err == nil {
		outcomes, err = s.conn.exchange(steps)
	}
	if err != nil {
		s.fail(steps, err)
		return
	}
	s.failures.End()
	s.pauses.Reset()
	for i, step := range steps {
		s.apply(step, outcomes[i])
	}
}

// fail gives up the connection, and with it every lock. Holders keep their records until they release them.
func (s *session) fail(steps []step, cause error) {
	err := ErrClosed
	if s.open.Err() == nil {
		err = fmt.Errorf("%w: %w", database.ErrUnavailable, cause)
	}
	for _, step := range steps {
		if step.leaves() || step.claim.state == idle {
			s.settle(step.claim, idle, answer{err: err})
		}
	}
	for _, c := range s.claims {
		switch c.state {
		case held:
			if !c.alone {
				c.lose()
			}
			c.state = orphaned
		case waiting, succeeding:
			s.settle(c, idle, answer{err: err})
		}
	}
	s.failures.Note(s.open, s.log, "lost the PostgreSQL connection that coordinates the replicas", cause)
	s.conn.close()
	s.nextBeat = time.Now().Add(s.pauses.Next())
}

// leave releases what is still held, so that no one has to wait out its lease.
func (s *session) leave() {
	var steps []step
	for _, c := range s.claims {
		c.lose()
		steps = append(steps, s.leavingStep(c))
	}
	if s.conn.connected() && len(steps) > 0 {
		s.perform(steps)
	}
	s.conn.close()
}
