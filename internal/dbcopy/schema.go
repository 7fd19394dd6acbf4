package dbcopy

import (
	"context"
	"fmt"
	"slices"

	"github.com/uptrace/bun"
)

type sourceTable struct {
	name    string
	columns []string
	// lastID is the highest AUTOINCREMENT key ever given out, which no later row may get even if its row is gone.
	lastID int64
}

func sourceTables(ctx context.Context, snapshot bun.Tx) (tables []sourceTable, err error) {
	var names []string
	err = snapshot.NewRaw(`SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')
		AND name NOT IN (?) AND (name = 'sqlite_sequence' OR name NOT GLOB 'sqlite_*') ORDER BY name`, bun.List(skipped)).Scan(ctx, &names)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if name == "sqlite_sequence" {
			continue
		}
		table := sourceTable{name: name}
		err := snapshot.NewRaw("SELECT name FROM pragma_table_info(?)", name).Scan(ctx, &table.columns)
		if err == nil && slices.Contains(names, "sqlite_sequence") {
			err = snapshot.NewRaw("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", name).Scan(ctx, &table.lastID)
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

type targetTable struct {
	name    string
	columns []column
}

func (t targetTable) String() string { return t.name }

// column is a column of the target.
type column struct {
	TableName, Name string
	Type            string // the name in pg_type: of the elements for an array, of the base for a domain
	IsArray         bool
	Width           int // of a bit string
	Generated       bool
	Sequence        string // quoted, or ""
}

func (c column) String() string { return c.Name }

const columnsQuery = `
SELECT c.relname AS table_name, a.attname AS name, coalesce(element.typname, base.typname) AS type,
	element.oid IS NOT NULL AS is_array, greatest(a.atttypmod, declared.typtypmod) AS width, a.attgenerated <> '' AS generated,
	coalesce(pg_get_serial_sequence(c.oid::regclass::text, a.attname), '') AS sequence
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace AND n.nspname = current_schema()
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type declared ON declared.oid = a.atttypid
JOIN pg_type base ON base.oid = coalesce(nullif(declared.typbasetype, 0), declared.oid)
LEFT JOIN pg_type element ON element.oid = base.typelem AND base.typcategory = 'A'
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relname NOT IN (?)
	AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
ORDER BY c.relname, a.attnum`

// targetTables leaves out those of extensions.
func targetTables(ctx context.Context, to *bun.DB) (tables []targetTable, err error) {
	var columns []column
	if err := to.NewRaw(columnsQuery, bun.List(skipped)).Scan(ctx, &columns); err != nil {
		return nil, fmt.Errorf("reading the target: %w", err)
	}
	for i, column := range columns {
		if i == 0 || column.TableName != columns[i-1].TableName {
			tables = append(tables, targetTable{name: column.TableName})
		}
		last := &tables[len(tables)-1]
		last.columns = append(last.columns, column)
	}
	return tables, nil
}

// asideQuery gives statements that remove, and statements that restore, what must not act while rows arrive.
// Foreign keys are checked when they are restored, so tables need no order and may refer to each other in a cycle.
// Triggers have had their effect in the source already.
const asideQuery = `
WITH tables AS (SELECT to_regclass(name) AS id FROM unnest(?::text[]) AS name)
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', id, conname),
	format('ALTER TABLE %s ADD CONSTRAINT %I %s', id, conname, pg_get_constraintdef(oid))
FROM pg_constraint JOIN tables ON id = conrelid WHERE contype = 'f' AND conparentid = 0
UNION ALL
SELECT format('ALTER TABLE %s DISABLE TRIGGER %I', id, tgname), format('ALTER TABLE %s ENABLE TRIGGER %I', id, tgname)
FROM pg_trigger JOIN tables ON id = tgrelid WHERE NOT tgisinternal AND tgenabled = 'O'`
