package faults_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func onBothDatabases(t *testing.T, test func(t *testing.T, create func(testing.TB) string)) {
	t.Parallel()
	for name, create := range map[string]func(testing.TB) string{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, create)
		})
	}
}

// On SQLite each process starts when the last has exited. On PostgreSQL it is standing by already.
func TestTwentyDeploysLoseNothingAndDoubleNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, create func(testing.TB) string) {
		url := create(t)
		w := newWorld(t, deployBot, url)
		w.bot = w.bot.With("EXTRA=state", "LOG_LEVEL=info")
		p := w.connect(false)
		traffic := w.startTraffic()
		for range 20 {
			traffic.flow(p)
			old := p
			if database.IsPostgresURL(url) {
				p = w.launch()
				p.WaitLog("msg=started")
			}
			if old.Stop(); p == old {
				p = w.launch()
			}
			w.wantResumed(p, true)
			traffic.handedOver(old, p)
		}
		traffic.finish()
		if len(traffic.lapses) == 20 {
			t.Error("no deploy was quick enough to be held to the promise")
		}
		w.ann.run("roles").want(w.roleNames())
		for _, request := range w.discord.Requests() {
			if request.Method == http.MethodGet && strings.Contains(request.Path, "/guilds/") {
				t.Errorf("the state was not handed over: %s", request.Path)
			}
		}
		if missed := logged("missed", w.processes...); len(missed) != 1 {
			t.Errorf("the plugin was told %d times of missed events, want only at the first start", len(missed))
		}
	})
}

func TestAKillAtAnyStepOfADeployDoublesNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, create func(testing.TB) string) {
		for _, step := range []struct {
			name, after string
			starting    bool
		}{
			{"told to stop", "msg=stopping", false},
			{"waiting for slow work", "Answering on while", false},
			{"session stored", "Stored the gateway session", false},
			{"starting", "msg=listening", true},
			{"session taken", "Resuming the stored", true},
			{"replaying", "msg=ran", true},
			{"resumed", connected, true},
		} {
			t.Run(step.name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t, deployBot, create(t))
				p := w.connect(false)
				traffic := w.startTraffic()
				traffic.flow(p)
				if step.starting {
					p.Stop()
					p = w.launch()
				} else {
					p.WaitLog("msg=ran id=" + w.ann.run("slow", "3s").ID.String()) // or the stop may leave it to the next process
					p.Signal(syscall.SIGTERM)
				}
				p.WaitLog(step.after)
				p.Kill()
				p = w.launch()
				if p.WaitLog(connected) == "false" {
					p.WaitLog("msg=missed")
				}
				traffic.flow(p)
				traffic.stop()
				p.Stop()
				w.wantNothingTwice()
			})
		}
	})
}

func TestSlowWorkDoesNotHoldTheDoorShut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, deployBot, dbtest.SQLite(t))
	w.bot = w.bot.With("EXTRA=laggy")
	p := w.connect(false, "LAG=1s")
	running := w.ann.run("slow", "4s")
	p.WaitLog("msg=ran")
	var reactions []string
	for range 40 {
		id, err := react(w.ann.Client)
		w.check(err)
		reactions = append(reactions, id)
	}
	p.Signal(syscall.SIGTERM)
	p.WaitLog("Answering on while")
	waiting := w.ann.run("slow", "1ms")
	w.ann.run("panel").want("panel")
	if _, finished := running.shown(); finished {
		t.Log("this machine was too slow to tell whether the bot answered meanwhile")
	}
	running.want("done")
	if code := p.Wait().Code; code != 0 {
		t.Errorf("exit status %d", code)
	}

	next := w.connect(true)
	waiting.wantRefusal("done") // private, as it was deferred
	next.WaitLog("msg=lagged id=" + reactions[len(reactions)-1])
	if heard := logged("lagged", p, next); !slices.Equal(heard, reactions) || len(logged("lagged", next)) == 0 {
		t.Errorf("the slow listener heard %v, want %v, some of them after the restart", heard, reactions)
	}
	w.wantNothingTwice()
}

