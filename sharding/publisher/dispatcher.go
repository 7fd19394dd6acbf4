package publisher

import (
	"context"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	// maxSending bounds the channels that are being served at one moment; the others take turns.
	maxSending = 128
	// scanEvery paces the search for entries whose process died before announcing them.
	scanEvery = 30 * time.Second
)

// dispatcher gives, on the leading replica, each channel that has something to send a turn for each message.
// A channel with nothing to send has no goroutine, timer or query.
type dispatcher struct {
	*courier
	worker *framework.Worker[snowflake.ID]
	// suspects keeps [sender.suspects] from one turn of a channel to the next.
	suspects sync.Map
}

func newDispatcher(c *courier, background *framework.Background) *dispatcher {
	d := &dispatcher{courier: c}
	d.worker = framework.NewWorker(background, framework.Work[snowflake.ID]{
		Name: "publisher", LeaderOnly: true, Due: d.due, Run: d.takeTurn,
		AtOnce: maxSending, Every: scanEvery, FirstRest: soonestRetry, LongestRest: latestRetry,
	})
	return d
}

// announce has the leader, wherever it is, look at the channels' entries. It does not wait.
func (d *dispatcher) announce(channels ...snowflake.ID) {
	if len(channels) > 0 {
		d.worker.Wake(channels...)
	}
}

// due does not foretell retries, since a long skip in time would stop at each of a broken channel's.
func (d *dispatcher) due(ctx context.Context, now time.Time) (due []snowflake.ID, _ time.Time, err error) {
	waiting, err := waitingChannels(ctx, d.db)
	for _, channel := range waiting {
		if channel.RetryAt <= now.UnixMilli() {
			due = append(due, channel.ChannelID)
		} else {
			d.worker.WakeAt(time.UnixMilli(channel.RetryAt))
		}
	}
	return due, time.Time{}, err
}

func (d *dispatcher) takeTurn(ctx context.Context, channel snowflake.ID) error {
	s := &sender{courier: d.courier, channel: channel, announce: d.announce}
	if kept, ok := d.suspects.LoadAndDelete(channel); ok {
		s.suspects, _ = kept.(int)
	}
	more, err := s.step(ctx)
	if more && err == nil {
		if s.suspects > 0 {
			d.suspects.Store(channel, s.suspects)
		}
		d.announce(channel)
	}
	return err
}
