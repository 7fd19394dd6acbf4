package jobs_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

func (f *fixture) wantRows(where string, want int64) {
	f.t.Helper()
	if got, err := f.db.NewSelect().Table("river_job").Where(where).Count(f.t.Context()); got != want || err != nil {
		f.t.Errorf("%d jobs have %s (%v), want %d", got, where, err, want)
	}
}

func TestAnyErrorTextCanBeStored(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) {
		jobs.Handle(q, func(_ context.Context, job task) error {
			if err := f.run(job.Text); err != nil {
				return errors.Join(err, errors.New("binary \x00\xff"))
			}
			return nil
		})
	}, func(f *fixture) {
		for _, text := range []string{"fail", "give up", "bystander"} {
			f.after(time.Hour, text)
		}
		f.want(time.Hour, "fail", "give up", "bystander")
		f.want(20*time.Second, "fail")
		f.WantError("binary")
	})
}

func TestFinishedJobsGoAndFailedOnesStayAWeek(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		f.after(0, "done")
		f.after(0, "give up")
		f.want(0, "done", "give up")
		f.WantError("no hope")
		for _, kept := range []int64{1, 0} {
			f.Skip(6 * day)
			f.Restart()
			f.after(0, "latest") // once this has run, the new leader has tidied
			f.want(0, "latest")
			f.wantRows("errors IS NOT NULL", kept)
			f.wantRows("true", kept)
		}
	})
}

func TestJobsStartAfterThePluginsHooks(t *testing.T) {
	t.Parallel()
	var ran atomic.Bool
	bottest.New(t, jobs.Plugin, framework.Plugin{Name: "late", Options: fx.Invoke(func(q *jobs.Queue, lifecycle fx.Lifecycle) {
		lifecycle.Append(fx.StartHook(func(ctx context.Context) error {
			jobs.Handle(q, func(context.Context, task) error { ran.Store(true); return nil }) // this panics once jobs are running
			_, err := q.After(ctx, 0, task{})
			return err
		}))
	})})
	if !ran.Load() {
		t.Error("the job did not run")
	}
}

func TestARoutineThatIsFreedWhileItRunsDoesNotOverlapItself(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	entered, leave := make(chan struct{}), make(chan struct{})
	f := start(t, bottest.Config{}, func(_ *fixture, q *jobs.Queue) {
		q.Every("test.routine", time.Hour, func(context.Context) error {
			if runs.Add(1) == 1 {
				close(entered)
				<-leave
			}
			return nil
		})
	})
	f.Discord.Skip(time.Hour)
	<-entered
	// As a former leader does when it gets through to the database again, and reports the run that it broke off.
	_, err := f.db.ExecContext(t.Context(), `UPDATE river_job SET state = 'available'`)
	must(t, err)
	for putOff := false; !putOff; {
		must(t, wait.For(t.Context(), 20*time.Millisecond))
		putOff, err = f.db.NewSelect().Table("river_job").Where("state = 'scheduled'").Exists(t.Context())
		must(t, err)
	}
	if close(leave); runs.Load() != 1 {
		t.Error("the routine overlaps itself")
	}
}

// deposable is a cluster in which the test can end a term of the jobs' leader.
type deposable struct {
	framework.Cluster
	terms chan context.CancelFunc
}

func (d deposable) Lead(ctx context.Context, name string, work func(context.Context)) {
	if name != "jobs" {
		d.Cluster.Lead(ctx, name, work)
		return
	}
	for ctx.Err() == nil {
		term, end := context.WithCancel(ctx)
		d.terms <- end
		work(term)
	}
}

