package publisher

import (
	"context"
	"maps"
	"slices"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
)

// inTurn holds for an entry e unless an earlier one of its stream waits for another channel. This one rule keeps
// a stream in order through any changes of channel.
const inTurn = `(SELECT 1 FROM publisher_entries earlier WHERE earlier.log = e.log AND earlier.stream = e.stream
	AND earlier.id < e.id AND earlier.channel_id <> e.channel_id ORDER BY earlier.id LIMIT 1) IS NULL`

// indexedQuery is a query that must stop at its first rows. A queue's statistics are never current, and with them
// PostgreSQL would sort whole backlogs.
type indexedQuery struct {
	db   *bun.DB
	text string
	args []any
}

func alongIndexes(db *bun.DB, query string, args ...any) indexedQuery {
	return indexedQuery{db, query, args}
}

func (q indexedQuery) Scan(ctx context.Context, into ...any) error {
	if q.db.Dialect().Name() != dialect.PG {
		return q.db.NewRaw(q.text, q.args...).Scan(ctx, into...)
	}
	return q.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		_, err := tx.ExecContext(ctx, "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off")
		if err != nil {
			return err
		}
		return tx.NewRaw(q.text, q.args...).Scan(ctx, into...)
	})
}

// waitingChannels returns the channels that have entries, with their RetryAt. It hops along the index
// from one channel to the next, so neither idle channels nor long backlogs add to its cost.
func waitingChannels(ctx context.Context, db *bun.DB) (channels []channelState, err error) {
	err = alongIndexes(db, `WITH RECURSIVE waiting (channel_id) AS (
		SELECT min(channel_id) FROM publisher_entries
		UNION ALL
		SELECT (SELECT min(e.channel_id) FROM publisher_entries e WHERE e.channel_id > w.channel_id)
		FROM waiting w WHERE w.channel_id IS NOT NULL
	) SELECT w.channel_id, coalesce((SELECT c.retry_at FROM publisher_channels c WHERE c.channel_id = w.channel_id), 0) AS retry_at
	FROM waiting w WHERE w.channel_id IS NOT NULL`).Scan(ctx, &channels)
	return channels, err
}

// readyEntries returns the first entries that the channel could send now, without the bodies of files.
func readyEntries(ctx context.Context, db *bun.DB, channel snowflake.ID, limit int) (entries []row, err error) {
	err = alongIndexes(db, `SELECT id, kind, CASE WHEN kind = ? THEN '' ELSE body END AS body FROM publisher_entries e
		WHERE channel_id = ? AND `+inTurn+` ORDER BY id LIMIT ?`, kindFile, channel, limit).Scan(ctx, &entries)
	return entries, err
}

// readEntries returns those of the entries that still wait for the channel.
func readEntries(ctx context.Context, db *bun.DB, channel snowflake.ID, ids []int64) (entries []row, err error) {
	err = db.NewRaw("SELECT * FROM publisher_entries WHERE channel_id = ? AND id IN (?) ORDER BY id", channel, bun.List(ids)).Scan(ctx, &entries)
	return entries, err
}

// nextChannels returns where the streams of the entries, which have left the outbox, go on.
func nextChannels(ctx context.Context, db *bun.DB, gone []row) (channels []snowflake.ID, err error) {
	streams := map[[2]string]bool{}
	var values []any
	for _, e := range gone {
		if key := [2]string{e.Log, e.Stream}; !streams[key] {
			streams[key] = true
			values = append(values, bun.Tuple(key[:]))
		}
	}
	err = alongIndexes(db, `SELECT DISTINCT coalesce((SELECT channel_id FROM publisher_entries
		WHERE log = s.column1 AND stream = s.column2 ORDER BY id LIMIT 1), 0) FROM (VALUES ?) AS s`, bun.List(values)).Scan(ctx, &channels)
	return slices.DeleteFunc(channels, func(channel snowflake.ID) bool { return channel == 0 }), err
}

// reroute moves a blocked channel's entries to where their streams go now. It returns the IDs of those that moved, by
// their new channel, and how many stay.
func reroute(ctx context.Context, tx bun.Tx, channel snowflake.ID) (moved map[snowflake.ID][]int64, staying int, err error) {
	var entries []row
	err = tx.NewRaw("SELECT id, log, stream FROM publisher_entries WHERE channel_id = ?", channel).Scan(ctx, &entries)
	if err != nil || len(entries) == 0 {
		return nil, 0, err
	}
	logs := map[string]bool{}
	for _, e := range entries {
		logs[e.Log] = true
	}
	shards, err := readShards(ctx, tx, slices.Collect(maps.Keys(logs))...)
	if err != nil {
		return nil, 0, err
	}
	moved = map[snowflake.ID][]int64{}
	for _, e := range entries {
		to := channel
		if shard := shards[e.Log]; shard != nil {
			to = shard.For(e.Stream)
		}
		if to == channel {
			staying++
		} else {
			moved[to] = append(moved[to], e.ID)
		}
	}
	for to, ids := range moved {
		_, err := tx.ExecContext(ctx, "UPDATE publisher_entries SET channel_id = ? WHERE channel_id = ? AND id IN (?)", to, channel, bun.List(ids))
		if err != nil {
			return nil, 0, err
		}
	}
	return moved, staying, nil
}

func idsOf(entries []row) []int64 {
	ids := make([]int64, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids
}
