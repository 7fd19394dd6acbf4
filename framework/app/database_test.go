package app_test

import (
	"net"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestASecondApplicationIsRefused(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		w.fails(w.bot.With(wrongToken).Run("run"), "token") // which must not claim the database
		w.serveHTTP().Stop()
		second := startDiscord(w.T, emulator.Config{})
		second.bot = botproc.New(w.T, "./testdata/bot", second.discord).With("DATABASE_URL=" + url)
		second.fails(second.bot.Run("run"), "belongs to the Discord application "+w.discord.Bot().ID.String(), "DELETE FROM buttonwood_owner")
		second.wantText(second.bot.Run("doctor").Stdout, "FAIL database the database belongs to")
		w.execute(url, "DELETE FROM buttonwood_owner")
		second.serveHTTP().Stop()
	})
}

func TestAnUpgradeThatCannotServeMigratesNothing(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		w.succeeds(w.bot.Run("commands", "sync"))
		history := w.count(url, "buttonwood_migrations")
		taken, err := net.Listen("tcp", "127.0.0.1:0")
		w.check(err)
		defer taken.Close()
		upgrade := w.bot.With("EXTRA_PLUGINS=publisher")
		w.fails(upgrade.With("INTERACTIONS_ADDR="+taken.Addr().String()).Run("run"), "INTERACTIONS_ADDR")
		w.fails(upgrade.With(wrongToken).Run("run"), "token")
		if now := w.count(url, "buttonwood_migrations"); now != history {
			w.Errorf("the history went from %d to %d migrations", history, now)
		}
	})
}

func TestPoolersAndRoles(t *testing.T) {
	w := newWorld(t)
	server := dbtest.NewCluster(t)
	pooled := w.bot.With("DATABASE_URL=" + server.Pooler("transaction"))
	w.fails(pooled.Run("run"), "transaction mode", "direct address")
	w.wantText(pooled.Run("doctor").Stdout, "FAIL database", "transaction mode")

	w.execute(server.URL(), "REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE USER weak")
	weak := w.bot.With("DATABASE_URL=" + strings.Replace(server.URL(), "postgres@", "weak@", 1))
	w.wantText(weak.Run("doctor").Stdout, "FAIL database the role weak lacks CREATE")

	w.bot = w.bot.With("DATABASE_URL=" + server.Pooler("session"))
	w.serveHTTP()
	w.wantClick(w.postSpoiler("through a pooler"), "through a pooler")
	w.wantText(weak.Run("doctor").Stdout, "FAIL database")
}
