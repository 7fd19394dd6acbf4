package publisher

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// recordGrace lets a sender that is being stopped still write down what became of its request.
	recordGrace = time.Second
	// keptAside is how many of a log's entries stay set aside; the oldest make room.
	keptAside = 1000

	// A failing channel's pauses grow slowly, so that it is soon back once it is mended.
	retryGrowth        = 1.25
	soonestRetry       = 2 * time.Second
	latestRetry        = 30 * time.Second
	latestBlockedRetry = 10 * time.Minute // Discord bans a bot that keeps drawing 403s

	healthy = "problem = '', detail = '', failing_since = 0, retry_at = 0"
)

// record writes down the outcome of an attempt. Each write names the nonce, so a deposed leader cannot undo another's work.
func (s *sender) record(term context.Context, b *batch, message snowflake.ID, failure error) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(term))
	defer cancel()
	defer context.AfterFunc(term, func() { time.AfterFunc(recordGrace, cancel) })()

	switch {
	case failure == nil:
		s.suspects = max(s.suspects-len(b.entries), 0)
		return s.delivered(ctx, b, message)
	case term.Err() != nil && b.inDoubt:
		return nil
	case term.Err() != nil:
		return s.release(ctx, s.db, b)
	case !blamesContent(failure):
		return s.postpone(ctx, b, failure)
	case len(b.entries) > 1:
		s.suspects = len(b.entries)
		return s.release(ctx, s.db, b)
	default:
		s.suspects = 0
		return s.setAside(ctx, b, failure)
	}
}

// release frees the entries of a batch that is not in the channel, to be packed afresh.
func (s *sender) release(ctx context.Context, db bun.IDB, b *batch) error {
	_, err := db.ExecContext(ctx, "UPDATE publisher_channels SET nonce = '' WHERE channel_id = ? AND nonce = ? AND retries = ?",
		s.channel, b.Nonce, b.Retries)
	return err
}

func (s *sender) delivered(ctx context.Context, b *batch, message snowflake.ID) error {
	err := s.finish(ctx, b, message, nil)
	if err == nil && b.Problem != "" {
		s.log.InfoContext(ctx, "a log's channel takes messages again", "channel", s.channel, "log", b.entries[0].Log)
	}
	return err
}

func (s *sender) setAside(ctx context.Context, b *batch, refusal error) error {
	e, reason := b.entries[0], describe(refusal)
	s.log.WarnContext(ctx, "Discord will never accept an entry, so it is set aside",
		"channel", s.channel, "log", e.Log, "stream", e.Stream, "reason", reason)
	return s.finish(ctx, b, b.LastMessage, func(tx bun.Tx) error { return s.copyAside(ctx, tx, e.Log, []int64{e.ID}, reason) })
}

func (s *sender) copyAside(ctx context.Context, tx bun.Tx, log string, ids []int64, reason string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO publisher_set_aside (id, log, stream, channel_id, published_at, reason, body)
		SELECT id, log, stream, channel_id, published_at, ?, body FROM publisher_entries
		WHERE channel_id = ? AND id IN (?)`, reason, s.channel, bun.List(ids))
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM publisher_set_aside WHERE log = ?0
			AND id <= (SELECT id FROM publisher_set_aside WHERE log = ?0 ORDER BY id DESC LIMIT 1 OFFSET ?1)`, log, keptAside)
	}
	return err
}

// finish takes the batch out of the outbox, and wakes the channels where its streams were waiting for that.
func (s *sender) finish(ctx context.Context, b *batch, lastMessage snowflake.ID, keepCopy func(bun.Tx) error) error {
	err := s.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		ours, err := changed(tx.ExecContext(ctx, "UPDATE publisher_channels SET nonce = '', last_message = ?, "+healthy+
			" WHERE channel_id = ? AND nonce = ?", lastMessage, s.channel, b.Nonce))
		if ours && keepCopy != nil {
			err = keepCopy(tx)
		}
		if ours && err == nil {
			_, err = tx.ExecContext(ctx, "DELETE FROM publisher_entries WHERE channel_id = ? AND id IN (?)", s.channel, bun.List(idsOf(b.entries)))
		}
		return err
	})
	if err != nil {
		return err
	}
	next, err := nextChannels(ctx, s.db, b.entries)
	s.announce(next...)
	return err
}

// postpone notes why the channel failed and when to try again. If it is blocked, the streams that have moved leave it.
func (s *sender) postpone(ctx context.Context, b *batch, failure error) error {
	problem, now := problemOf(failure), s.clock.Now()
	since, pauses := now, wait.Backoff{First: soonestRetry, Longest: latestRetry, Growth: retryGrowth, Exact: true}
	if problem == b.Problem {
		since = time.UnixMilli(b.FailingSince)
	} else {
		s.log.WarnContext(ctx, "a log's channel is not taking messages",
			"channel", s.channel, "log", b.entries[0].Log, "problem", string(problem), "detail", describe(failure))
	}
	if problem.blocks() {
		pauses.Longest = latestBlockedRetry
	}
	retry := now.Add(pauses.AfterFailingFor(now.Sub(since)))

	var moved map[snowflake.ID][]int64
	err := s.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) (err error) {
		ours, err := changed(tx.ExecContext(ctx, `UPDATE publisher_channels SET problem = ?, detail = ?, failing_since = ?, retry_at = ?
			WHERE channel_id = ? AND nonce = ? AND retries = ?`,
			problem, describe(failure), since.UnixMilli(), retry.UnixMilli(), s.channel, b.Nonce, b.Retries))
		if ours && problem.blocks() {
			moved, err = s.evacuate(ctx, tx, b, failure)
		}
		if err != nil || b.inDoubt {
			return err
		}
		return s.release(ctx, tx, b)
	})
	if err == nil {
		s.announce(slices.Collect(maps.Keys(moved))...)
	}
	return err
}

func (s *sender) evacuate(ctx context.Context, tx bun.Tx, b *batch, failure error) (moved map[snowflake.ID][]int64, err error) {
	moved, staying, err := reroute(ctx, tx, s.channel)
	abandoned := 0
	if err == nil && rest.IsJSONErrorCode(failure, rest.JSONErrorCodeUnknownChannel) {
		abandoned, err = s.abandonPosts(ctx, tx, describe(failure))
	}
	if err != nil {
		return nil, err
	}
	for _, ids := range moved {
		// Nobody can tell any more whether these arrived, and a repeat in the new channel is better than a gap.
		b.inDoubt = b.inDoubt && !slices.ContainsFunc(ids, func(id int64) bool { return slices.Contains(b.Batch, id) })
	}
	if staying == abandoned {
		_, err = tx.ExecContext(ctx, "UPDATE publisher_channels SET "+healthy+" WHERE channel_id = ?", s.channel)
	}
	return moved, err
}
