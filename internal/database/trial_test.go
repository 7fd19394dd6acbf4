package database_test

import (
	"context"
	"errors"
	"testing"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func openPools(t *testing.T, url string, connections int) *database.Pools {
	t.Helper()
	pools, err := database.OpenPools(t.Context(), url, database.Creates, connections)
	must(t, err)
	t.Cleanup(func() { _ = pools.Close() })
	return pools
}

func onTrial(t *testing.T, url string) (*database.Pools, *database.Trial) {
	t.Helper()
	pools := openPools(t, url, 0)
	trial, err := pools.BeginTrial(t.Context())
	must(t, err)
	t.Cleanup(trial.Undo)
	return pools, trial
}

func TestATrialBehavesAsADatabaseDoes(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		outside := withNotes(t, url)
		pools, trial := onTrial(t, url)
		db, ctx, givenUp := pools.Plugins, t.Context(), errors.New("given up")
		execute(t, pools.Framework, "INSERT INTO notes VALUES (3)")
		if _, err := db.ExecContext(ctx, "INSERT INTO notes VALUES (1)"); err == nil {
			t.Error("a duplicate was taken")
		}
		must(t, db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			execute(t, tx, "INSERT INTO notes VALUES (4)")
			wantValue(t, db, "SELECT 1", "1")
			err := tx.RunInTx(ctx, nil, func(_ context.Context, tx bun.Tx) error {
				execute(t, tx, "DELETE FROM notes")
				return givenUp
			})
			if !errors.Is(err, givenUp) {
				t.Errorf("got %v", err)
			}
			return nil
		}))
		_ = db.RunInTx(ctx, nil, func(_ context.Context, tx bun.Tx) error {
			execute(t, tx, "DELETE FROM notes")
			return givenUp
		})
		rows, err := db.QueryContext(ctx, "SELECT * FROM notes")
		must(t, err)
		for rows.Next() {
			wantValue(t, db, "SELECT count(*) FROM notes", "4")
		}
		must(t, errors.Join(rows.Err(), rows.Close()))
		insert, err := db.DB.PrepareContext(ctx, "INSERT INTO notes VALUES ($1)")
		must(t, err)
		defer insert.Close()
		_, err = insert.ExecContext(ctx, 5)
		must(t, err)
		conn, err := db.Conn(ctx)
		must(t, err)
		wantValue(t, outside, "SELECT count(*) FROM notes", "2")

		must(t, trial.Keep(ctx))
		execute(t, conn, "INSERT INTO notes VALUES (6)") // what was begun on trial goes on
		must(t, conn.Close())
		_, err = insert.ExecContext(ctx, 7)
		must(t, err)
		wantValue(t, outside, "SELECT count(*) FROM notes", "7")
	})
}

func TestWhatNoTransactionAllowsKeepsATrial(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		outside := withNotes(t, url)
		pools, _ := onTrial(t, url)
		execute(t, pools.Plugins, "INSERT INTO notes VALUES (3)")
		if database.IsPostgres(outside) {
			execute(t, pools.Plugins, "VACUUM notes")
		} else {
			execute(t, pools.Plugins, "VACUUM")
		}
		wantValue(t, outside, "SELECT count(*) FROM notes", "3")
	})
}

func TestForeignKeysHoldOnTrial(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		pools, _ := onTrial(t, url)
		execute(t, pools.Framework, `CREATE TABLE parent (id INT PRIMARY KEY); INSERT INTO parent VALUES (1);
			CREATE TABLE child (parent INT REFERENCES parent ON DELETE CASCADE); INSERT INTO child VALUES (1)`)
		execute(t, pools.Plugins, "DELETE FROM parent")
		wantValue(t, pools.Plugins, "SELECT count(*) FROM child", "0")
	})
}