func TestAReplayedInteractionIsAsOldAsItsID(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		skew time.Duration
		idle bool // so the bot has never read Discord's clock
	}{
		"same clock": {}, "2 s behind": {skew: 2 * time.Second}, "2 s ahead": {skew: -2 * time.Second},
		"idle": {idle: true}, "idle and an hour behind": {time.Hour, true}, "idle and an hour ahead": {-time.Hour, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorldWith(t, deployBot, dbtest.SQLite(t), emulator.Config{
				Deadline: 3 * time.Second, Now: func() time.Time { return time.Now().Add(c.skew) },
			})
			w.mayBeLate = true
			p := w.connect(false)
			if !c.idle {
				_ = w.ann.run("panel").Wait(t.Context())
			}
			p.Stop()
			lost := w.ann.run("slow", "0s")
			<-time.After(1600 * time.Millisecond)
			hurried := w.ann.run("slow", "2s")
			<-lost.Done()
			<-time.After(200 * time.Millisecond)
			p = w.connect(true)
			<-hurried.Done()
			p.Stop()

			ran := logged("ran", p)
			if slices.Contains(ran, lost.ID.String()) {
				t.Error("an interaction ran although its user had been told that it failed")
			}
			// Deferred only after the usual 1.5 s, it would have been 3.1 s old.
			if age := loggedAt(p, "Connected").Sub(hurried.Sent); age < 2400*time.Millisecond {
				hurried.want("done")
			} else {
				t.Logf("the start was too slow to tell whether the bot hurried: the command was %v old", age)
			}
		})
	}
}

func TestASessionIsResumedOnlyIfNothingHasChanged(t *testing.T) {
	t.Parallel()
	w := newWorld(t, deployBot, dbtest.SQLite(t))
	p := w.connect(false)
	p.WaitLog(`reason="none is stored`)
	for _, change := range []struct{ setting, reason string }{
		{"EXTRA=typing", "the intents have changed"},
		{"SHARD_COUNT=2", "the number of shards has changed from 1"},
		{"SHARD_COUNT=1", "the number of shards has changed from 2"},
	} {
		p.Stop()
		w.bot = w.bot.With(change.setting)
		p = w.connect(false)
		p.WaitLog(`Starting a new gateway session.*` + change.reason)
	}
	p.Stop()
	w.discord.InvalidateSessions()
	p = w.connect(false)
	p.WaitLog("declared the session invalid")
	p.WaitLog("msg=missed")
	if answer := w.ann.run("ping").answer().Content; !strings.HasPrefix(answer, "Pong!") {
		t.Errorf("/ping answered %q", answer)
	}
}

func TestAPluginThatSetsItselfUpAtConnectingDoesSoAfterAResume(t *testing.T) {
	t.Parallel()
	w := newWorld(t, deployBot, dbtest.SQLite(t))
	w.bot = w.bot.With("EXTRA=setup")
	p := w.connect(false)
	_, err := w.discord.AddRole(w.guild.ID, emulator.Role{Name: "new"})
	w.check(err)
	w.addGuild()
	w.until("the second guild", func() bool { return len(logged("guild", p)) == 2 })
	for range 2 {
		p.Stop()
		p = w.connect(true)
		p.WaitLog(fmt.Sprintf("msg=ready as=%s guilds=2", w.discord.Bot().ID))
		p.WaitLog("msg=guild roles=" + w.roleNames())
	}
	if p.Stop(); len(logged("guild", p)) != 2 || len(logged("missed", p)) != 0 {
		t.Errorf("it heard of guilds %v, and of missed events in %v", logged("guild", p), logged("missed", p))
	}
}

func TestChangingTheShardCountInARollingRestartDoublesNothing(t *testing.T) {
	t.Parallel()
	w := newWorldWith(t, deployBot, dbtest.Postgres(t), emulator.Config{MaxConcurrency: 16})
	old := w.connect(false, "SHARD_COUNT=1")
	traffic := w.startTraffic()
	next := w.launch("SHARD_COUNT=2")
	next.WaitLog("another number of shards")
	next.WaitReady()
	traffic.flow(old)
	if sessions := w.discord.Sessions(); len(sessions) != 1 {
		t.Errorf("sessions %+v", sessions)
	}
	old.Stop()
	traffic.flow(next)
	w.until("both shards", func() bool { return len(w.discord.Sessions()) == 2 })
	traffic.stop()
	next.Stop()
	w.wantNothingTwice()
}
