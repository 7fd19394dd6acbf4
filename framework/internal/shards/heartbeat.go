package shards

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// A heart is what the read loop and the heartbeat share.
type heart struct {
	sequence   atomic.Int64
	unanswered atomic.Bool
	sentAt     atomic.Pointer[time.Time] // of the oldest beat that has had no answer
	latency    atomic.Int64
	measured   chan struct{} // closed at the first answer
	answered   sync.Once
	hurried    sync.Once
}

func (h *heart) acknowledge() {
	h.unanswered.Store(false)
	if sentAt := h.sentAt.Swap(nil); sentAt != nil {
		h.latency.Store(int64(time.Since(*sentAt)))
		h.answered.Do(func() { close(h.measured) })
	}
}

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
	c.heart.sentAt.CompareAndSwap(nil, new(time.Now()))
	_ = c.write(gateway.OpcodeHeartbeat, gateway.MessageDataHeartbeat(c.heart.sequence.Load()))
}

// latency beats early if there has been no beat yet, as for up to forty seconds after connecting.
func (c *connection) latency(ctx context.Context) (time.Duration, error) {
	select {
	case <-c.heart.measured:
	default:
		c.heart.hurried.Do(c.beat)
	}
	select {
	case <-c.heart.measured:
		return time.Duration(c.heart.latency.Load()), nil
	case <-c.open.Done():
		return 0, context.Cause(c.open)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}
