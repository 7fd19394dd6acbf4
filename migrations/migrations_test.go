package migrations_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// set builds a Set from pairs of path and content.
func set(name string, pairs ...string) migrations.Set {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return migrations.Set{Name: name, FS: files}
}

func apply(t *testing.T, db *bun.DB, sets ...migrations.Set) {
	t.Helper()
	if err := migrations.Apply(t.Context(), db, sets...); err != nil {
		t.Fatal(err)
	}
}

func wantColumn(t *testing.T, db *bun.DB, query string, want ...string) {
	t.Helper()
	var got []string
	if err := db.NewRaw(query).Scan(t.Context(), &got); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s gave %q, %v; want %q", query, got, err, want)
	}
}

func wantNoTable(t *testing.T, db *bun.DB, table string) {
	t.Helper()
	if _, err := db.ExecContext(t.Context(), "SELECT 1 FROM "+table); err == nil {
		t.Fatalf("the table %s exists", table)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v; want an error with %q", err, part)
		}
	}
}

const createNotes = "CREATE TABLE notes (body TEXT NOT NULL)"

func TestCoreIsTheSameSequenceOnBothDatabases(t *testing.T) {
	var states []migrations.State
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		apply(t, db, migrations.Core)
		state, err := migrations.Status(t.Context(), db, migrations.Core)
		if err != nil || len(state[0].Pending) > 0 || !slices.Contains(state[0].Applied, "0002_cluster.sql") {
			t.Fatalf("got %v, %v", state, err)
		}
		if states = append(states, state...); !reflect.DeepEqual(states[0], state[0]) {
			t.Errorf("the dialects differ: %v", states)
		}
	})
}

func TestFilesRunOnceInTheOrderOfTheirNumbers(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		files := []string{"1_create.sql", createNotes, "10_last.sql", "UPDATE notes SET body = body || 'c'", "2_fill.sql", "INSERT INTO notes VALUES ('a')"}
		apply(t, db, set("notes", files...))
		// A branch that is merged late brings a lower number.
		files = append(files, "3_merged.sql", "UPDATE notes SET body = body || 'b'")
		apply(t, db, set("notes", files...), set("other", "1_create.sql", "CREATE TABLE other (n INT)"))
		apply(t, db, set("notes", files...))
		wantColumn(t, db, "SELECT body FROM notes", "acb")
		wantColumn(t, db, "SELECT count(*) FROM other", "0")
	})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		apply(t, db, set("notes",
			"migrations/0001-create.up.SQL", "\uFEFF-- it's first\r\n"+createNotes+";\r\nINSERT INTO notes VALUES ('a?\r\n; COMMIT; $1');\r\n-- end",
			"migrations/0001-create.down.sql", "DROP TABLE notes",
			"migrations/0002_empty.sql", "-- nothing yet\r\n",
			"migrations/README.md", "not SQL",
			"migrations/sqlite/0003_trigger.sql", "CREATE TRIGGER t AFTER DELETE ON notes\nBEGIN\n SELECT 1;\nEND;",
			"migrations/postgres/0003_block.sql", "DO $$ DECLARE n int; BEGIN n := 1; END $$; SELECT '{}'::jsonb ? 'a';",
		))
		wantColumn(t, db, "SELECT body FROM notes", "a?\n; COMMIT; $1")
	})
}

