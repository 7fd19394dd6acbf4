package shards

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// A heart is what the read loop and the heartbeat share.
type heart struct {
	sequence   atomic.Int64
	unanswered atomic.Bool
}

func (h *heart) acknowledge() { h.unanswered.Store(false) }

// keepBeating ends the connection if a beat has had no answer by the time of the next.
// Discord asks for the first at a random moment, so that bots which reconnect together spread out.
func (c *connection) keepBeating(interval time.Duration) {
	for pause := rand.N(interval); wait.For(c.open, pause) == nil; pause = interval {
		if c.heart.unanswered.Swap(true) {
			c.end(errSilent)
			return
		}
		c.beat()
	}
}

func (c *connection) beat() {
	_ = c.write(gateway.OpcodeHeartbeat, gateway.MessageDataHeartbeat(c.heart.sequence.Load()))
}
