package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	longestRun    = 10 * time.Minute
	mostAttempts  = 20
	firstRetry    = 15 * time.Second
	mostDoublings = 10
)

// worker is one declaration as River sees it.
type worker struct {
	river.WorkerDefaults[envelope]
	declaration
	clock      framework.Clock
	background *framework.Background
	progress   *progress
	// running keeps a routine from overlapping itself if its row is freed under it: by a former leader's
	// late report, or by the rescue of a run that ignores its context.
	running sync.Mutex
}

func (w *worker) Work(ctx context.Context, job *river.Job[envelope]) error {
	defer w.progress.noteFinish()
	if w.next != nil {
		if !w.running.TryLock() {
			return w.putOff(job)
		}
		defer w.running.Unlock()
	}
	err := w.contained(ctx, job.Args.Body)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // the bot is stopping; River keeps the job, and does not count the attempt
	}
	if w.next == nil {
		if err == nil {
			return nil
		}
		w.report(job.Kind, fmt.Errorf("job %d, attempt %d of %d: %w", job.ID, job.Attempt, job.MaxAttempts, err))
		return storableError{err}
	}
	if err != nil {
		w.report(job.Kind, err)
	}
	return w.putOff(job)
}

// putOff moves a routine's row to its next time.
func (w *worker) putOff(job *river.Job[envelope]) error {
	now := w.clock.Now()
	from := now
	if from.Before(job.ScheduledAt) { // SQLite's times are rounded, so a run can be a moment early
		from = job.ScheduledAt
	}
	return river.JobSnooze(w.next(job.ScheduledAt, from).Sub(now))
}

func (w *worker) NextRetry(job *river.Job[envelope]) time.Time {
	return w.clock.Now().Add(firstRetry << min(job.Attempt-1, mostDoublings))
}

func (w *worker) contained(ctx context.Context, body string) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return w.run(ctx, body)
}

// report sends the error where a failed task's goes: to the log, the metrics and bottest.
func (w *worker) report(kind string, err error) {
	w.background.Go("job "+kind, func(context.Context) error { return err })
}

// storableError has no NUL in its text. PostgreSQL would refuse that, and River would retry for ever
// the one statement that records the results of all jobs.
type storableError struct{ error }

func (e storableError) Error() string { return strings.ReplaceAll(e.error.Error(), "\x00", `\x00`) }

func (e storableError) Unwrap() error { return e.error }
