package publisher

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
)

// Status is the state of a log at one moment.
type Status struct {
	// Channels is empty if the log is not open.
	Channels []snowflake.ID
	// Backlog counts the entries that wait, and Oldest is when the first of them was published.
	Backlog int
	Oldest  time.Time
	// Failing lists the channels, old ones too, that entries wait for and whose last attempt failed.
	Failing []FailingChannel
	// SetAside counts the entries that [Publisher.SetAside] returns.
	SetAside int
}

// FailingChannel is a channel that is not taking messages.
type FailingChannel struct {
	ID      snowflake.ID
	Problem Problem
	// Detail is the error, in English.
	Detail string
	// Waiting counts the log's entries for this channel.
	Waiting        int
	Since, NextTry time.Time
}

// RefusedEntry is an entry that Discord will never accept.
type RefusedEntry struct {
	Stream    string
	Channel   snowflake.ID
	Published time.Time
	// Body is the entry's text, or its embed as JSON.
	Body string
	// Reason is the error, in English.
	Reason string
}

// Status reports on a log. For one that was never opened it is the zero value.
func (p *Publisher) Status(ctx context.Context, log string) (Status, error) {
	if err := checkName("log", log); err != nil {
		return Status{}, err
	}
	var status Status
	var backlogs []struct {
		ChannelID                     snowflake.ID
		Waiting                       int
		Problem                       Problem
		Detail                        string
		Oldest, FailingSince, RetryAt int64
	}
	snapshot := &sql.TxOptions{ReadOnly: true}
	err := p.db.RunInTx(ctx, snapshot, func(ctx context.Context, tx bun.Tx) error {
		shards, err := readShards(ctx, tx, log)
		if err != nil {
			return err
		}
		if shard := shards[log]; shard != nil {
			status.Channels = shard.ChannelIDs()
		}
		err = tx.NewRaw(`SELECT b.*, c.problem, c.detail, c.failing_since, c.retry_at
			FROM (SELECT channel_id, count(*) AS waiting, min(published_at) AS oldest FROM publisher_entries WHERE log = ? GROUP BY channel_id) b
			LEFT JOIN publisher_channels c ON c.channel_id = b.channel_id ORDER BY b.channel_id`, log).Scan(ctx, &backlogs)
		if err != nil {
			return err
		}
		return tx.NewRaw("SELECT count(*) FROM publisher_set_aside WHERE log = ?", log).Scan(ctx, &status.SetAside)
	})
	if err != nil {
		return Status{}, fmt.Errorf("reading the status of log %q: %w", log, err)
	}
	for _, b := range backlogs {
		if oldest := time.UnixMilli(b.Oldest); status.Backlog == 0 || oldest.Before(status.Oldest) {
			status.Oldest = oldest
		}
		status.Backlog += b.Waiting
		if b.Problem != "" {
			status.Failing = append(status.Failing, FailingChannel{
				ID: b.ChannelID, Problem: b.Problem, Detail: b.Detail, Waiting: b.Waiting,
				Since: time.UnixMilli(b.FailingSince), NextTry: time.UnixMilli(max(b.RetryAt, p.clock.Now().UnixMilli())),
			})
		}
	}
	return status, nil
}

// SetAside returns up to limit of the log's entries that Discord refused, newest first. A log keeps its newest thousand.
func (p *Publisher) SetAside(ctx context.Context, log string, limit int) ([]RefusedEntry, error) {
	if err := checkName("log", log); err != nil {
		return nil, err
	}
	var rows []struct {
		Stream, Body, Reason string
		ChannelID            snowflake.ID
		PublishedAt          int64
	}
	err := p.db.NewRaw(`SELECT stream, channel_id, published_at, reason, body FROM publisher_set_aside
		WHERE log = ? ORDER BY id DESC LIMIT ?`, log, max(limit, 0)).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("reading the entries set aside from log %q: %w", log, err)
	}
	refused := make([]RefusedEntry, len(rows))
	for i, r := range rows {
		refused[i] = RefusedEntry{Stream: r.Stream, Channel: r.ChannelID, Published: time.UnixMilli(r.PublishedAt), Body: r.Body, Reason: r.Reason}
	}
	return refused, nil
}
