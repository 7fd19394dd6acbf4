package jobs_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func every(name string, interval time.Duration) func(*fixture, *jobs.Queue) {
	return func(f *fixture, q *jobs.Queue) {
		q.Every("test.routine", interval, func(context.Context) error { return f.run(name) })
	}
}

func TestARoutineKeepsItsRhythm(t *testing.T) {
	each(t, every("daily", day), func(f *fixture) {
		f.wantCancel(f.queue, 1, false) // its row is not a job
		f.want(20 * time.Hour)
		f.Restart()
		f.want(6*time.Hour, "daily")
		f.want(21 * time.Hour)
		f.want(time.Hour, "daily")
		f.want(10*day, "daily") // missed runs are made up by one

		f.Restart(jobs.Plugin, declaring(func(q *jobs.Queue) { every("hourly", time.Hour)(f, q) }))
		f.want(time.Hour, "hourly")
		f.want(day, "hourly")
	})
}

func TestARoutineOutlivesItsFailures(t *testing.T) {
	each(t, every("panic", time.Hour), func(f *fixture) {
		for range 22 {
			f.want(30 * time.Minute)
			f.want(30*time.Minute, "panic")
			f.WantError("routine:test.routine: panic: no floor")
		}
	})
}

func TestCronGoesByItsZone(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{}, func(f *fixture, q *jobs.Queue) {
		q.Cron("utc", " 0  9 * * * ", func(context.Context) error { return f.run("utc") })
		q.Cron("tokyo", "CRON_TZ=Asia/Tokyo 0 9 * * *", func(context.Context) error { return f.run("tokyo") })
	})
	now := f.Discord.Now()
	f.want(now.Truncate(day).Add(2*day+23*time.Hour).Sub(now), "utc", "tokyo")
	f.want(time.Hour, "tokyo")
	f.want(8 * time.Hour)
	f.want(time.Hour, "utc")
}

func TestReplicasRunEachThingOnceAndNeverSideBySide(t *testing.T) {
	t.Parallel()
	var running atomic.Int32
	entered, leave := make(chan struct{}, 10), make(chan struct{})
	f := start(t, bottest.Config{Database: dbtest.Postgres(t), Replicas: 3}, func(f *fixture, q *jobs.Queue) {
		q.Every("test.routine", time.Hour, func(context.Context) error {
			defer running.Add(-1)
			if running.Add(1) > 1 {
				t.Error("the routine overlaps itself")
			}
			entered <- struct{}{}
			<-leave
			return f.run("routine")
		})
		jobs.Handle(q, func(_ context.Context, job task) error {
			close(leave) // a second run would panic
			return f.run(job.Text)
		})
	})
	f.after(2*time.Hour, "job")
	f.Discord.Skip(time.Hour)
	<-entered
	f.Discord.Skip(time.Hour) // the routine falls due again, and goes on until the job has been fetched
	f.want(0, "routine", "job")
	f.want(time.Hour, "routine")
}
