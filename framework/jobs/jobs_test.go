package jobs_test

import (
	"context"
	"errors"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const day = 24 * time.Hour

type task struct {
	Text string `json:"text"`
}

func (task) Kind() string { return "test.task" }

func declaring(declare func(*jobs.Queue)) framework.Plugin {
	return framework.Plugin{Name: "test", Requires: []string{"jobs"}, Options: fx.Invoke(declare)}
}

// fixture is a bot that notes each run of a task or a routine.
type fixture struct {
	*bottest.Bot
	t      *testing.T
	plugin framework.Plugin
	queue  *jobs.Queue
	db     *bun.DB
	began  time.Time
	ran    chan struct{}

	mu   sync.Mutex
	runs []string
}

func start(t *testing.T, config bottest.Config, declare func(*fixture, *jobs.Queue)) *fixture {
	t.Helper()
	f := &fixture{t: t, ran: make(chan struct{})}
	f.plugin = declaring(func(q *jobs.Queue) { declare(f, q) })
	config.Options = fx.Populate(&f.queue, &f.db)
	f.Bot = config.New(t, jobs.Plugin, f.plugin)
	f.began = f.Discord.Now()
	return f
}

func each(t *testing.T, declare func(*fixture, *jobs.Queue), test func(*fixture)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) { test(start(t, bottest.Config{Database: url}, declare)) })
}

func tasks(f *fixture, q *jobs.Queue) {
	jobs.Handle(q, func(_ context.Context, job task) error { return f.run(job.Text) })
}

func (f *fixture) run(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch f.runs = append(f.runs, name); name {
	case "fail":
		return errors.New("no luck")
	case "give up":
		return jobs.GiveUp(errors.New("no hope"))
	case "panic":
		panic("no floor")
	}
	return nil
}

func (f *fixture) after(delay time.Duration, text string) jobs.ID {
	f.t.Helper()
	id, err := f.queue.After(f.t.Context(), delay, task{text})
	if err != nil {
		f.t.Fatal(err)
	}
	return id
}

// want skips ahead, and asserts what has run since the last call, in any order.
func (f *fixture) want(skip time.Duration, runs ...string) {
	f.t.Helper()
	f.Skip(skip)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(slices.Sorted(slices.Values(f.runs)), slices.Sorted(slices.Values(runs))) {
		f.t.Errorf("after %s more these ran: %q; want %q", skip, f.runs, runs)
	}
	f.runs = nil
}

func (f *fixture) wantCancel(q *jobs.Queue, id jobs.ID, want bool) {
	f.t.Helper()
	if got, err := q.Cancel(f.t.Context(), id); got != want || err != nil {
		f.t.Errorf("Cancel(%d) = %v, %v; want %v", id, got, err, want)
	}
}

func TestAJobRunsOnceAtItsTimeAfterARestart(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		const awkward = "a\x00b \\u0000 '\"? $1 界"
		f.after(time.Hour, awkward)
		f.after(400*day, "next year")
		f.after(-time.Hour, "now")
		f.want(0, "now")
		f.Restart()
		f.want(50 * time.Minute)
		f.want(10*time.Minute, awkward)
		f.Restart(jobs.Plugin) // without the plugin its jobs wait
		f.want(400 * day)
		f.Restart(jobs.Plugin, f.plugin)
		f.want(0, "next year")
		f.want(day)
		if log := f.Log(); strings.Contains(log, "level=WARN") || strings.Contains(log, "level=ERROR") {
			f.t.Errorf("the log has complaints:\n%s", log)
		}
	})
}

func TestMoreJobsThanWorkersAllRun(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		for range 250 {
			f.after(time.Hour, "x")
		}
		f.want(time.Hour, slices.Repeat([]string{"x"}, 250)...)
	})
}

func TestFailuresAreReportedAndRetriedUpToALimit(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		f.after(0, "fail")
		f.after(0, "give up")
		panics := f.after(0, "panic")
		f.want(0, "fail", "give up", "panic")
		f.WantError("attempt 1 of 20: no luck")
		f.WantError("no hope")
		f.WantError("panic: no floor")
		f.want(15*time.Second, "fail", "panic")
		f.WantError("panic: no floor")
		f.wantCancel(f.queue, panics, true)
		f.want(100*time.Second, "fail", "fail") // after 30 s and 60 s more
		f.want(2*day, slices.Repeat([]string{"fail"}, 16)...)
		f.want(30 * day)
		f.WantError("no luck")
	})
}

