package settings_test

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

func BenchmarkSettings(b *testing.B) {
	for _, guilds := range []int{1, 25_000} {
		var db *bun.DB
		var system *framework.CommandSystem
		var settings framework.ServerSettings[config]
		bot := bottest.Config{Options: fx.Populate(&db, &system, &settings)}.New(b, reportsPlugin)
		_, err := db.Exec(`WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < ?)
			INSERT INTO server_settings SELECT id, 'reports', ?, id FROM n; INSERT INTO server_settings_revision VALUES (1, ?)`,
			guilds, `{"channel":{"kind":"channel","values":["11"]},"helpers":{"kind":"role","values":["12","13"]},"thanks":{"values":["On it."]}}`, guilds)
		check(b, err)
		before := heap()
		bot.Settle()
		grown := heap() - before

		b.Run("read/guilds="+strconv.Itoa(guilds), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if !settings.Get(snowflake.ID(1 + i%guilds)).Channel.IsSet() {
					b.Fatal("the channel is unset")
				}
			}
			if guilds > 1 {
				b.ReportMetric(grown/float64(guilds), "heap-B/guild")
			}
		})
		b.Run("change/guilds="+strconv.Itoa(guilds), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				check(b, system.ChangeSettings(b.Context(), "", 1, "reports", map[string][]string{"thanks": {strconv.Itoa(i)}}))
			}
		})
	}
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
