package shards

import (
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
)

// An ID names one of Count shards.
type ID struct{ Number, Count int }

// Holds reports whether the guild's events come to this shard. Those of no guild (zero) come to the first.
func (id ID) Holds(guild snowflake.ID) bool {
	return uint64(guild)>>22%uint64(id.Count) == uint64(id.Number)
}

// A Receiver hears all that happens on the shards. Each shard calls it in order, from its read loop,
// so it must not block, and different shards call it concurrently.
type Receiver interface {
	// Dispatch takes an event, READY and RESUMED included. data is valid only until it returns, and may not be JSON.
	Dispatch(shard ID, event gateway.EventType, data []byte)
	// ShardChanged says what a shard's events are worth from now on.
	ShardChanged(shard ID, status Status)
}

// A Status is a turn in the life of a shard.
type Status int

const (
	// NewSession comes before Live and READY. Events may have been missed, and every guild will be sent again.
	NewSession Status = iota
	// Live comes before READY or RESUMED: the shard is connected and has caught up.
	Live
	// Down means that the connection is lost. If the session resumes, the missed events come before Live.
	Down
	// Released means that this process no longer holds the shard.
	Released
	// Resuming comes before the first of the missed events, when Discord has accepted a resume. The shard is still down.
	Resuming
)
