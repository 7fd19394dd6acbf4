// Package handover passes a shard from a process that stops to the next that holds it, through the database.
// With the session goes all that a resume does not bring back.
package handover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"github.com/klauspost/compress/s2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// longestKept outlasts the few minutes for which Discord keeps a session.
	longestKept  = 10 * time.Minute
	queryTimeout = 5 * time.Second
)

// Cargo is what a process knows of a shard, beside its session.
type Cargo struct {
	// Guilds is the guild state, which is worth something only if the session resumes.
	Guilds []byte
	// Notes has the rest, such as the events that were taken and not yet handled.
	Notes []byte
}

// A Holder is the part of the bot that has the cargo.
type Holder interface {
	// Pack gives up the shard's cargo. The shard is down.
	Pack(shard shards.ID) Cargo
	// Unpack takes on the unhandled events in notes that were packed so long ago.
	Unpack(shard shards.ID, notes []byte, age time.Duration)
	// Restore prepares for a resume, or says why this process needs a new session.
	Restore(shard shards.ID, guilds []byte) error
}

// Store is a [shards.Sessions].
type Store struct {
	DB          *bun.DB
	Application snowflake.ID
	Intents     gateway.Intents
	Holder      Holder
	Log         *slog.Logger
}

type row struct {
	shard       shards.ID
	application snowflake.ID
	intents     gateway.Intents
	session     shards.Session
	age         time.Duration
	cargo       Cargo
}

// now is the database's time in milliseconds, on which replicas agree.
func (s *Store) now() string {
	if database.IsPostgres(s.DB) {
		return "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
	}
	return "CAST(unixepoch('subsec') * 1000 AS INTEGER)"
}

// Leave stores the session for the next process.
func (s *Store) Leave(shard shards.ID, session shards.Session) {
	cargo := s.Holder.Pack(shard)
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	// This goes past bun, which would spell out megabytes of guilds in the statement's text.
	// A session that is there already has run beside this one, so neither may be resumed.
	_, err := s.DB.DB.ExecContext(ctx, `INSERT INTO gateway_sessions
		(shard, shard_count, application_id, intents, session_id, resume_url, sequence, guilds, notes, stored_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, `+s.now()+`)
		ON CONFLICT (shard, shard_count) DO UPDATE SET session_id = ''`,
		database.Binary(s.DB, shard.Number, shard.Count, int64(s.Application), int64(s.Intents), session.ID, session.ResumeURL, session.Sequence,
			s2.Encode(nil, cargo.Guilds), s2.Encode(nil, cargo.Notes))...)
	if err != nil {
		s.Log.Warn("Cannot store the gateway session, so the next process will start a new one", "shard", shard.Number, "error", err)
		return
	}
	s.Log.Info("Stored the gateway session", "shard", shard.Number, "sequence", session.Sequence)
}

// Take returns the stored session if this process can resume it. Either way nobody will be given it again.
func (s *Store) Take(ctx context.Context, shard shards.ID) shards.Session {
	rows, err := s.remove(ctx, shard)
	if err != nil {
		go s.discard(ctx, shard)
		err = fmt.Errorf("the stored one cannot be read: %w", err)
	}
	var session shards.Session
	for _, r := range rows {
		if r.application == s.Application && r.age <= longestKept {
			s.Holder.Unpack(shard, r.cargo.Notes, r.age)
		}
		if err = s.restore(shard, r); err == nil {
			session = r.session
		}
	}
	if session.ID != "" {
		s.Log.InfoContext(ctx, "Resuming the stored gateway session", "shard", shard.Number, "sequence", session.Sequence)
	} else {
		reason := cmp.Or(err, errors.New("none is stored, as at a first start or after a crash"))
		s.Log.InfoContext(ctx, "Starting a new gateway session", "shard", shard.Number, "reason", reason)
	}
	return session
}

func (s *Store) restore(shard shards.ID, r row) error {
	switch {
	case r.application != s.Application:
		return errors.New("the stored one is another application's")
	case r.shard != shard:
		return fmt.Errorf("the number of shards has changed from %d", r.shard.Count)
	case r.intents != s.Intents:
		return errors.New("the intents have changed")
	case r.session.ID == "":
		return errors.New("the last process had none when it stopped")
	case r.age > longestKept:
		return errors.New("the stored one is too old")
	}
	return s.Holder.Restore(shard, r.cargo.Guilds)
}

// remove also takes the sessions of any other number of shards. Resumed later, they would replay what this one handles.
func (s *Store) remove(ctx context.Context, shard shards.ID) (taken []row, err error) {
	// A stop just now must not lose the row between its deletion and its reading.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	rows, err := s.DB.DB.QueryContext(ctx, `DELETE FROM gateway_sessions WHERE shard = $1 OR shard_count <> $2
		RETURNING shard, shard_count, application_id, intents, session_id, resume_url, sequence, guilds, notes, `+s.now()+` - stored_at`,
		database.Binary(s.DB, shard.Number, shard.Count)...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var r row
		var guilds, notes []byte
		var age int64
		err = rows.Scan(&r.shard.Number, &r.shard.Count, &r.application, &r.intents,
			&r.session.ID, &r.session.ResumeURL, &r.session.Sequence, &guilds, &notes, &age)
		if err == nil {
			r.cargo.Guilds, err = s2.Decode(nil, guilds)
		}
		if err == nil {
			r.cargo.Notes, err = s2.Decode(nil, notes)
		}
		if err != nil {
			return nil, err
		}
		r.age = max(time.Duration(age)*time.Millisecond, 0)
		taken = append(taken, r)
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return taken, nil
}

// discard removes a session that could not be taken, once the database is back, lest a later process resume it.
func (s *Store) discard(ctx context.Context, shard shards.ID) {
	backoff := wait.Backoff{First: time.Second / 4, Longest: 5 * time.Second}
	for backoff.Wait(ctx) == nil {
		if _, err := s.remove(ctx, shard); err == nil {
			return
		}
	}
}
