package componentstore

import (
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// An expression that strayed from its index would still be right, but would read the whole table.
func TestExpressionsMatchTheirIndexes(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		if err := migrations.Apply(t.Context(), db, migrations.Core); err != nil {
			t.Fatal(err)
		}
		var step string
		d, explain, row := sqliteDialect, "EXPLAIN QUERY PLAN ", []any{new(int), new(int), new(int), &step}
		if database.IsPostgres(db) {
			d, explain, row = postgresDialect, "EXPLAIN ", []any{&step}
			db = dbtest.Open(t, url+"&enable_sort=off")
		}
		for index, source := range map[string]string{
			"component_ids_idle":       "component_ids WHERE lifespan = 'REGULAR' ORDER BY " + d.kind + ", " + d.idleSince,
			"component_ids_unshown":    "component_ids WHERE unshown IS NOT NULL ORDER BY " + d.idleSince,
			"component_ids_deadline":   "component_ids WHERE deadline IS NOT NULL ORDER BY " + d.deadline,
			"component_messages_place": "component_messages ORDER BY " + guildOrZero + ", channel_id",
		} {
			var plan string
			query := explain + "SELECT uuid FROM " + source + " LIMIT 1"
			if err := eachRow(t.Context(), db.DB, query, row, func() { plan += step + "\n" }); err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(plan, index) || strings.Contains(plan, "Sort") || strings.Contains(plan, "TEMP B-TREE") {
				t.Errorf("the order does not come from %s:\n%s", index, plan)
			}
		}
	})
}
