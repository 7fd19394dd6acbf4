package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/riverqueue/river"
)

const (
	longestRun   = 10 * time.Minute
	mostAttempts = 20
	firstRetry   = 15 * time.Second
	longestRetry = firstRetry << 10
)

// attempts is one declaration as River sees it.
type attempts struct {
	river.WorkerDefaults[envelope]
	declaration
	runner *runner
	// running keeps a routine from overlapping itself if its row is freed under it: by a former leader's
	// late report, or by the rescue of a run that ignores its context.
	running sync.Mutex
}

func (a *attempts) Work(ctx context.Context, job *river.Job[envelope]) error {
	defer a.runner.count(-1)
	if a.next != nil {
		if !a.running.TryLock() {
			return a.putOff(job)
		}
		defer a.running.Unlock()
	}
	err := a.contained(ctx, job.Args.Body)
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // the bot is stopping; River keeps the job, and does not count the attempt
	}
	if a.next == nil {
		if err == nil {
			return nil
		}
		a.report(job.Kind, fmt.Errorf("job %d, attempt %d of %d: %w", job.ID, job.Attempt, job.MaxAttempts, err))
		return storableError{err}
	}
	if err != nil {
		a.report(job.Kind, err)
	}
	return a.putOff(job)
}

// putOff moves a routine's row to its next time.
func (a *attempts) putOff(job *river.Job[envelope]) error {
	now := a.runner.queue.clock.Now()
	from := now
	if from.Before(job.ScheduledAt) { // SQLite's times are rounded, so a run can be a moment early
		from = job.ScheduledAt
	}
	return river.JobSnooze(a.next(job.ScheduledAt, from).Sub(now))
}

func (a *attempts) NextRetry(job *river.Job[envelope]) time.Time {
	pauses := backoff.ExponentialBackOff{InitialInterval: firstRetry, MaxInterval: longestRetry, Multiplier: 2}
	for range job.Attempt - 1 {
		pauses.NextBackOff()
	}
	return a.runner.queue.clock.Now().Add(pauses.NextBackOff())
}

func (a *attempts) contained(ctx context.Context, body string) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return a.run(ctx, body)
}

// report sends the error where a failed task's goes: to the log, the metrics and bottest.
func (a *attempts) report(kind string, err error) {
	a.runner.background.Go("job "+kind, func(context.Context) error { return err })
}

// storableError has no NUL in its text. PostgreSQL would refuse that, and River would retry for ever
// the one statement that records the results of all jobs.
type storableError struct{ error }

func (e storableError) Error() string { return strings.ReplaceAll(e.error.Error(), "\x00", `\x00`) }

func (e storableError) Unwrap() error { return e.error }
