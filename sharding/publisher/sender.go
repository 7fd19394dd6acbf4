package publisher

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	// Discord remembers a nonce for "a few minutes". These two together stay under two.
	nonceTrusted = time.Minute
	sendTimeout  = 45 * time.Second

	nonceLength = 25
	// firstRead is more entries than a message usually holds.
	firstRead = 48
)

// courier is what all senders share.
type courier struct {
	db    *bun.DB
	rest  rest.Rest
	clock framework.Clock
	log   *slog.Logger
	self  atomic.Uint64 // the bot's user ID, once it has been needed
}

// sender delivers the entries of one channel, a message at a time. All that it must not forget is in the database.
type sender struct {
	*courier
	channel  snowflake.ID
	announce func(...snowflake.ID)
	// suspects is how many of the next entries were in a message that Discord refused. They are sent by halves.
	suspects int
}

// channelState is a row of publisher_channels.
type channelState struct {
	ChannelID    snowflake.ID
	LastMessage  snowflake.ID
	Nonce        string
	Batch        []int64
	FixedAt      int64
	Retries      int64
	Problem      Problem
	Detail       string
	FailingSince int64
	RetryAt      int64
}

// batch is the message that a channel must get before any other.
type batch struct {
	channelState
	entries []row
	// inDoubt says that an attempt may have reached the channel.
	inDoubt bool
}

// step makes one attempt at one message, and reports whether to go on. Discord's failures are recorded, not returned.
func (s *sender) step(ctx context.Context) (more bool, err error) {
	var b batch
	err = s.db.NewRaw("SELECT * FROM publisher_channels WHERE channel_id = ?", s.channel).Scan(ctx, &b.channelState)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return false, err
	}
	if b.RetryAt > s.clock.Now().UnixMilli() {
		return false, nil
	}
	claim := s.fix
	if b.Nonce != "" {
		claim = s.resume
	}
	if claimed, err := claim(ctx, &b); err != nil || !claimed {
		return false, err
	}
	if b.entries, err = readEntries(ctx, s.db, s.channel, b.Batch); err != nil {
		return false, err
	}
	if len(b.entries) == 0 { // discarded
		return true, s.release(ctx, s.db, &b)
	}
	message, err := s.deliver(framework.Bulk(ctx), &b)
	return true, s.record(ctx, &b, message, err)
}

// fix chooses the entries of the next message, and commits them with its nonce.
func (s *sender) fix(ctx context.Context, b *batch) (fixed bool, err error) {
	entries, err := s.choose(ctx)
	if err != nil || len(entries) == 0 {
		return false, err
	}
	b.Nonce, b.Batch, b.FixedAt, b.Retries = rand.Text()[:nonceLength], idsOf(entries), s.clock.Now().UnixMilli(), 0
	return changed(s.db.ExecContext(ctx, `INSERT INTO publisher_channels (channel_id, nonce, batch, fixed_at) VALUES (?, ?, ?, ?)
		ON CONFLICT (channel_id) DO UPDATE SET nonce = excluded.nonce, batch = excluded.batch, fixed_at = excluded.fixed_at, retries = 0
		WHERE publisher_channels.nonce = ''`, s.channel, b.Nonce, b.Batch, b.FixedAt))
}

// resume takes up a batch whose last attempt had no clear outcome.
func (s *sender) resume(ctx context.Context, b *batch) (resumed bool, err error) {
	b.inDoubt = true
	b.Retries++
	return changed(s.db.ExecContext(ctx, "UPDATE publisher_channels SET retries = ? WHERE channel_id = ? AND nonce = ? AND retries < ?",
		b.Retries, s.channel, b.Nonce, b.Retries))
}

func (s *sender) choose(ctx context.Context) ([]row, error) {
	limit := firstRead
	if s.suspects > 0 {
		limit = (s.suspects + 1) / 2
	}
	for ; ; limit *= 4 {
		entries, err := readyEntries(ctx, s.db, s.channel, limit)
		if err != nil {
			return nil, err
		}
		if _, n := pack(entries); n < limit || s.suspects > 0 {
			return entries[:n], nil
		}
	}
}

// deliver makes sure that the batch is in the channel once, and returns its message.
func (s *sender) deliver(ctx context.Context, b *batch) (snowflake.ID, error) {
	if b.inDoubt && s.clock.Now().Sub(time.UnixMilli(b.FixedAt)).Abs() > nonceTrusted {
		if found, err := s.lookFor(ctx, b); err != nil || found != 0 {
			return found, err
		}
	}
	message, err := s.post(ctx, b)
	if err == nil || !b.inDoubt || !problemOf(err).blocks() && !blamesContent(err) {
		return message, err
	}
	// An attempt may have got in before the refusal, after which the entries would be packed afresh or move elsewhere.
	found, unread := s.lookFor(ctx, b)
	switch {
	case found != 0:
		return found, nil
	case unread != nil && blamesContent(err):
		return 0, unread
	}
	return 0, err
}

func (s *sender) post(ctx context.Context, b *batch) (snowflake.ID, error) {
	message, _ := pack(b.entries)
	message.Nonce, message.EnforceNonce = b.Nonce, true

	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	attempts := 0 // the client repeats a request by itself
	counted := rest.WithCheck(func() bool { attempts++; return true })
	var sent struct {
		ID snowflake.ID `json:"id"`
	}
	err := s.rest.Do(rest.CreateMessage.Compile(nil, s.channel), message, &sent, rest.WithCtx(ctx), counted)

	status := statusOf(err)
	refusedOutright := attempts == 1 && status >= 400 && status < 500
	b.inDoubt = b.inDoubt || attempts > 0 && !refusedOutright
	if err != nil && attempts == 0 && status == 0 && ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) {
		return 0, &unsendableError{err}
	}
	return sent.ID, err
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}