func TestAMistakeNamesSetAndFileAndChangesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		for _, mistake := range []struct{ path, content, want string }{
			{"0002_typo.sql", "CREAT TABLE x (n INT)", "syntax error"},
			{"0002_commits.sql", "DELETE FROM notes;\ncommit;", "remove its commit"},
			{"0002_begins.sql", "/* all or nothing */ BEGIN;\nDELETE FROM notes;", "remove its BEGIN"},
			{"0002_utf16.sql", "\xff\xfeS\x00", "UTF-8"},
			{"01_clash.sql", "SELECT 1", "same number"},
			{"schema.sql", "SELECT 1", "no number"},
		} {
			err := migrations.Apply(t.Context(), db, migrations.Core, set("notes", "0001_create.sql", createNotes, mistake.path, mistake.content))
			wantError(t, err, `"notes"`, mistake.path, mistake.want)
		}
		wantError(t, migrations.Apply(t.Context(), db, set("notes", "mysql/1_a.sql", "", "oracle/1_a.sql", "")), `"notes"`, "no file for")
		wantError(t, migrations.Apply(t.Context(), db, migrations.Core, set("core", "1_a.sql", "")), `named "core"`)
		for _, table := range []string{"notes", "cluster_signals", migrations.HistoryTable} {
			wantNoTable(t, db, table)
		}
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		apply(t, db, set("notes", "1_create.sql", createNotes, "2_future.sql", "SELECT 1"))
		older := []migrations.Set{set("other", "1_create.sql", "CREATE TABLE other (n INT)"), set("notes", "1_create.sql", createNotes)}
		err := migrations.Apply(t.Context(), db, older...)
		if wantError(t, err, "2_future.sql", `"notes"`); !errors.Is(err, migrations.ErrNewer) {
			t.Errorf("got %v", err)
		}
		wantNoTable(t, db, "other")
		want := []migrations.State{
			{Set: "other", Pending: []string{"1_create.sql"}},
			{Set: "notes", Applied: []string{"1_create.sql"}, Unknown: []string{"2_future.sql"}},
		}
		if got, err := migrations.Status(t.Context(), db, older...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

func TestStatusWritesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		if states, err := migrations.Status(t.Context(), db, migrations.Core); err != nil || len(states[0].Pending) == 0 {
			t.Fatalf("got %v, %v", states, err)
		}
		wantNoTable(t, db, migrations.HistoryTable)
	})
}

func TestAnUpToDateStartDoesNotWaitForAWriter(t *testing.T) {
	url := dbtest.SQLite(t)
	db := dbtest.Open(t, url)
	apply(t, db, migrations.Core)
	tx, err := db.BeginTx(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tx.Rollback() }()
	apply(t, dbtest.Open(t, url), migrations.Core)
}

func TestRebuildingASQLiteTableKeepsTheRowsThatReferToIt(t *testing.T) {
	db := dbtest.Open(t, dbtest.SQLite(t))
	files := []string{"1_create.sql", `CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent VALUES (1);
		CREATE TABLE child (parent INT REFERENCES parent ON DELETE CASCADE); INSERT INTO child VALUES (1)`,
		"2_rebuild.sql", `CREATE TABLE fresh (id INT PRIMARY KEY CHECK (id > 0)); INSERT INTO fresh SELECT * FROM parent;
		DROP TABLE parent; ALTER TABLE fresh RENAME TO parent`}
	apply(t, db, set("family", files...))
	wantColumn(t, db, "SELECT parent FROM child", "1")

	err := migrations.Apply(t.Context(), db, set("family", append(files, "3_orphan.sql", "DELETE FROM parent")...))
	wantError(t, err, "foreign key", "child")
	wantColumn(t, db, "SELECT id FROM parent", "1")
	wantColumn(t, db, "PRAGMA foreign_keys", "1")
}

func TestAnotherMigrationUnderAnAppliedNumberIsRefused(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		apply(t, db, set("notes", "1_notes.sql", createNotes))
		const other = "CREATE TABLE tickets (n INT)"
		wantError(t, migrations.Apply(t.Context(), db, set("notes", "1_tickets.sql", other)), "1_tickets.sql", "1_notes.sql")
		apply(t, db, set("notes", "0001_renamed.sql", "\uFEFF-- tidied\r\ncreate table notes (\r\n\tbody TEXT NOT NULL\r\n);\r\n"))

		edited := set("notes", "1_notes.sql", other)
		err := migrations.Apply(t.Context(), db, edited)
		wantError(t, err, "1_notes.sql has changed")
		_, remedy, _ := strings.Cut(err.Error(), "run: ")
		if _, err := db.ExecContext(t.Context(), remedy); err != nil {
			t.Fatal(err)
		}
		apply(t, db, edited)
		wantNoTable(t, db, "tickets")
	})
}

func TestAHistoryWithoutChecksumsGoesByNamesUntilItMigrates(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := dbtest.Open(t, url)
		apply(t, db, set("notes", "1_notes.sql", createNotes))
		if _, err := db.ExecContext(t.Context(), "ALTER TABLE "+migrations.HistoryTable+" DROP COLUMN checksum"); err != nil {
			t.Fatal(err)
		}
		wantError(t, migrations.Apply(t.Context(), db, set("notes", "1_tickets.sql", "SELECT 1")), "1_tickets.sql", "1_notes.sql")
		apply(t, db, set("notes", "1_notes.sql", createNotes, "2_more.sql", ""))
		wantError(t, migrations.Apply(t.Context(), db, set("notes", "1_notes.sql", "SELECT 1", "2_more.sql", "")), "has changed")
	})
}
