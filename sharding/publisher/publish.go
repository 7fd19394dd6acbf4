package publisher

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
)

const (
	// maxWrite is how many concurrent publishes share one commit.
	maxWrite     = 256
	writeTimeout = 30 * time.Second
)

// row is an entry in the outbox.
type row struct {
	bun.BaseModel `bun:"publisher_entries"`

	ID          int64 `bun:",scanonly"`
	Log         string
	Stream      string
	ChannelID   snowflake.ID
	Kind        kind
	PublishedAt int64
	Body        string
}

// submission is a row on its way into the outbox, and why it was turned away.
type submission struct {
	row
	err error
}

// Publish adds an entry to a stream of the log. When it returns nil the entry is committed, and will be delivered
// after all that the stream was given before. The errors to expect wrap [ErrNoChannels], [ErrFull] or [ErrInvalid].
// After a failure of the database or the end of ctx, the entry may have been committed all the same.
//
// Inside a transaction use [Publisher.PublishTx]: on SQLite, Publish would wait for that very transaction.
func (p *Publisher) Publish(ctx context.Context, log, stream string, entry Entry) error {
	s, err := p.newSubmission(log, stream, entry)
	if err != nil {
		return err
	}
	if err := p.queue.Do(ctx, s); err != nil {
		return err
	}
	return s.err
}

// PublishTx is [Publisher.Publish] within a transaction on the bot's database. The entry takes its place in the
// stream when tx commits, and leaves soon after; a rollback withdraws it. A refusal leaves tx usable.
func (p *Publisher) PublishTx(ctx context.Context, tx bun.Tx, log, stream string, entry Entry) error {
	s, err := p.newSubmission(log, stream, entry)
	if err != nil {
		return err
	}
	if _, err := p.admit(ctx, tx, []*submission{s}); err != nil || s.err != nil {
		return cmp.Or(s.err, writeError(err))
	}
	if p.db.Dialect().Name() == dialect.PG {
		// The migration's trigger replaces a negative ID at the commit.
		_, err = tx.ExecContext(ctx, `INSERT INTO publisher_entries (id, log, stream, channel_id, kind, published_at, body)
			VALUES (-nextval('publisher_entries_id_seq'), ?, ?, ?, ?, ?, ?)`,
			s.Log, s.Stream, s.ChannelID, s.Kind, s.PublishedAt, s.Body)
	} else {
		_, err = tx.NewInsert().Model(&s.row).Exec(ctx)
	}
	if err == nil {
		channel := s.ChannelID
		err = p.background.AfterTx(ctx, tx, func() { p.dispatcher.announce(channel) })
	}
	return writeError(err)
}

func (p *Publisher) newSubmission(log, stream string, entry Entry) (*submission, error) {
	if err := cmp.Or(checkName("log", log), checkName("stream", stream), entry.check()); err != nil {
		return nil, err
	}
	return &submission{row: row{Log: log, Stream: stream, Kind: entry.kind, Body: entry.body, PublishedAt: p.clock.Now().UnixMilli()}}, nil
}

// admit gives each submission its channel or its refusal, and returns the channels that get entries.
func (p *Publisher) admit(ctx context.Context, db bun.IDB, submissions []*submission) ([]snowflake.ID, error) {
	logs := map[string]bool{}
	for _, s := range submissions {
		logs[s.Log] = true
	}
	shards, err := readShards(ctx, db, slices.Collect(maps.Keys(logs))...)
	if err != nil {
		return nil, err
	}
	byChannel := map[snowflake.ID][]*submission{}
	for _, s := range submissions {
		if shard := shards[s.Log]; shard != nil {
			s.ChannelID = shard.For(s.Stream)
			byChannel[s.ChannelID] = append(byChannel[s.ChannelID], s)
		} else {
			s.err = fmt.Errorf("%w: %q", ErrNoChannels, s.Log)
		}
	}
	var channels []snowflake.ID
	for channel, asking := range byChannel {
		granted, bound, err := p.quota.take(ctx, db, channel, len(asking))
		if err != nil {
			return nil, err
		}
		for _, s := range asking[granted:] {
			s.err = fmt.Errorf("%w: channel %d of log %q has reached max_backlog, which is %d entries", ErrFull, channel, s.Log, bound)
		}
		if granted > 0 {
			channels = append(channels, channel)
		}
	}
	return channels, nil
}

// write commits the publishes that came together.
func (p *Publisher) write(ctx context.Context, group []*submission) error {
	channels, err := p.admit(ctx, p.db, group)
	if err != nil || len(channels) == 0 {
		return writeError(err)
	}
	rows := make([]*row, 0, len(group))
	for _, s := range group {
		if s.err == nil {
			rows = append(rows, &s.row)
		}
	}
	if _, err := p.db.NewInsert().Model(&rows).Exec(ctx); err != nil {
		return writeError(err)
	}
	p.dispatcher.announce(channels...)
	return nil
}

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing to the publisher's outbox: %w", err)
}
