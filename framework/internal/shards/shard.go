package shards

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// resumeAttempts is how often a gateway may accept a connection and then fail
	// to resume, before the session is given up.
	resumeAttempts = 3
	// steadyAfter is how long a connection must last for the next to be made promptly.
	steadyAfter = time.Second
)

// sessionEnders are the close codes after which Discord wants a new session.
var sessionEnders = []int{
	gateway.CloseEventCodeNotAuthenticated.Code, gateway.CloseEventCodeInvalidSeq.Code, gateway.CloseEventCodeSessionTimed.Code,
}

// A shard is one of the bot's shards, for as long as this process holds it.
type shard struct {
	*Manager
	id      ID
	log     *slog.Logger
	offline *hold

	commands, presences quota

	url     string // where the session was started
	session Session
}

// A Session is what it takes to resume. Without an ID there is none.
type Session struct {
	ID        string `json:"session_id"`
	ResumeURL string `json:"resume_gateway_url"`
	Sequence  int    `json:"-"`
	failures  int
}

// run connects again and again, until ctx ends or Discord refuses for good.
func (s *shard) run(ctx context.Context) error {
	defer s.cfg.Receiver.ShardChanged(s.id, Released)
	s.cfg.Speaker.hold(s.id, s.cfg.Intents, nil)
	defer s.cfg.Speaker.release(s.id)
	s.commands, s.presences = newQuota(commandsPerWindow, commandWindow), newQuota(presencesPerWindow, presenceWindow)
	if sessions := s.cfg.Sessions; sessions != nil {
		s.session = sessions.Take(ctx, s.id)
		defer func() {
			if s.handingOver() {
				sessions.Leave(s.id, s.session)
			}
		}()
	}
	backoff := wait.Backoff{First: 50 * time.Millisecond, Longest: time.Minute}
	for {
		c, began := &connection{shard: s}, time.Now()
		err := c.run(ctx)
		s.offline.set(true)
		if c.established {
			s.cfg.Speaker.hold(s.id, s.cfg.Intents, nil)
			s.cfg.Receiver.ShardChanged(s.id, Down)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if fatal := s.review(c, err); fatal != nil {
			return fatal
		}
		level := slog.LevelWarn
		if errors.Is(err, errReconnect) {
			level = slog.LevelInfo // routine: Discord moves sessions every few hours
		}
		s.log.Log(ctx, level, "Not connected to the gateway; reconnecting", "resume", s.session.ID != "", "error", err)
		if c.established && time.Since(began) >= steadyAfter {
			backoff.Reset()
		}
		if err := backoff.Wait(ctx); err != nil {
			return err
		}
	}
}

// review gives up the session if a connection's end rules out resuming, and returns an error if it rules out reconnecting.
func (s *shard) review(c *connection, end error) error {
	if _, fatal := errors.AsType[*FatalError](end); fatal {
		return end
	}
	if closed, ok := errors.AsType[*websocket.CloseError](end); ok {
		// A refusal to resume may be about the session alone, such as one that began under an earlier token.
		fatal := fatalClose(closed.Code)
		if fatal != nil && (c.ticket != nil || c.accepted) {
			return fatal
		}
		if fatal != nil || slices.Contains(sessionEnders, closed.Code) {
			s.session = Session{}
		}
	}
	if c.established {
		s.session.failures = 0
	} else if c.socket != nil {
		s.session.failures++
	}
	if s.session.failures >= resumeAttempts {
		s.session = Session{}
	}
	return nil
}
