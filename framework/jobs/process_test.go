package jobs_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const remindBot = "github.com/buttonwood-go/buttonwood/examples/remind"

func TestMain(m *testing.M) { botproc.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startDiscord(t *testing.T) *emulator.Discord {
	t.Helper()
	d, err := emulator.Start(emulator.Config{Deadline: time.Minute})
	must(t, err)
	t.Cleanup(d.Close)
	return d
}

func TestAJobKilledMidRunRunsAgainAtTheNextStart(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		d := startDiscord(t)
		guild, err := d.AddGuild(emulator.Guild{Name: "Test"})
		must(t, err)
		channel := guild.Channels[0].ID
		bot := botproc.New(t, remindBot, d).With("DATABASE_URL="+url, botproc.HTTP)
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()

		first := bot.Serve()
		d.SetInteractionsURL(first.InteractionsURL())
		held := d.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Hold: true, Drop: true})
		defer held.Remove()
		_, err = d.As(d.Owner().ID, channel).Slash("remind", emulator.Values{"in": "1s", "text": "stretch"})
		must(t, err)
		select {
		case <-held.Struck():
		case <-ctx.Done():
			t.Fatal("the job never started")
		}
		first.Kill()

		second := bot.Serve()
		must(t, d.Wait(ctx, func() bool { return slices.ContainsFunc(d.Messages(0, channel), emulator.Message.Pings) }))
		second.Stop()
	})
}

func TestSimultaneousStartsAllMigrate(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		bot := botproc.New(t, remindBot, startDiscord(t)).With("DATABASE_URL=" + url)
		var processes []*botproc.Process
		for range 4 {
			processes = append(processes, bot.Start("commands", "sync")) // this builds the bot and does not start it
		}
		for _, process := range processes {
			if result := process.Wait(); result.Code != 0 {
				t.Errorf("a process failed: %+v", result)
			}
		}
		_, err := dbtest.Open(t, url).NewSelect().Table("river_job").Count(t.Context())
		must(t, err)
	})
}

func TestJobsAndRoutinesMoveToPostgres(t *testing.T) {
	t.Parallel()
	from, to := dbtest.SQLite(t), dbtest.Postgres(t)
	declare := func(f *fixture, q *jobs.Queue) {
		tasks(f, q)
		every("daily", day)(f, q)
	}
	before := start(t, bottest.Config{Database: from}, declare)
	before.after(time.Hour, "copied")
	before.Stop()
	if result := botproc.New(t, remindBot, startDiscord(t)).With("DATABASE_URL="+from).Run("db", "copy", to); result.Code != 0 {
		t.Fatalf("the copy failed: %+v", result)
	}
	after := start(t, bottest.Config{Database: to}, declare)
	after.after(time.Hour, "new")
	after.want(day, "copied", "new", "daily")
}
