// Package jobs runs work later: delayed jobs that survive restarts, and routines that repeat.
//
// Add [Plugin] to the bot, and ask for a [*Queue] in a constructor. Declare work there with [Handle], [Queue.Every]
// and [Queue.Cron]; schedule it from anywhere with [Queue.After] and [Queue.At].
//
// Jobs are kept by River (riverqueue.com) in the bot's own database. Any replica can schedule one, and one replica
// at a time runs them all. A job runs at least once: after a crash it runs again, so it should be safe to repeat.
package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Plugin provides the [*Queue]. A plugin that uses it names "jobs" in Requires.
var Plugin = framework.Plugin{
	Name: "jobs", Description: "Runs other plugins' scheduled work.", Essential: true,
	Services: []any{newQueue},
	Options:  fx.Invoke(func(*Queue) {}), // so that River's tables exist even while no plugin asks for the queue
}

// ID identifies a delayed job. IDs are consecutive, so check whose job it is before cancelling one that a user names.
type ID int64

// Queue schedules and cancels jobs. It is safe for concurrent use.
type Queue struct {
	db     *bun.DB
	tx     *bun.Tx
	clock  framework.Clock
	client *river.Client[*sql.Tx]
	work   *declarations

	background *framework.Background
	// worker is set at the start, and then finds what was scheduled before.
	worker *atomic.Pointer[framework.Worker[struct{}]]
}

// In returns a queue that schedules and cancels as part of tx, so that nothing happens unless tx commits.
// Within a transaction always use it: on SQLite, a write outside would wait for the transaction to end.
func (q *Queue) In(tx bun.Tx) *Queue {
	bound := *q
	bound.tx = &tx
	return &bound
}

// After schedules a job for the handler of its kind, once delay has passed.
func (q *Queue) After(ctx context.Context, delay time.Duration, job framework.Payload) (ID, error) {
	return q.At(ctx, q.clock.Now().Add(delay), job)
}

// At schedules a job for the handler of its kind. A time in the past means now.
func (q *Queue) At(ctx context.Context, when time.Time, job framework.Payload) (ID, error) {
	kind := job.Kind()
	if !q.work.handles(kind) {
		return 0, fmt.Errorf("schedule job %s: nothing handles that kind; call jobs.Handle in a constructor", kind)
	}
	if when.UTC().Year() > lastYear {
		return 0, fmt.Errorf("schedule job %s: its time is after the year %d", kind, lastYear)
	}
	if now := q.clock.Now(); when.Before(now) {
		when = now
	}
	encoded, err := json.Marshal(job)
	if err != nil {
		return 0, fmt.Errorf("schedule job %s: %w", kind, err)
	}
	return q.insert(ctx, when, envelope{kind, string(encoded)})
}

// lastYear is the last that sorts correctly as text, which is how SQLite compares times.
const lastYear = 9999

func (q *Queue) insert(ctx context.Context, when time.Time, job envelope) (ID, error) {
	var inserted *rivertype.JobInsertResult
	var err error
	options := &river.InsertOpts{Queue: queueName, ScheduledAt: when, MaxAttempts: mostAttempts}
	wake := func() {
		if worker := q.worker.Load(); worker != nil {
			worker.WakeAt(when)
		}
	}
	if q.tx == nil {
		inserted, err = q.client.Insert(ctx, job, options)
		wake()
	} else if inserted, err = q.client.InsertTx(ctx, q.tx.Tx, job, options); err == nil {
		err = q.background.AfterTx(ctx, *q.tx, wake)
	}
	if err != nil {
		return 0, fmt.Errorf("schedule job %s: %w", job.kind, err)
	}
	return ID(inserted.Job.ID), nil
}

// Cancel removes a job that is waiting for its time or for a retry. It reports false if the job is running or gone.
func (q *Queue) Cancel(ctx context.Context, id ID) (cancelled bool, err error) {
	var db bun.IDB = q.db
	if q.tx != nil {
		db = q.tx
	}
	return deleteWaiting(ctx, db, id)
}

// GiveUp wraps a handler's error to say that trying again would not help.
func GiveUp(err error) error { return river.JobCancel(err) }

// envelope is what River stores. Its body is JSON within a string, because PostgreSQL's jsonb cannot hold a NUL.
type envelope struct {
	kind string
	Body string `json:"body"`
}

func (e envelope) Kind() string { return e.kind }
