package publisher

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/sharding"
)

// maxNameBytes bounds the names of logs and streams, which are indexed.
const maxNameBytes = 200

// ErrNoChannels is wrapped by the error for publishing to a log that was never given channels, or has been closed.
var ErrNoChannels = errors.New("the log has no channels")

// SetChannels opens the log, or changes its channels. All plugins share the names of logs, so begin them with the plugin's.
//
// Entries that already wait stay with their channel, and a stream that moves starts in its new channel only when
// they are through. If the old channel is blocked, they move too. Blocked channels are tried again at once.
func (p *Publisher) SetChannels(ctx context.Context, log string, channels ...snowflake.ID) error {
	if err := checkName("log", log); err != nil {
		return err
	}
	shard, err := sharding.NewChannelShard(channels...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	for _, channel := range channels {
		if channel > math.MaxInt64 {
			return fmt.Errorf("%w: %d is too large to be a channel's ID", ErrInvalid, channel)
		}
	}
	var waiting []snowflake.ID
	err = p.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO publisher_logs (name, channels) VALUES (?, ?)
			ON CONFLICT (name) DO UPDATE SET channels = excluded.channels`, log, shard.ChannelIDs())
		if err != nil {
			return err
		}
		if err := tx.NewRaw("SELECT DISTINCT channel_id FROM publisher_entries WHERE log = ?", log).Scan(ctx, &waiting); err != nil {
			return err
		}
		// Healthy channels are updated too: the row's lock keeps a sender from failing against the old channels meanwhile.
		_, err = tx.ExecContext(ctx, "UPDATE publisher_channels SET retry_at = 0 WHERE channel_id IN (?)",
			bun.List(append(shard.ChannelIDs(), waiting...)))
		return err
	})
	if err != nil {
		return fmt.Errorf("setting the channels of log %q: %w", log, err)
	}
	p.dispatcher.announce(waiting...)
	return nil
}

// Close makes the log refuse new entries until it is given channels again. Those that wait are still delivered.
func (p *Publisher) Close(ctx context.Context, log string) error {
	return p.deleteRows(ctx, log, "publisher_logs WHERE name")
}

// Discard deletes the log's waiting entries, and those set aside. A message already on its way may still arrive.
func (p *Publisher) Discard(ctx context.Context, log string) error {
	return p.deleteRows(ctx, log, "publisher_entries WHERE log", "publisher_set_aside WHERE log")
}

func (p *Publisher) deleteRows(ctx context.Context, log string, places ...bun.Safe) error {
	if err := checkName("log", log); err != nil {
		return err
	}
	for _, place := range places {
		if _, err := p.db.ExecContext(ctx, "DELETE FROM ? = ?", place, log); err != nil {
			return fmt.Errorf("changing log %q: %w", log, err)
		}
	}
	return nil
}

// readShards returns the channels of those logs that are open.
func readShards(ctx context.Context, db bun.IDB, logs ...string) (map[string]*sharding.ChannelShard, error) {
	var names, lists []string
	err := db.NewRaw("SELECT name, channels FROM publisher_logs WHERE name IN (?)", bun.List(logs)).Scan(ctx, &names, &lists)
	if err != nil {
		return nil, err
	}
	shards := make(map[string]*sharding.ChannelShard, len(names))
	for i, name := range names {
		var channels []snowflake.ID
		if err = json.Unmarshal([]byte(lists[i]), &channels); err == nil {
			shards[name], err = sharding.NewChannelShard(channels...)
		}
		if err != nil {
			return nil, fmt.Errorf("the stored channels of log %q: %w", name, err)
		}
	}
	return shards, nil
}

func checkName(of, name string) error {
	switch {
	case name == "" || len(name) > maxNameBytes:
		return fmt.Errorf("%w: the name of a %s takes 1 to %d bytes, not %d", ErrInvalid, of, maxNameBytes, len(name))
	case name != storable(name):
		return fmt.Errorf("%w: the name of a %s must be UTF-8 without NUL, and %q is not", ErrInvalid, of, name)
	}
	return nil
}
