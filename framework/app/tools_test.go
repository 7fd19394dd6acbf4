package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const someUUID = "0199c82c-c000-7000-8000-000000000000"

func TestIDsBesideARunningBot(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		tool := w.bot.With(noToken)
		p := w.serveHTTP()
		kept, doomed := w.postSpoiler("kept \u009b2J"), w.postSpoiler("doomed")
		offer := w.answer(w.owner.Slash("offer", nil))
		taking, err := w.owner.Click(offer.ID, button(offer)) // its token replaces the older one
		w.wantText(w.answer(taking, err).Text(), "taken")

		w.wantText(w.succeeds(tool.Run("ids", "stats")), "probe.offer REGULAR 1", "spoiler.reveal REGULAR 2", "total 3")
		shown := w.succeeds(tool.Run("ids", "show", " "+strings.ToUpper(button(kept))))
		w.wantText(shown, "uuid "+button(kept), "kind spoiler.reveal", "lifespan REGULAR", `kept \u009b2J`)

		w.wantClick(doomed, "doomed") // so it is in the bot's cache
		w.wantText(w.succeeds(tool.Run("ids", "revoke", button(doomed))), "Revoked")
		w.wantClick(doomed, "expired")
		w.wantClick(kept, "kept")
		for _, subcommand := range []string{"show", "revoke"} {
			w.fails(tool.Run("ids", subcommand, button(doomed)), "is not stored")
			w.fails(tool.Run("ids", subcommand, "Reveal"), "custom_id")
		}

		p.Stop() // which writes down where each ID is shown
		var sent struct{ Token string }
		w.check(json.Unmarshal(taking.Payload(), &sent))
		if w.count(url, "component_messages WHERE token = '"+sent.Token+"'") != 1 {
			w.Fatal("the token is not stored, so this test shows nothing")
		}
		shown = w.succeeds(tool.Run("ids", "show", button(offer)))
		w.wantText(shown, "deadline", "single use used", "shown on message "+offer.ID.String())
		if strings.Contains(shown, sent.Token) || strings.Contains(shown, "hunter2") {
			w.Errorf("a token was printed:\n%s", shown)
		}
	})
}

func TestToolsDoNotSweep(t *testing.T) {
	w := newWorld(t)
	w.succeeds(w.bot.Run("commands", "sync"))
	w.execute(filepath.Join(w.bot.Dir, "data", "bot.db"),
		"INSERT INTO component_ids (uuid, component_id, last_used, lifespan) VALUES ('"+someUUID+"', 'a:b', '2001-01-01 00:00:00', 'REGULAR')")
	w.fails(w.bot.Run("ids", "revoke", strings.Replace(someUUID, "c000", "c001", 1)), "is not stored")
	w.succeeds(w.bot.Run("commands", "sync"))
	for range 2 { // showing is no use
		w.wantText(w.succeeds(w.bot.Run("ids", "show", someUUID)), "last used 2001-01-01T00:00:00Z")
	}
}

func TestMigrateStatus(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		w.serveHTTP()
		tool := w.bot.With(noToken, "EXTRA_PLUGINS=publisher")
		for range 2 {
			status := w.succeeds(tool.Run("migrate", "status"))
			w.wantText(status, "core 0001_component_ids.sql applied", "probe 0001_probe.sql applied", ".sql pending")
		}
		w.execute(url, fromTheFuture)
		result := tool.Run("migrate", "status")
		w.fails(result, "newer version")
		w.wantText(result.Stdout, "probe 0099_future.sql unknown")
	})
}

func TestAMistypedPathIsNoNewDatabase(t *testing.T) {
	w := newWorld(t)
	needBot := [][]string{{"ids", "stats"}, {"ids", "show", someUUID}, {"ids", "revoke", someUUID}, {"db", "copy", "postgres://127.0.0.1:1/bot"}}
	for _, args := range append(needBot, []string{"migrate", "status"}) {
		w.fails(w.bot.With(noToken, "DATABASE_URL=dat/bot.db").Run(args...), "there is no database at", filepath.Join("dat", "bot.db"))
	}
	w.wantNoFiles()

	w.writeFile("other.db", "")
	for _, args := range needBot {
		w.fails(w.bot.With("DATABASE_URL=other.db").Run(args...), "no bot has run on this database")
	}
	if data, err := os.ReadFile(filepath.Join(w.bot.Dir, "other.db")); err != nil || len(data) > 0 {
		t.Errorf("the file now has %d bytes (%v)", len(data), err)
	}
}

func TestDBCopyKeepsEverythingWorking(t *testing.T) {
	w := newWorld(t)
	target := dbtest.Postgres(t)
	w.bot = w.bot.With("EXTRA_PLUGINS=jobs later roles")
	tool := w.bot.With(noToken)
	role, err := w.discord.AddRole(w.guild.ID, emulator.Role{Name: "Gardener"})
	w.check(err)

	p := w.serveHTTP()
	spoiler := w.postSpoiler("moved")
	w.answer(w.owner.Slash("later", nil))
	w.answer(w.owner.Slash("roles create", emulator.Values{"title": "Pick", "roles": "Gardener", "style": "buttons"}))
	messages := w.discord.Messages(0, w.owner.ChannelID)
	panel := messages[len(messages)-1]
	w.fails(tool.Run("db", "copy", target), "already running", "stop it first")
	p.Stop()
	w.execute(filepath.Join(w.bot.Dir, "data", "bot.db"), "INSERT INTO probe_notes VALUES ('a plugin''s row')")

	w.fails(tool.Run("db", "copy", "other.db"), "must be a PostgreSQL URL")
	w.fails(tool.With("DATABASE_URL="+target).Run("db", "copy", target), "already names PostgreSQL")
	w.fails(tool.Run("db", "copy", "postgres://bot:hunter2#@"+w.listen()+"/bot"), "check the target's URL")
	result := tool.Run("db", "copy", target)
	w.wantText(w.succeeds(result), "probe_notes 1", "river_job 1", "Copied and verified")
	w.wantText(result.Stderr, "copying probe_notes: 1 of 1 rows")
	w.fails(tool.Run("db", "copy", target), "the target is not empty")

	if w.count(target, "river_job WHERE scheduled_at BETWEEN now() + interval '50 minutes' AND now() + interval '1 hour'") != 1 {
		t.Fatal("the job has lost its time")
	}
	w.execute(target, "UPDATE river_job SET scheduled_at = now()")
	w.serveHTTP("DATABASE_URL=" + target)
	w.wantClick(spoiler, "moved")
	w.answer(w.owner.Click(panel.ID, button(panel)))
	w.wait(func() bool {
		member, _ := w.discord.Member(w.guild.ID, w.owner.UserID)
		return slices.Contains(member.Roles, role.ID)
	})
	w.waitForMessage("reminded")
	w.answer(w.owner.Slash("later", nil))
	if w.count(target, "river_job WHERE id = 2") != 1 {
		t.Error("a new job does not get the next ID")
	}
}
