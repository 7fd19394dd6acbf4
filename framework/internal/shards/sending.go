package shards

import (
	"context"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"golang.org/x/sync/semaphore"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Discord allows a connection 120 frames a minute, of which some are kept for heartbeats and the
// handshake, and five changes of presence in twenty seconds. The extra second is for uneven transit.
const (
	commandsPerWindow  = 110
	commandWindow      = 61 * time.Second
	presencesPerWindow = 5
	presenceWindow     = 21 * time.Second
)

// A quota lets so many callers through in any window of time, in the order in which they come.
type quota struct {
	places *semaphore.Weighted
	window time.Duration
}

func newQuota(places int64, window time.Duration) quota {
	return quota{semaphore.NewWeighted(places), window}
}

func (q quota) spend(ctx context.Context) error {
	err := q.places.Acquire(ctx, 1)
	if err == nil {
		time.AfterFunc(q.window, func() { q.places.Release(1) })
	}
	return err
}

func (c *connection) send(ctx context.Context, op gateway.Opcode, data gateway.MessageData) error {
	if err := c.commands.spend(ctx); err != nil {
		return fmt.Errorf("waiting for room under the gateway's send limit: %w", err)
	}
	return c.write(op, data)
}

func (c *connection) presenceChanged() { wait.Wake(c.newPresence) }

// keepPresence tells Discord of the latest presence whenever it differs from what was last sent.
// A resumed connection is always told, because a frame may have been lost with the last.
func (c *connection) keepPresence(shown *gateway.MessageDataPresenceUpdate) {
	for c.open.Err() == nil {
		if c.cfg.Speaker.currentPresence() != shown && c.presences.spend(c.open) == nil {
			shown = c.cfg.Speaker.currentPresence()
			_ = c.send(c.open, gateway.OpcodePresenceUpdate, shown)
		}
		select {
		case <-c.newPresence:
		case <-c.open.Done():
		}
	}
}