func TestCancellingAndTransactions(t *testing.T) {
	each(t, tasks, func(f *fixture) {
		cancelled, spared := f.after(time.Hour, "cancelled"), f.after(time.Hour, "spared")
		f.wantCancel(f.queue, cancelled, true)
		f.wantCancel(f.queue, cancelled, false)
		for text, outcome := range map[string]error{"committed": nil, "rolled back": errors.New("undo")} {
			err := f.db.RunInTx(f.t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
				if outcome != nil {
					f.wantCancel(f.queue.In(tx), spared, true)
				}
				_, err := f.queue.In(tx).After(ctx, time.Hour, task{text})
				return errors.Join(err, outcome)
			})
			if !errors.Is(err, outcome) {
				f.t.Fatal(err)
			}
		}
		f.want(time.Hour, "committed", "spared")
		f.wantCancel(f.queue, spared, false)
	})
}

func TestAShutdownCancelsASlowJobAndKeepsIt(t *testing.T) {
	t.Parallel()
	var first sync.Once
	running := make(chan struct{})
	f := start(t, bottest.Config{}, func(f *fixture, q *jobs.Queue) {
		jobs.Handle(q, func(ctx context.Context, job task) (err error) {
			first.Do(func() {
				close(running)
				<-ctx.Done()
				err = errors.New("interrupted")
			})
			if err != nil {
				return err
			}
			return f.run(job.Text)
		})
	})
	id := f.after(0, "slow")
	<-running // by the timers alone, as in production
	f.wantCancel(f.queue, id, false)
	f.Restart()
	f.want(0, "slow")
}

type hidden struct{ text string }

func (h hidden) Kind() string { return "test.hidden" + h.text }

func TestMistakes(t *testing.T) {
	t.Parallel()
	nothing := func(context.Context) error { return nil }
	err := bottest.Config{}.StartError(t, jobs.Plugin, declaring(func(q *jobs.Queue) {
		jobs.Handle(q, func(context.Context, task) error { return nil })
		jobs.Handle(q, func(context.Context, task) error { return nil })
		jobs.Handle(q, func(context.Context, *task) error { return nil })
		jobs.Handle(q, func(context.Context, hidden) error { return nil })
		q.Every("too often", time.Hour, nothing)
		q.Every("zero", 0, nothing)
		q.Cron("short", "* *", nothing)
		q.Cron("zone", "CRON_TZ=UTC", nothing)
		q.Cron("never", "0 0 30 2 *", nothing)
	}))
	for _, want := range []string{
		`"test.task": it is declared twice`, "jobs_test.TestMistakes.func2 and by", "not a pointer", "field text: it must be exported", `"too often": its name`,
		"the least is 1s", `"short": the schedule "* *"`, `"zone": the schedule`, "never comes",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
	f := start(t, bottest.Config{}, tasks)
	if _, err := f.queue.After(t.Context(), 0, brew{}); err == nil || !strings.Contains(err.Error(), "nothing handles") {
		t.Errorf("a job with no handler: %v", err)
	}
	if _, err := f.queue.At(t.Context(), time.Date(12000, 1, 1, 0, 0, 0, 0, time.UTC), task{}); err == nil {
		t.Error("a job in the year 12000 was accepted")
	}
}

func TestASkipStopsAtEachJobAndRunsARoutineOnce(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) {
		every("hourly", time.Hour)(f, q)
		jobs.Handle(q, func(ctx context.Context, job task) (err error) {
			if job.Text == "first" {
				_, err = q.After(ctx, day, task{"second"})
			}
			return errors.Join(err, f.run(job.Text+" on day "+strconv.Itoa(int(f.Discord.Now().Sub(f.began)/day))))
		})
	}, func(f *fixture) {
		f.after(day, "first")
		f.after(5*day, "third")
		f.want(400*day, "first on day 1", "second on day 2", "third on day 5", "hourly")
	})
}

func TestAJobRunsSoonAfterItsTransactionWithoutAnyPoll(t *testing.T) {
	each(t, func(f *fixture, q *jobs.Queue) {
		jobs.Handle(q, func(context.Context, task) error { close(f.ran); return nil })
	}, func(f *fixture) {
		must(f.t, f.db.RunInTx(f.t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
			_, err := f.queue.In(tx).After(ctx, 0, task{})
			return err
		}))
		select {
		case <-f.ran:
		case <-time.After(30 * time.Second): // the next look is a minute away
			f.t.Error("the commit did not wake the queue")
		}
	})
}

// It is not parallel, since it looks at all goroutines.
func TestRiverDoesNotRunWhileNothingIsDue(t *testing.T) {
	f := start(t, bottest.Config{}, tasks)
	f.after(0, "now")
	f.after(day, "later")
	f.want(0, "now")
	var stacks strings.Builder
	must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
	if strings.Contains(stacks.String(), "fetchPollLoop") {
		t.Error("River is polling")
	}
}
