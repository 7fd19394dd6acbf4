package app_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestMain(m *testing.M) { botproc.Main(m) }

const (
	noToken    = "DISCORD_TOKEN="
	wrongToken = "DISCORD_TOKEN=MTIzNDU2.not.valid"
	quickDrain = "SHUTDOWN_DRAIN=1ms"
)

// world is an emulator with one guild, its owner's client, and the test bot set up for it.
type world struct {
	*testing.T
	ctx     context.Context
	discord *emulator.Discord
	guild   emulator.Guild
	owner   emulator.Client
	bot     botproc.Bot
}

func newWorld(t *testing.T) *world { return newWorldWith(t, emulator.Config{}) }

func newWorldWith(t *testing.T, config emulator.Config) *world {
	t.Helper()
	t.Parallel()
	w := startDiscord(t, config)
	w.bot = botproc.New(t, "./testdata/bot", w.discord)
	w.limitTime() // anew, since the build may have been long
	return w
}

func startDiscord(t *testing.T, config emulator.Config) *world {
	t.Helper()
	config.Deadline = time.Minute
	w := &world{T: t}
	w.limitTime()
	var err error
	w.discord, err = emulator.Start(config)
	w.check(err)
	t.Cleanup(func() {
		w.discord.Close()
		for _, violation := range w.discord.Violations() {
			t.Error(violation)
		}
	})
	w.guild, err = w.discord.AddGuild(emulator.Guild{Name: "Test"})
	w.check(err)
	w.owner = w.discord.As(w.discord.Owner().ID, w.guild.Channels[0].ID)
	return w
}

func (w *world) limitTime() {
	ctx, cancel := context.WithTimeout(w.Context(), 2*time.Minute)
	w.Cleanup(cancel)
	w.ctx = ctx
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// eachDatabase is newWorld on both databases.
func eachDatabase(t *testing.T, test func(w *world, url string)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		w := newWorld(t)
		w.bot = w.bot.With("DATABASE_URL=" + url)
		test(w, url)
	})
}

// serveHTTP starts a bot and has Discord post to it, which is a second quicker than the gateway.
func (w *world) serveHTTP(settings ...string) *botproc.Process {
	w.Helper()
	p := w.bot.With(botproc.HTTP, quickDrain).With(settings...).Serve()
	w.discord.SetInteractionsURL(p.InteractionsURL())
	return p
}

func (w *world) wait(done func() bool) {
	w.Helper()
	w.check(w.discord.Wait(w.ctx, done))
}

func (w *world) waitForGateway() {
	w.Helper()
	w.wait(func() bool { return len(w.discord.Sessions()) > 0 })
}

func (w *world) waitForMessage(text string) {
	w.Helper()
	w.wait(func() bool {
		return slices.ContainsFunc(w.discord.Messages(0, w.owner.ChannelID), func(m emulator.Message) bool { return m.Content == text })
	})
}

func (w *world) answer(interaction *emulator.Interaction, err error) emulator.Message {
	w.Helper()
	w.check(err)
	w.check(interaction.Wait(w.ctx))
	message, err := interaction.Answer(w.ctx)
	w.check(err)
	return message
}

func (w *world) postSpoiler(text string) emulator.Message {
	w.Helper()
	return w.answer(w.owner.Slash("spoiler", emulator.Values{"text": text}))
}

func button(message emulator.Message) string { return message.Components[0].Components[0].CustomID }

func (w *world) wantClick(message emulator.Message, want string) {
	w.Helper()
	w.wantText(w.answer(w.owner.Click(message.ID, button(message))).Text(), want)
}

func (w *world) wantText(got string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(squeezed(got), part) {
			w.Errorf("want %q in:\n%s", part, got)
		}
	}
}

// squeezed undoes the padding of columns.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// succeeds returns what a subcommand printed.
func (w *world) succeeds(result botproc.Result) string {
	w.Helper()
	if result.Code != 0 {
		w.Fatalf("exit status %d:\n%s%s", result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// fails wants a non-zero exit, and apart from the log just one line, which has the parts.
func (w *world) fails(result botproc.Result, parts ...string) {
	w.Helper()
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(result.Stderr)), func(line string) bool { return strings.HasPrefix(line, "time=") })
	if result.Code <= 0 || len(lines) != 1 || !strings.HasPrefix(lines[0], "error: ") {
		w.Fatalf("want a failure with one line, got exit status %d and:\n%s", result.Code, result.Stderr)
	}
	w.wantText(lines[0], parts...)
	if output := result.Stdout + result.Stderr; strings.Contains(output, w.discord.Token()) || strings.Contains(output, "hunter2") {
		w.Errorf("a secret was printed:\n%s", output)
	}
}

func (w *world) writeFile(name, text string) {
	w.Helper()
	w.check(os.WriteFile(filepath.Join(w.bot.Dir, name), []byte(text), 0o600))
}

func (w *world) wantNoFiles() {
	w.Helper()
	entries, err := os.ReadDir(w.bot.Dir)
	w.check(err)
	if len(entries) > 0 {
		w.Errorf("files were made: %v", entries)
	}
}

func (w *world) wantPuts(want int) {
	w.Helper()
	if got := w.discord.RequestCount(emulator.RouteSetCommands); got != want {
		w.Errorf("%d bulk PUTs, want %d", got, want)
	}
}

func (w *world) execute(url, statement string) {
	w.Helper()
	_, err := dbtest.Open(w, url).ExecContext(w.ctx, statement)
	w.check(err)
}

func (w *world) count(url, from string) (rows int) {
	w.Helper()
	w.check(dbtest.Open(w, url).QueryRowContext(w.ctx, "SELECT count(*) FROM "+from).Scan(&rows))
	return rows
}

const fromTheFuture = "INSERT INTO buttonwood_migrations (set_name, version, file) VALUES ('probe', 99, '0099_future.sql')"
