package database_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func execute(tb testing.TB, db bun.IConn, query string, args ...any) {
	tb.Helper()
	_, err := db.ExecContext(tb.Context(), query, args...)
	must(tb, err)
}

func wantValue(t *testing.T, db bun.IConn, query, want string) {
	t.Helper()
	var got string
	if err := db.QueryRowContext(t.Context(), query).Scan(&got); err != nil || got != want {
		t.Errorf("%s gave %q, %v; want %q", query, got, err, want)
	}
}

// wantRefusal also checks that the error is one line without the password that these tests use.
func wantRefusal(t *testing.T, url, want string) {
	t.Helper()
	_, err := database.Open(t.Context(), url)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "\n") {
		t.Errorf("%s gave %v; want an error with %q", url, err, want)
	}
}

func withNotes(tb testing.TB, url string) *bun.DB {
	db := dbtest.Open(tb, url)
	execute(tb, db, "CREATE TABLE notes (n INT PRIMARY KEY); INSERT INTO notes VALUES (1), (2)")
	return db
}

func TestSpellingsOfAPath(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for url, file := range map[string]string{
		"data/deep/bot.db":                  "data/deep/bot.db",
		" spaced.db\r\n":                    "spaced.db",
		"my bot #1 100%?.db":                "my bot #1 100%?.db",
		"sqlite://data/a.db":                "data/a.db",
		"SQLite:b.db":                       "b.db",
		"sqlite3://" + folder + "/c.db":     "c.db",
		"file:d%20e.db?_pragma=foo&mode=ro": "d e.db",
		"file://" + folder + "/f.db":        "f.db",
	} {
		withNotes(t, url)
		for _, suffix := range []string{"", "-wal"} {
			info, err := os.Stat(file + suffix)
			if err != nil || info.Size() == 0 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%q gave %v, %v", url, info, err)
			}
		}
	}
}

func TestWhatIsNoPathMakesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for url, want := range map[string]string{
		"":                                    "no database is named",
		":memory:":                            "in memory",
		"file:x?mode=memory":                  "in memory",
		".":                                   "is a folder",
		"mysql://me:hunter2@127.0.0.1/bot":    `"mysql" is not supported`,
		"postgres:me:hunter2@127.0.0.1/bot":   "lacks the //",
		`"postgres://me:hunter2@127.0.0.1/b"`: "stray characters",
	} {
		wantRefusal(t, url, want)
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("made %v", files)
	}
}

func TestADamagedFileIsLeftAsItIs(t *testing.T) {
	path := dbtest.SQLite(t)
	must(t, withNotes(t, path).Close())
	whole, err := os.ReadFile(path)
	must(t, err)
	scribbled := append(bytes.Clone(whole[:100]), bytes.Repeat([]byte{0xff}, len(whole)-100)...)
	for _, content := range [][]byte{[]byte("x"), []byte("a shopping list"), whole[:len(whole)/2], scribbled} {
		path := dbtest.SQLite(t)
		must(t, os.WriteFile(path, content, 0o600))
		wantRefusal(t, path, "restore it from a backup")
		if after, _ := os.ReadFile(path); !bytes.Equal(after, content) {
			t.Error("the file changed")
		}
	}
}

func TestSQLiteIsDurableAndClosesCleanly(t *testing.T) {
	path := dbtest.SQLite(t)
	db := withNotes(t, path)
	wantValue(t, db, "SELECT count(*) FROM notes", "2")
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		wantValue(t, db, "PRAGMA "+pragma, want)
	}
	must(t, db.Close())
	if files, _ := filepath.Glob(path + "-*"); len(files) > 0 {
		t.Errorf("still open: %v", files)
	}
}

func TestReadsNeverWaitForATransaction(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := withNotes(t, url)
		must(t, db.RunInTx(t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
			execute(t, tx, "INSERT INTO notes VALUES (3)")
			wantValue(t, tx, "SELECT count(*) FROM notes", "3")
			for _, query := range []string{
				"SELECT count(*) FROM notes", "\n -- how many\n /* now */ select count(*) from notes;",
				"WITH n AS (SELECT * FROM notes) SELECT count(*) FROM n",
			} {
				wantValue(t, db, query, "2")
			}
			if count, err := db.NewSelect().Table("notes").Count(ctx); err != nil || count != 2 {
				t.Errorf("got %d, %v", count, err)
			}
			return db.PingContext(ctx)
		}))
	})
}

func TestWritesInEveryGuise(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := withNotes(t, url)
		rows, err := db.QueryContext(t.Context(), "SELECT n FROM notes WHERE n < 3")
		must(t, err)
		for n := 0; rows.Next(); {
			must(t, rows.Scan(&n))
			execute(t, db, "INSERT INTO notes VALUES (?)", n+10)
		}
		must(t, rows.Err())
		wantValue(t, db, "INSERT INTO notes VALUES (3) RETURNING n", "3")
		wantValue(t, db, "WITH four AS (SELECT 4) INSERT INTO notes SELECT * FROM four RETURNING n", "4")

		statement, err := db.DB.PrepareContext(t.Context(), "INSERT INTO notes VALUES ($1) RETURNING n")
		must(t, err)
		defer func() { _ = statement.Close() }()
		must(t, statement.QueryRowContext(t.Context(), 5).Scan(new(int)))
		tx, err := db.DB.BeginTx(t.Context(), nil)
		must(t, err)
		_, err = tx.StmtContext(t.Context(), statement).ExecContext(t.Context(), 100)
		must(t, errors.Join(err, tx.Rollback()))
		wantValue(t, db, "SELECT sum(n) FROM notes", "38")
	})
}

