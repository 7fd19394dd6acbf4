package framework

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const (
	questionsTopic = "questions"
	// lateQuestions is how far back a reading reaches, for slow commits and for clocks that differ.
	lateQuestions = time.Minute
)

// storedQuestion is a row; the migration describes its columns.
type storedQuestion struct {
	bun.BaseModel `bun:"table:chat_questions"`

	ID                                  string
	GuildID, ChannelID, UserID, Follows int64
	Kind, Payload, Locale, Token        string
	AskedAt, Deadline                   int64
}

type addressee struct{ channel, user int64 }

type openQuestion struct {
	id                string
	follows, deadline int64
	// reserved says that a message is on its way to claim it, or has.
	reserved bool
}

// questions keeps what was asked in chat in the database, and in every replica's memory who may answer where,
// so that no other message costs a query.
type questions struct {
	wiring.Services
	timeOut func(context.Context, storedQuestion) error
	worker  *Worker[int64]

	loading sync.Mutex
	loaded  time.Time

	mu   sync.RWMutex
	open map[addressee]openQuestion
	// pruned is how many were open after the last pruning.
	pruned int
}

func (q *questions) follow(background *Background) {
	q.open = map[addressee]openQuestion{}
	q.worker = NewWorker(background, Work[int64]{Name: "framework: questions", LeaderOnly: true, LongestRest: 5 * time.Minute, Due: q.due, Run: q.expire})
	background.OnSettle(q.load)
	background.OnStart(func(ctx context.Context) error {
		context.AfterFunc(background.Context(), q.Cluster.Watch(questionsTopic, q.load))
		return q.load(ctx)
	})
}

// load reads the questions that were asked since it last did.
func (q *questions) load(ctx context.Context) error {
	q.loading.Lock() // or an older reading could be stored last
	defer q.loading.Unlock()
	now := q.Now()
	var rows []storedQuestion
	err := q.DB.NewSelect().Model(&rows).Column("id", "channel_id", "user_id", "follows", "deadline").
		Where("asked_at >= ?", q.loaded.Add(-lateQuestions).UnixMilli()).Scan(ctx)
	if err != nil {
		return fmt.Errorf("read the open questions: %w", err)
	}
	q.loaded = now
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, row := range rows {
		if to := (addressee{row.ChannelID, row.UserID}); q.open[to].id != row.ID {
			q.open[to] = openQuestion{id: row.ID, follows: row.Follows, deadline: row.Deadline}
		}
	}
	if len(q.open) > 2*q.pruned {
		maps.DeleteFunc(q.open, func(_ addressee, open openQuestion) bool { return open.deadline <= now.UnixMilli() })
		q.pruned = len(q.open)
	}
	return nil
}

// put stores a question in place of the addressee's last, and tells all replicas.
func (q *questions) put(ctx context.Context, row *storedQuestion, within time.Duration) error {
	now := q.Now()
	row.ID, row.AskedAt, row.Deadline = uuid.NewString(), now.UnixMilli(), now.Add(within).UnixMilli()
	if _, err := q.DB.NewInsert().Model(row).On("CONFLICT (channel_id, user_id) DO UPDATE").Exec(ctx); err != nil {
		return fmt.Errorf("store a question: %w", err)
	}
	q.worker.WakeAt(time.UnixMilli(row.Deadline))
	return q.Cluster.Signal(ctx, questionsTopic)
}

func (q *questions) remove(ctx context.Context, row *storedQuestion) error {
	_, err := q.DB.ExecContext(ctx, "DELETE FROM chat_questions WHERE channel_id = ? AND user_id = ? AND id = ?", row.ChannelID, row.UserID, row.ID)
	return err
}

func (q *questions) none() bool {
	q.mu.RLock()
	defer q.mu.RUnlock()
	return len(q.open) == 0
}

func addresseeOf(m *wire.Glance) addressee { return addressee{int64(m.ChannelID), int64(m.Author.ID)} }

// awaits reports whether the message would answer a question.
func (q *questions) awaits(m *wire.Glance) bool {
	q.mu.RLock()
	defer q.mu.RUnlock()
	open, ok := q.open[addresseeOf(m)]
	return ok && !open.reserved && int64(m.ID) > open.follows && q.Now().UnixMilli() < open.deadline
}

// reserve returns the ID of the question that the message answers, and keeps the next message from overtaking it.
func (q *questions) reserve(m *wire.Glance) (id string) {
	if !q.awaits(m) {
		return ""
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	open := q.open[addresseeOf(m)]
	open.reserved = true
	q.open[addresseeOf(m)] = open
	return open.id
}

// release lets another message answer, after one that could not be handled.
func (q *questions) release(in *wire.Interaction, id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	to := addressee{int64(in.ChannelID), int64(in.User.ID)}
	if open := q.open[to]; open.id == id {
		open.reserved = false
		q.open[to] = open
	}
}

// claim deletes the question and returns it, or nil if it has been answered, replaced or given up on.
func (q *questions) claim(ctx context.Context, in *wire.Interaction, id string) (*storedQuestion, error) {
	var rows []storedQuestion
	err := q.DB.NewRaw("DELETE FROM chat_questions WHERE channel_id = ? AND user_id = ? AND id = ? AND deadline > 0 RETURNING *",
		int64(in.ChannelID), int64(in.User.ID), id).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("claim a question: %w", err)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	return &rows[0], nil
}

func (q *questions) due(ctx context.Context, now time.Time) (channels []int64, next time.Time, err error) {
	var first sql.NullInt64
	const earliest = "SELECT min(deadline) FROM chat_questions WHERE deadline > ?"
	if err = q.DB.QueryRowContext(ctx, earliest, -1).Scan(&first); err == nil && first.Valid && first.Int64 <= now.UnixMilli() {
		if err = q.DB.NewRaw("SELECT DISTINCT channel_id FROM chat_questions WHERE deadline <= ?", now.UnixMilli()).Scan(ctx, &channels); err == nil {
			err = q.DB.QueryRowContext(ctx, earliest, now.UnixMilli()).Scan(&first)
		}
	}
	if first.Valid {
		next = time.UnixMilli(first.Int64)
	}
	return channels, next, err
}

// expire first closes a channel's overdue questions to answers, and deletes each only once its handler has run.
func (q *questions) expire(ctx context.Context, channel int64) error {
	var rows []storedQuestion
	err := q.DB.NewRaw("UPDATE chat_questions SET deadline = 0 WHERE channel_id = ? AND deadline <= ? RETURNING *", channel, q.Now().UnixMilli()).Scan(ctx, &rows)
	for at := 0; err == nil && at < len(rows); at++ {
		if err = q.timeOut(ctx, rows[at]); err == nil {
			err = q.remove(ctx, &rows[at])
		}
	}
	return err
}
