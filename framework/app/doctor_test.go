package app_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
)

var doctorChecks = []string{"settings", "token", "intents", "interactions", "public key", "database", "migrations", "plugins", "commands"}

func TestDoctorBeforeTheFirstStart(t *testing.T) {
	w := newWorld(t)
	temporary := t.TempDir()
	report := w.succeeds(w.bot.With("EXTRA_PLUGINS=jobs later", "TMPDIR="+temporary).Run("doctor"))
	w.wantText(report, "ok token", "note database there is no database at", "ok plugins", "note commands", "added /spoiler",
		fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=18432", w.discord.Bot().ID))
	w.wantNoFiles()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	for _, request := range w.discord.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("the doctor sent %s", request)
		}
	}
}

func TestDoctorBesideAHealthyBot(t *testing.T) {
	eachDatabase(t, func(w *world, _ string) {
		w.bot = w.bot.With("EXTRA_PLUGINS=jobs later publisher")
		w.serveHTTP()
		result := w.bot.With(botproc.HTTP).Run("doctor")
		for _, check := range doctorChecks {
			w.wantText(w.succeeds(result), "ok "+check)
		}
		if result.Stderr != "" {
			w.Errorf("the doctor logged:\n%s", result.Stderr)
		}
	})
}

func TestDoctorMigratesNothing(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		w.succeeds(w.bot.Run("commands", "sync"))
		file, _ := os.ReadFile(url)
		history := w.count(url, "buttonwood_migrations")
		w.wantText(w.succeeds(w.bot.With("EXTRA_PLUGINS=publisher").Run("doctor")), "note migrations the next start applies publisher/0001")
		w.succeeds(w.bot.With("EXTRA_PLUGINS=jobs").Run("doctor")) // whose constructor migrates

		rivers := "pg_tables WHERE schemaname = current_schema() AND tablename LIKE 'river%'"
		if file != nil {
			rivers = "sqlite_schema WHERE name LIKE 'river%'"
		}
		if after, _ := os.ReadFile(url); !bytes.Equal(file, after) || w.count(url, "buttonwood_migrations") != history || w.count(url, rivers) > 0 {
			w.Error("the database was changed")
		}
	})
}

func TestDoctorFindsFaults(t *testing.T) {
	t.Parallel()
	set := func(settings ...string) func(*world) { return func(w *world) { w.bot = w.bot.With(settings...) } }
	const endpoint = "http://127.0.0.1:1/interactions"
	for name, test := range map[string]struct {
		arrange func(*world)
		failed  string
		want    []string
	}{
		"bad setting":      {set("SHARD_COUNT=many"), "settings", []string{"SHARD_COUNT in the environment", "skip commands"}},
		"no token":         {set(noToken), "token", []string{"DISCORD_TOKEN is not set", "skip intents", "ok plugins"}},
		"rejected token":   {set(wrongToken), "token", []string{"reset it on the Bot page"}},
		"a route's intent": {set("EXTRA_PLUGINS=quiz"), "intents", []string{"Answer routes need the Message Content Intent"}},
		"intent":           {set("EXTRA_PLUGINS=echo"), "intents", []string{"plugin echo needs the Message Content Intent"}},
		"no endpoint":      {set(botproc.HTTP), "interactions", []string{"Discord has no address to post"}},
		"plugin":           {set("EXTRA_PLUGINS=broken"), "plugins", []string{"requires the plugin absent"}},
		"drift":            {set("SYNC_COMMANDS=false"), "commands", []string{"added /spoiler"}},
		"bot.toml":         {func(w *world) { w.writeFile("bot.toml", "[nobody]\n") }, "plugins", []string{"bot.toml"}},
		"stray endpoint":   {func(w *world) { w.discord.SetInteractionsURL(endpoint) }, "interactions", []string{endpoint, "none over the gateway"}},
		"address ban": {func(w *world) {
			w.discord.Inject(emulator.Fault{AddressBan: true, RetryAfter: 23 * time.Hour})
		}, "token", []string{"blocked by Discord", "it lasts until"}},
		"public key": {func(w *world) {
			w.discord.SetInteractionsURL(endpoint)
			set(botproc.HTTP, "DISCORD_PUBLIC_KEY="+strings.Repeat("ab", 32))(w)
		}, "public key", []string{"every interaction is refused"}},
		"two at once": {func(w *world) {
			set(wrongToken, "DATABASE_URL=postgres://bot:hunter2@"+w.listen()+"/bot")(w)
		}, "token, database", []string{"cannot connect to PostgreSQL", "skip migrations"}},
		"newer database": {func(w *world) {
			w.succeeds(w.bot.Run("commands", "sync"))
			w.execute(w.bot.Dir+"/data/bot.db", fromTheFuture)
		}, "migrations", []string{"0099_future.sql"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorldWith(t, emulator.Config{DisallowedIntents: emulator.IntentMessageContent})
			test.arrange(w)
			result := w.bot.Run("doctor")
			w.fails(result)
			if !strings.HasSuffix(result.Stderr, "these checks failed: "+test.failed+"\n") {
				t.Errorf("want only %s to fail:\n%s", test.failed, result.Stdout)
			}
			w.wantText(result.Stdout, doctorChecks...)
			w.wantText(result.Stdout, test.want...)
		})
	}
}
