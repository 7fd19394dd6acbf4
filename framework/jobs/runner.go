package jobs

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	mostAtOnce = 100
	// pollInterval is how soon a job that falls due is fetched while others are running.
	pollInterval = 500 * time.Millisecond
	tidyInterval = time.Minute
	// finishGrace is what running jobs get while the bot still answers. It leaves half of a stop's time for handlers.
	finishGrace   = 10 * time.Second
	shutdownGrace = 1500 * time.Millisecond
	// abandonAfter is how long a shutdown waits in all, so that a job that ignores its context cannot hold it up.
	abandonAfter = 2500 * time.Millisecond
)

// runner runs River on the leading replica, and only while jobs are due: River polls for as long as it runs.
// Because no one else works our jobs, one that is marked as running while River is stopped was cut off.
type runner struct {
	table
	config     river.Config
	background *framework.Background
	worker     *framework.Worker[struct{}]
	// swept says that this process has removed the routines that it does not declare.
	swept atomic.Bool

	// unfinished counts the jobs that River has fetched and not yet worked. idle is signalled when none is left.
	unfinished atomic.Int64
	idle       chan struct{}
	// finishing is closed when no more jobs are to start.
	finishing chan struct{}
}

func startRunner(q *Queue, config river.Config) error {
	declared, err := q.work.close()
	if err != nil || len(declared) == 0 {
		return err
	}
	r := &runner{table: newTable(q, declared, config.Logger), background: q.background, idle: make(chan struct{}, 1), finishing: make(chan struct{})}
	q.background.OnStopping(r.finish)
	config.Workers = river.NewWorkers()
	for kind, work := range declared {
		river.AddWorkerArgs(config.Workers, envelope{kind: kind}, &attempts{declaration: work, runner: r})
	}
	config.Queues = map[string]river.QueueConfig{queueName: {MaxWorkers: mostAtOnce}}
	config.JobTimeout, config.FetchPollInterval = longestRun, pollInterval
	config.PollOnly, config.LeaderElectionDisabled = true, true
	config.FetchOnlyKnownKinds = true // the jobs of a plugin that is absent wait for its return
	config.Hooks = []rivertype.Hook{river.HookMetricEmitFunc(func(_ context.Context, emitted *rivertype.HookMetricEmitParams) {
		if fetch, ok := emitted.Metric.(*rivertype.JobGetAvailableCountMetric); ok {
			r.count(int64(fetch.Count))
		}
	})}
	r.config = config
	r.worker = framework.NewWorker(q.background, framework.Work[struct{}]{
		Name: "jobs", LeaderOnly: true, Due: r.due, Run: r.run, FirstRest: pollInterval, LongestRest: 10 * pollInterval,
	})
	q.worker.Store(r.worker)
	return nil
}

func (r *runner) count(change int64) {
	if r.unfinished.Add(change) == 0 {
		select {
		case r.idle <- struct{}{}:
		default:
		}
	}
}

// due foretells only jobs. Routines wait for the end of a skip in time, and so run once however long it is.
func (r *runner) due(ctx context.Context, now time.Time) (keys []struct{}, next time.Time, err error) {
	found, err := r.survey(ctx, now, !r.background.Skipping())
	if found.due || found.untidy || !r.swept.Load() {
		keys = make([]struct{}, 1)
	}
	if found.nextRoutine.After(now) {
		r.worker.WakeAt(found.nextRoutine)
	}
	return keys, found.nextJob, err
}

func (r *runner) run(ctx context.Context, _ struct{}) error {
	if !r.swept.Load() {
		if err := r.forgetRoutines(ctx); err != nil {
			return err
		}
		r.swept.Store(true)
	}
	for {
		found, err := r.survey(ctx, r.queue.clock.Now(), !r.background.Skipping())
		switch {
		case err != nil:
		case found.untidy:
			err = r.tidy(ctx, endOfTime)
		case found.due:
			err = r.work(ctx)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// work runs River until it has nothing in hand. It fetches as it starts, and writes all results as it stops.
func (r *runner) work(ctx context.Context) error {
	select {
	case <-r.finishing:
		<-ctx.Done()
		return ctx.Err()
	default:
	}
	config := r.config
	client, err := river.NewClient(driverFor(r.db), &config)
	if err == nil {
		err = r.release(ctx, !r.background.Skipping())
	}
	if err != nil {
		return err
	}
	select {
	case <-r.idle:
	default:
	}
	if err := client.Start(context.WithoutCancel(ctx)); err != nil { // so that stop decides when jobs are cancelled
		return err
	}
	defer r.stop(client)
	polls, tidies := time.NewTicker(pollInterval), time.NewTicker(tidyInterval)
	defer polls.Stop()
	defer tidies.Stop()
	for {
		// A failure here must not cut jobs off. It is met again, and reported, once they are done.
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.finishing:
			return client.Stop(ctx)
		case <-polls.C:
			_ = r.release(ctx, !r.background.Skipping())
		case <-tidies.C:
			_ = r.tidy(ctx, r.queue.clock.Now().Add(-lostAfter))
		case <-r.idle:
			if r.unfinished.Load() > 0 {
				continue
			}
			return r.drain(ctx, client)
		}
	}
}

// drain stops a client that seemed idle. Should it have fetched a job at the last moment, another takes over meanwhile.
func (r *runner) drain(ctx context.Context, client *river.Client[*sql.Tx]) error {
	for ctx.Err() == nil {
		patience, cancel := context.WithTimeout(ctx, pollInterval)
		err := client.Stop(patience)
		if cancel(); err == nil {
			return nil
		}
		if r.unfinished.Load() > 0 && ctx.Err() == nil {
			_ = r.work(ctx) // if it cannot start, the next round tries again
		}
	}
	return ctx.Err()
}

// finish starts no more jobs, and waits for those that are running.
func (r *runner) finish(ctx context.Context) {
	close(r.finishing)
	ctx, cancel := context.WithTimeout(ctx, finishGrace)
	defer cancel()
	for looks := time.Tick(10 * time.Millisecond); r.unfinished.Load() > 0 && ctx.Err() == nil; {
		<-looks
	}
}

// stop lets jobs finish for a moment at a shutdown, but not when the lead is lost: another replica is about to start.
func (r *runner) stop(client *river.Client[*sql.Tx]) {
	bot := r.background.Context()
	ctx, abandon := context.WithCancel(context.Background())
	defer abandon()
	defer context.AfterFunc(bot, func() { time.AfterFunc(abandonAfter, abandon) })()
	if bot.Err() != nil {
		grace, cancel := context.WithTimeout(ctx, shutdownGrace)
		defer cancel()
		if client.Stop(grace) == nil {
			return
		}
	}
	if client.StopAndCancel(ctx) != nil {
		r.log.Warn("a job did not end with its context; it will run again")
	}
}
