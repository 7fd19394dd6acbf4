package shards

import (
	"context"
	"errors"
	"log/slog"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// resumeAttempts is how often a gateway may accept a connection and then fail
// to resume, before the session is given up.
const resumeAttempts = 3

// A shard is one of the bot's shards, for as long as this process holds it.
type shard struct {
	*Manager
	id, count int
	log       *slog.Logger
	offline   *hold

	url     string // where the session was started
	session session
}

// A session is what it takes to resume. Without an ID there is none.
type session struct {
	ID        string `json:"session_id"`
	ResumeURL string `json:"resume_gateway_url"`
	sequence  int
	failures  int
}

// run connects again and again, until ctx ends or Discord refuses for good.
func (s *shard) run(ctx context.Context) error {
	failures := 0
	for wait.For(ctx, backoff(failures)) == nil {
		c := &connection{shard: s}
		err := c.run(ctx)
		s.offline.set(true)
		if ctx.Err() != nil {
			break
		}
		if _, fatal := errors.AsType[*FatalError](err); fatal {
			return err
		}
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			if fatal := fatalClose(closed.Code); fatal != nil {
				return fatal
			}
			if closed.Code == gateway.CloseEventCodeInvalidSeq.Code || closed.Code == gateway.CloseEventCodeSessionTimed.Code {
				s.session = session{}
			}
		}

		if c.established {
			failures, s.session.failures = 0, 0
		} else {
			failures++
			if c.socket != nil {
				s.session.failures++
			}
		}
		if s.session.failures >= resumeAttempts {
			s.session = session{}
		}
		level := slog.LevelWarn
		if errors.Is(err, errReconnect) {
			level = slog.LevelInfo // routine: Discord moves sessions every few hours
		}
		s.log.Log(ctx, level, "Not connected to the gateway; reconnecting", "resume", s.session.ID != "", "error", err)
	}
	return ctx.Err()
}
