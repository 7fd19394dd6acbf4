package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	mostAtOnce    = 100
	pollInterval  = 500 * time.Millisecond
	tidyInterval  = time.Minute
	shutdownGrace = 1500 * time.Millisecond
	// abandonAfter is how long a shutdown waits in all, so that a job that ignores its context cannot hold it up.
	abandonAfter = 2500 * time.Millisecond
)

// runner works the jobs while this replica leads. Because only the leader does, a new leader knows
// that every job marked as running was cut off.
type runner struct {
	queue    *Queue
	declared map[string]declaration
	client   *river.Client[*sql.Tx]
	log      *slog.Logger

	// hurry and progress serve only tests and the playground.
	hurry    chan chan error
	progress *progress
}

func startRunner(q *Queue, config river.Config, cluster framework.Cluster, background *framework.Background) error {
	declared, err := q.work.close()
	if err != nil || len(declared) == 0 {
		return err
	}
	r := &runner{queue: q, declared: declared, log: config.Logger, hurry: make(chan chan error), progress: newProgress()}
	config.Workers = river.NewWorkers()
	for kind, work := range declared {
		river.AddWorkerArgs(config.Workers, envelope{kind: kind}, &worker{declaration: work, clock: q.clock, background: background, progress: r.progress})
	}
	config.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: mostAtOnce}}
	config.JobTimeout, config.FetchPollInterval = longestRun, pollInterval
	config.PollOnly, config.LeaderElectionDisabled = true, true
	config.FetchOnlyKnownKinds = true // the jobs of a plugin that is absent wait for its return
	config.Hooks = []rivertype.Hook{river.HookMetricEmitFunc(r.progress.noteFetch)}
	if r.client, err = river.NewClient(driverFor(q.db), &config); err != nil {
		return err
	}
	background.OnSettle(r.settle)
	background.Serve("jobs", func(ctx context.Context) error {
		cluster.Lead(ctx, "jobs", func(term context.Context) {
			r.lead(term)
			r.stop(ctx)
		})
		return nil
	})
	return nil
}

func (r *runner) lead(ctx context.Context) {
	db, clock := r.queue.db, r.queue.clock
	polls, tidies := time.NewTicker(pollInterval), time.NewTicker(tidyInterval)
	defer polls.Stop()
	defer tidies.Stop()
	err := r.takeOver(ctx)
	for started, failing := err == nil, false; ctx.Err() == nil; {
		if err != nil && !failing {
			r.log.Warn("jobs are held up, and will be tried again", "error", err)
		}
		failing = err != nil
		hurry := r.hurry
		if !started {
			hurry = nil
		}
		select {
		case <-ctx.Done():
		case <-polls.C:
			if started {
				err = release(ctx, db, clock.Now())
			} else {
				err = r.takeOver(ctx)
				started = err == nil
			}
		case <-tidies.C:
			err = r.tidy(ctx, clock.Now().Add(-lostAfter))
		case done := <-hurry:
			started, err = r.runDue(ctx)
			done <- err
		}
	}
}

// tidy frees the jobs that have been running since before lost, and deletes those that are finished.
func (r *runner) tidy(ctx context.Context, lost time.Time) error {
	now := r.queue.clock.Now()
	return errors.Join(rescue(ctx, r.queue.db, r.log, lost, now), deleteFinished(ctx, r.queue.db, now))
}

func (r *runner) takeOver(ctx context.Context) error {
	// The last leader's clock may have been ahead of this one.
	if err := r.tidy(ctx, r.queue.clock.Now().AddDate(1, 0, 0)); err != nil {
		return err
	}
	if err := plantRoutines(ctx, r.queue, r.declared); err != nil {
		return err
	}
	return r.start(ctx)
}

// start detaches River from ctx, so that stop decides when running jobs are cancelled.
func (r *runner) start(ctx context.Context) error {
	if err := release(ctx, r.queue.db, r.queue.clock.Now()); err != nil {
		return err
	}
	return r.client.Start(context.WithoutCancel(ctx))
}

// stop lets jobs finish for a moment at a shutdown, but not when the lead is lost: another replica is about to start.
func (r *runner) stop(bot context.Context) {
	ctx, abandon := context.WithCancel(context.Background())
	defer abandon()
	defer context.AfterFunc(bot, func() { time.AfterFunc(abandonAfter, abandon) })()
	if bot.Err() != nil {
		grace, cancel := context.WithTimeout(ctx, shutdownGrace)
		defer cancel()
		if r.client.Stop(grace) == nil {
			return
		}
	}
	if r.client.StopAndCancel(ctx) != nil {
		r.log.Warn("a job did not end with its context; it will run again")
	}
}