func TestLosingTheLeadCancelsAJobAndKeepsIt(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	var queue *jobs.Queue
	running, terms := make(chan struct{}), make(chan context.CancelFunc, 2)
	b := bottest.Config{Options: fx.Decorate(func(c framework.Cluster) framework.Cluster { return deposable{c, terms} })}.
		New(t, jobs.Plugin, declaring(func(q *jobs.Queue) {
			queue = q
			jobs.Handle(q, func(ctx context.Context, _ task) error {
				if runs.Add(1) == 1 {
					close(running)
					<-ctx.Done()
				}
				return ctx.Err()
			})
		}))
	_, err := queue.After(t.Context(), 0, task{})
	must(t, err)
	<-running
	(<-terms)()
	if b.Settle(); runs.Load() != 2 {
		t.Errorf("the job ran %d times, want 2", runs.Load())
	}
}

func TestAJobThatCrashesEachAttemptRunsOutOfThem(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		fatal := f.after(time.Hour, "fatal")
		f.after(time.Hour, "bystander")
		_, err := f.db.ExecContext(f.t.Context(),
			`UPDATE river_job SET state = 'running', attempted_at = created_at, attempt = CASE WHEN id = ? THEN 20 ELSE 19 END`, int64(fatal))
		must(f.t, err)
		f.Restart()
		f.want(time.Hour, "bystander")
		f.wantRows("state = 'discarded'", 1)
		if n := strings.Count(f.Log(), "gave up a job"); n != 1 {
			f.t.Errorf("the log tells of %d jobs that were given up, want 1", n)
		}
	})
}

func TestAnotherProgramsJobsAreLeftAlone(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) { tasks(f, q); every("daily", day)(f, q) }, func(f *fixture) {
		long := f.Discord.Now().Add(-30 * day)
		var ids []jobs.ID
		for _, queue := range []string{"default", "billing"} {
			for _, kind := range []string{"billing.charge", "test.task", "routine:theirs"} {
				for _, state := range []string{"available", "scheduled", "retryable", "running", "completed", "discarded"} {
					var id jobs.ID
					must(f.t, f.db.NewRaw(`INSERT INTO river_job (kind, queue, state, attempt, max_attempts, args, attempted_at, scheduled_at, finalized_at)
						VALUES (?0, ?1, ?2, 1, 25, '{"body": "x"}', ?3, ?3, ?4) RETURNING id`, kind, queue, state, long,
						map[string]*time.Time{"completed": &long, "discarded": &long}[state]).Scan(f.t.Context(), &id))
					ids = append(ids, id)
				}
			}
		}
		f.Restart()
		f.after(time.Hour, "ours")
		f.want(day, "ours", "daily")
		for _, id := range ids {
			f.wantCancel(f.queue, id, false)
		}
		for _, state := range []string{"available", "scheduled", "retryable", "running", "completed", "discarded"} {
			f.wantRows("queue <> 'buttonwood' AND attempt = 1 AND state = '"+state+"'", 6)
		}
	})
}

func TestJobsInRiversDefaultQueueStillRun(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) { tasks(f, q); every("daily", day)(f, q) }, func(f *fixture) {
		f.want(12 * time.Hour)
		f.after(time.Hour, "kept")
		cancelled := f.after(time.Hour, "cancelled")
		f.Restart(jobs.Plugin)
		_, err := f.db.ExecContext(f.t.Context(), "UPDATE river_job SET queue = 'default'") // where the first release put them
		must(f.t, err)
		f.wantCancel(f.queue, cancelled, true)
		f.Restart(jobs.Plugin, f.plugin)
		f.want(12*time.Hour, "kept", "daily")
	})
}

func TestRoutinesAndRetriesRecoverFromAClockThatWasAhead(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) {
		every("every", day)(f, q)
		q.Cron("test.cron", "@daily", func(context.Context) error { return f.run("cron") })
		jobs.Handle(q, func(context.Context, task) error {
			if f.Discord.Now().Sub(f.began) > 300*day {
				return f.run("fail")
			}
			return f.run("retry")
		})
	}, func(f *fixture) {
		f.want(365*day, "every", "cron")
		f.after(0, "")
		f.want(0, "fail")
		f.WantError("no luck")
		f.Discord.Skip(-365 * day)
		f.want(day, "every", "cron", "retry")
	})
}
