// Package sharding spreads named streams of messages over Discord channels.
//
// Discord orders messages only within a channel, so a channel is treated as a
// partition: a stream always goes to the same one and is totally ordered there,
// with no order between channels. This package only decides which one; it does
// no I/O.
package sharding

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/disgoorg/snowflake/v2"
)

// ChannelShard assigns keys to channels by rendezvous hashing, so that adding or
// removing a channel moves only the keys that must move. Make one with
// [NewChannelShard]. It is immutable and safe for concurrent use.
type ChannelShard struct {
	ids      []snowflake.ID
	decimals []string // of ids, as they are hashed
}

// NewChannelShard returns a shard over the channels, in their order, without zero
// and repeated IDs. It fails if none is left.
func NewChannelShard(ids ...snowflake.ID) (*ChannelShard, error) {
	var s ChannelShard
	seen := map[snowflake.ID]bool{0: true}
	for _, id := range ids {
		if !seen[id] {
			seen[id] = true
			s.ids, s.decimals = append(s.ids, id), append(s.decimals, id.String())
		}
	}
	if len(s.ids) == 0 {
		return nil, errors.New("a channel shard needs at least one channel ID that is not zero")
	}
	return &s, nil
}

// ChannelIDs returns a copy of the channels, in the order given.
func (s *ChannelShard) ChannelIDs() []snowflake.ID { return slices.Clone(s.ids) }

// Size returns the number of channels.
func (s *ChannelShard) Size() int { return len(s.ids) }

// TotallyOrdered reports whether all keys share one channel, and so one order.
func (s *ChannelShard) TotallyOrdered() bool { return len(s.ids) == 1 }

// For returns the channel of a key: the one with the greatest weight, which is
// the first eight bytes, big-endian, of SHA-256 over the key, a zero byte and the
// channel's decimal ID. The Ruby gem discord_store places keys the same way.
// Keys of up to 200 bytes cost no allocation.
func (s *ChannelShard) For(key string) snowflake.ID {
	if s.TotallyOrdered() {
		return s.ids[0]
	}
	const usualKey, suffix = 200, len("\x0018446744073709551615")
	input := make([]byte, 0, usualKey+suffix)
	input = append(append(slices.Grow(input, len(key)+suffix), key...), 0)

	winner, heaviest := 0, uint64(0)
	for i, decimal := range s.decimals {
		sum := sha256.Sum256(append(input, decimal...))
		if weight := binary.BigEndian.Uint64(sum[:]); weight > heaviest {
			winner, heaviest = i, weight
		}
	}
	return s.ids[winner]
}

// Plan returns the channel of each key.
func (s *ChannelShard) Plan(keys []string) map[string]snowflake.ID {
	plan := make(map[string]snowflake.ID, len(keys))
	for _, key := range keys {
		plan[key] = s.For(key)
	}
	return plan
}

// Move is a key that changes channel.
type Move struct {
	Key      string
	From, To snowflake.ID
}

// Moves lists the keys that next places in another channel than s does, each
// once, in the order given.
func (s *ChannelShard) Moves(next *ChannelShard, keys []string) []Move {
	var moves []Move
	listed := map[string]bool{}
	for _, key := range keys {
		if from, to := s.For(key), next.For(key); from != to && !listed[key] {
			listed[key] = true
			moves = append(moves, Move{Key: key, From: from, To: to})
		}
	}
	return moves
}
