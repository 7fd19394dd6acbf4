// Package dbcopy moves everything from a SQLite database to an empty PostgreSQL one.
package dbcopy

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// Count is the number of rows that a table has in both databases after a copy.
type Count struct {
	Table string
	Rows  int64
}

// skipped tables describe the database that they are in, or the processes running on it.
var skipped = []string{migrations.HistoryTable, "cluster_leaders", "gateway_sessions", "river_migration", "river_leader", "river_notification"}

// Copy copies one snapshot of from, which it does not change, into to, in one transaction. After a failure the target
// has its tables and no rows, and Copy can be run again.
//
// prepare creates the target's tables, and is called once the target is known to be empty. Rows that it puts in them
// give way to the source's. progress may be nil; it is called at the start and end of each table and now and then
// between, never concurrently.
func Copy(ctx context.Context, from, to *bun.DB, prepare func(context.Context) error,
	progress func(table string, done, total int64),
) ([]Count, error) {
	if database.IsPostgres(from) || !database.IsPostgres(to) {
		return nil, errors.New("the source must be SQLite and the target PostgreSQL")
	}
	if progress == nil {
		progress = func(string, int64, int64) {}
	}
	snapshot, err := from.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, fmt.Errorf("reading the source: %w", err)
	}
	defer func() { _ = snapshot.Rollback() }()
	sources, err := sourceTables(ctx, snapshot)
	if err != nil {
		return nil, fmt.Errorf("reading the source: %w", err)
	}
	if len(sources) == 0 {
		return nil, errors.New("the source has no tables; check its path")
	}
	targets, err := prepareTarget(ctx, to, prepare, sources)
	if err != nil {
		return nil, err
	}
	tables, err := match(sources, targets)
	if err != nil {
		return nil, err
	}
	return load(ctx, snapshot, to, tables, progress)
}

func prepareTarget(ctx context.Context, to *bun.DB, prepare func(context.Context) error, sources []sourceTable) ([]targetTable, error) {
	before, err := targetTables(ctx, to)
	if err != nil {
		return nil, err
	}
	var occupied []string
	for _, table := range before {
		hasRows, err := to.NewSelect().TableExpr("?", bun.Safe(quote(table.name))).Exists(ctx)
		if err != nil {
			return nil, fmt.Errorf("reading the target: %w", err)
		}
		if hasRows {
			occupied = append(occupied, table.name)
		}
	}
	if len(occupied) > 0 {
		return nil, notEmpty(occupied...)
	}
	if err := prepare(ctx); err != nil {
		return nil, fmt.Errorf("creating the target's tables: %w", err)
	}
	targets, err := targetTables(ctx, to)
	if err != nil {
		return nil, err
	}
	// Seeded rows go now, outside the copy's transaction: left by a failure, they would have the next attempt refused.
	var deletions []string
	for _, source := range sources {
		_, existed := find(before, source.name)
		if target, ok := find(targets, source.name); ok && !existed {
			deletions = append(deletions, fmt.Sprintf("d%d AS (DELETE FROM %s)", len(deletions), quote(target.name)))
		}
	}
	if len(deletions) > 0 { // one statement, so that their order is nothing to the foreign keys
		if _, err := to.DB.ExecContext(ctx, "WITH "+strings.Join(deletions, ", ")+" SELECT"); err != nil {
			return nil, fmt.Errorf("clearing the rows that the target's migrations added: %w", err)
		}
	}
	return targets, nil
}

func notEmpty(tables ...string) error {
	return fmt.Errorf("the target is not empty (there are rows in %s); copy into a new database", strings.Join(tables, ", "))
}

// table is a source table with its place in the target.
type table struct {
	source  sourceTable
	target  string
	columns []column // the target's, in the order of from
	from    []string
}

func match(sources []sourceTable, targets []targetTable) (tables []table, err error) {
	var missing []string
	for _, source := range sources {
		target, ok := find(targets, source.name)
		if !ok {
			missing = append(missing, "the table "+source.name)
			continue
		}
		matched := table{source: source, target: target.name}
		for _, name := range source.columns {
			column, ok := find(target.columns, name)
			if !ok {
				missing = append(missing, "the column "+source.name+"."+name)
			} else if !column.Generated {
				matched.from, matched.columns = append(matched.from, name), append(matched.columns, column)
			}
		}
		tables = append(tables, matched)
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("the target lacks %s; add the plugin or PostgreSQL migration that creates each, or drop it from the source",
			strings.Join(missing, ", "))
	}
	return tables, nil
}

// find prefers the exact name, since SQLite keeps the case of a name that PostgreSQL folds.
func find[T fmt.Stringer](items []T, name string) (found T, ok bool) {
	i := slices.IndexFunc(items, func(item T) bool { return item.String() == name })
	if i < 0 {
		i = slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(item.String(), name) })
	}
	if i < 0 {
		return found, false
	}
	return items[i], true
}

// quote makes a name safe in both databases.
func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
