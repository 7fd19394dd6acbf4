package state_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

// deploys is one bot on a real gateway socket, whose plugin may change from start to start.
type deploys struct {
	*testing.T
	d      *emulator.Discord
	guild  emulator.ID
	config app.Config
	// lines has the log, and what listeners say.
	lines chan []byte
}

func newDeploys(t *testing.T) *deploys {
	t.Parallel()
	w := &deploys{T: t, d: get(emulator.Start(emulator.Config{})), lines: make(chan []byte, 10_000)}
	t.Cleanup(w.d.Close)
	w.guild = get(w.d.AddGuild(emulator.Guild{Name: "Test"})).ID
	w.config = app.Config{
		Token: w.d.Token(), Database: filepath.Join(t.TempDir(), "bot.db"), Log: slog.New(slog.NewTextHandler(w, nil)),
		Settings: map[string]string{"DISCORD_API_URL": w.d.URL(), "SYNC_COMMANDS": "false"},
	}
	return w
}

func (w *deploys) Write(line []byte) (int, error) {
	w.lines <- bytes.Clone(line)
	return len(line), nil
}

func (w *deploys) say(line string) error {
	w.lines <- []byte(line)
	return nil
}

// await returns how many lines came before the one with the text.
func (w *deploys) await(text string) (skipped int) {
	w.Helper()
	for patience := time.After(time.Minute); ; skipped++ {
		select {
		case line := <-w.lines:
			if bytes.Contains(line, []byte(text)) {
				return skipped
			}
		case <-patience:
			w.Fatalf("no line has %q", text)
		}
	}
}

func (w *deploys) start(p framework.Plugin) (stop func()) {
	bot := get(w.config.Start(w.Context(), p))
	stop = func() { must(w, bot.Stop(context.Background())) }
	w.Cleanup(func() { _ = bot.Stop(context.Background()) })
	return stop
}

func TestAVersionThatBeginsToKeepMembersGetsThemAfterAResume(t *testing.T) {
	w := newDeploys(t)
	ann := w.d.AddUser(emulator.User{Username: "ann"}).ID
	must(t, w.d.AddMember(w.guild, ann))
	p := plugin(allIntents,
		framework.OnEvent(gateway.EventTypeGuildCreate, func(_ context.Context, g struct{ Unavailable *bool }) error {
			return w.say(fmt.Sprint("guild, as at a join: ", g.Unavailable == nil))
		}),
		framework.On(func(context.Context, gateway.EventGuildMembersChunk) error { return w.say("members came") }))
	stop := w.start(p)
	w.await("guild, as at")
	stop()

	stop = w.start(p)
	w.await("Resuming the stored")
	w.await("guild, as at a join: false")
	stop()

	var s *state.State
	p.Options = fx.Invoke(func(given *state.State) { s = given; s.KeepMembers(10) })
	w.start(p)
	w.await("Resuming the stored")
	w.await("members came")
	equal(t, "reads", reads(w.d, func() { get(s.Member(t.Context(), snowflake.ID(w.guild), snowflake.ID(ann))) }), 0)
}

func TestEventsLostToAStuckListenerAreSummarisedAndOwnedUpToAfterADeploy(t *testing.T) {
	w := newDeploys(t)
	never := make(chan struct{})
	defer close(never)
	p := plugin(gateway.IntentGuilds|gateway.IntentGuildWebhooks,
		framework.On(func(context.Context, gateway.EventWebhooksUpdate) error { <-never; return nil }).Unordered().Timeout(time.Millisecond),
		framework.On(func(context.Context, gateway.EventThreadDelete) error { return w.say("all taken") }),
		framework.OnMissedEvents(func(context.Context, snowflake.ID) error { return w.say("catching up") }))
	send := func(event string, times int) {
		for range times {
			must(t, w.d.Dispatch(w.guild, event, fmt.Appendf(nil, `{"guild_id":"%s"}`, w.guild)))
		}
	}
	stop := w.start(p)
	w.await("catching up")
	const mostStuck = 256
	send("WEBHOOKS_UPDATE", mostStuck)
	for range mostStuck {
		w.await("abandoned code")
	}
	send("WEBHOOKS_UPDATE", 100)
	send("THREAD_DELETE", 1)
	lines := w.await("all taken")
	stop()
	if lines += w.await("dropped events"); lines > 10 {
		t.Errorf("%d lines were logged", lines)
	}

	w.start(p)
	w.await("Resuming the stored")
	w.await("catching up")
}

func TestASessionIsNotResumedWithoutTheEventsThatWereWaiting(t *testing.T) {
	w := newDeploys(t)
	p := plugin(gateway.IntentGuilds, framework.OnMissedEvents(func(context.Context, snowflake.ID) error { return w.say("catching up") }))
	stop := w.start(p)
	w.await("catching up")
	stop()
	db := get(sql.Open("sqlite", w.config.Database))
	get(db.ExecContext(t.Context(), "UPDATE gateway_sessions SET notes = x'00'"))
	must(t, db.Close())

	w.start(p)
	w.await("Starting a new gateway session")
	w.await("catching up")
}