func TestConcurrentTransactionsOfTwoHandlesLoseNothing(t *testing.T) {
	path := dbtest.SQLite(t)
	handles := []*bun.DB{withNotes(t, path), dbtest.Open(t, path)}
	var group sync.WaitGroup
	for i := range 100 {
		group.Go(func() {
			must(t, handles[i%2].RunInTx(t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
				var last int
				must(t, tx.QueryRowContext(ctx, "SELECT max(n) FROM notes").Scan(&last))
				execute(t, tx, "INSERT INTO notes VALUES (?)", last+1)
				return nil
			}))
		})
	}
	group.Wait()
	wantValue(t, handles[0], "SELECT max(n) FROM notes", "102")
}

func TestWritingPastOnesOwnTransactionIsAnErrorAndNoHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := withNotes(t, dbtest.SQLite(t))
		err := db.RunInTx(t.Context(), nil, func(ctx context.Context, _ bun.Tx) error {
			sooner, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			if _, err := db.BeginTx(sooner, nil); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "through the Tx") {
				t.Errorf("a wait that met its own deadline first gave %v", err)
			}
			_, err := db.ExecContext(ctx, "DELETE FROM notes")
			return err
		})
		if !database.Unavailable(err) || !strings.Contains(err.Error(), "through the Tx") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAStrayBeginSwallowsNoWrite(t *testing.T) {
	path := dbtest.SQLite(t)
	db := withNotes(t, path)
	execute(t, db, "BEGIN")
	execute(t, db, "INSERT INTO notes VALUES (3)")
	wantValue(t, dbtest.Open(t, path), "SELECT count(*) FROM notes", "3")
}

func TestAReadOnlyTransactionIsASnapshotBesideTheWriter(t *testing.T) {
	db := withNotes(t, dbtest.SQLite(t))
	must(t, db.RunInTx(t.Context(), &sql.TxOptions{ReadOnly: true}, func(ctx context.Context, tx bun.Tx) error {
		wantValue(t, tx, "SELECT count(*) FROM notes", "2")
		execute(t, db, "DELETE FROM notes")
		wantValue(t, tx, "SELECT count(*) FROM notes", "2")
		if _, err := tx.ExecContext(ctx, "DELETE FROM notes"); err == nil {
			t.Error("it wrote")
		}
		return nil
	}))
}

func TestABoundTimeEqualsBuns(t *testing.T) {
	db := dbtest.Open(t, dbtest.SQLite(t))
	moment := time.Date(2027, 1, 2, 3, 4, 5, 678000, time.FixedZone("east", 8*3600))
	execute(t, db, "CREATE TABLE times (at TIMESTAMP); INSERT INTO times VALUES (?)", moment)
	execute(t, db.DB, "INSERT INTO times VALUES (?)", moment)
	wantValue(t, db, "SELECT count(DISTINCT at) FROM times", "1")
}

func TestALockedOrFullFileIsUnavailableAndRecovers(t *testing.T) {
	path := dbtest.SQLite(t)
	db := withNotes(t, path)
	tx, err := dbtest.Open(t, path).BeginTx(t.Context(), nil)
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := db.ExecContext(ctx, "DELETE FROM notes"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("locked: %v", err)
	}
	must(t, tx.Rollback())

	execute(t, db, "PRAGMA max_page_count = 4")
	if _, err := db.ExecContext(t.Context(), "INSERT INTO notes VALUES (zeroblob(100000))"); !database.Unavailable(err) {
		t.Errorf("full: %v", err)
	}
	execute(t, db, "INSERT INTO notes VALUES (3)")
}

func TestMistakesAreNotUnavailable(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		db := withNotes(t, url)
		for _, query := range []string{"SELEC 1", "SELECT * FROM nothing_here", "INSERT INTO notes VALUES (1)", "SELECT n FROM notes WHERE n = 9"} {
			if err := db.QueryRowContext(t.Context(), query).Scan(new(int)); err == nil || database.Unavailable(err) {
				t.Errorf("%s gave %v", query, err)
			}
		}
	})
}

func TestOneBotPerFile(t *testing.T) {
	path, link := dbtest.SQLite(t), dbtest.SQLite(t)
	unlock, err := database.LockProcess(path)
	must(t, err)
	must(t, os.Symlink(path, link))
	for _, url := range []string{path, "sqlite://" + path, link} {
		if _, err := database.LockProcess(url); err == nil || !strings.Contains(err.Error(), "another bot") {
			t.Errorf("%s gave %v", url, err)
		}
	}
	withNotes(t, path) // as a command-line tool would
	unlock()
	unlock, err = database.LockProcess(path)
	must(t, err)
	unlock()
}

func BenchmarkPreparedRead(b *testing.B) {
	statement, err := withNotes(b, dbtest.SQLite(b)).DB.PrepareContext(b.Context(), "SELECT n FROM notes WHERE n = ?")
	must(b, err)
	for n := 0; b.Loop(); {
		must(b, statement.QueryRowContext(context.Background(), 1).Scan(&n))
	}
}
