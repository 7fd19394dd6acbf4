package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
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
}

func (w *worker) Work(ctx context.Context, job *river.Job[envelope]) error {
	defer w.progress.noteFinish()
	err := w.contained(ctx, job.Args.Body)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // the bot is stopping; River keeps the job, and does not count the attempt
	}
	if w.next == nil {
		if err != nil {
			w.report(job.Kind, fmt.Errorf("job %d, attempt %d of %d: %w", job.ID, job.Attempt, job.MaxAttempts, err))
		}
		return err
	}
	if err != nil {
		w.report(job.Kind, err)
	}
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
