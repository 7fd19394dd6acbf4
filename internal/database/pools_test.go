package database_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func awaitTrouble(t *testing.T, pools *database.Pools, want string) {
	t.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); <-ticker.C {
		if trouble := pools.Trouble(); trouble != nil && strings.Contains(trouble.Error(), want) {
			return
		}
	}
	t.Fatalf("the trouble is %v, want %q", pools.Trouble(), want)
}

func TestPluginsCannotTakeTheFrameworksConnections(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		pools := openPools(t, url, database.MinConnections)
		ctx, release := context.WithCancel(t.Context())
		var hogs sync.WaitGroup
		for range 20 {
			hogs.Go(func() {
				if rows, err := pools.Plugins.QueryContext(ctx, "SELECT 1"); err == nil {
					<-ctx.Done()
					_, _ = rows.Err(), rows.Close()
				}
			})
		}
		awaitTrouble(t, pools, "the plugins' pool is exhausted: all 3 of")
		execute(t, pools.Framework, "CREATE TABLE free (n INT)")
		wantValue(t, pools.Framework, "SELECT count(*) FROM free", "0")
		release()
		hogs.Wait()
		wantValue(t, pools.Plugins, "SELECT 1", "1")
		must(t, pools.Trouble())
	})
}

func TestAFullSQLiteDiskIsNamed(t *testing.T) {
	pools := openPools(t, dbtest.SQLite(t), 0)
	_, err := pools.Plugins.ExecContext(t.Context(), "PRAGMA max_page_count = 4; CREATE TABLE big AS SELECT zeroblob(100000)")
	if !database.Unavailable(err) || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	awaitTrouble(t, pools, "disk is full")
}

func TestCallersQueueWhenPostgresIsOutOfConnections(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	execute(t, dbtest.Open(t, server.URL()), "CREATE USER few CONNECTION LIMIT 3")
	pools := openPools(t, strings.Replace(server.URL(), "postgres@", "few@", 1), 0)
	var callers sync.WaitGroup
	for i := range 60 {
		callers.Go(func() {
			db := pools.Plugins
			if i%4 == 0 {
				db = pools.Framework
			}
			for range 3 {
				if _, err := db.ExecContext(t.Context(), "SELECT pg_sleep(0.005)"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()

	ctx, giveUp := context.WithCancel(t.Context())
	for range 3 {
		callers.Go(func() { _, _ = pools.Plugins.ExecContext(ctx, "SELECT pg_sleep(600)") })
	}
	awaitTrouble(t, pools, "out of connections")
	wantValue(t, pools.Framework, "SELECT 1", "1")
	giveUp()
	callers.Wait()
}

func TestALongStatementRunsButAFrozenServerIsNoticed(t *testing.T) {
	t.Parallel()
	t.Run("long", func(t *testing.T) {
		t.Parallel()
		execute(t, dbtest.Open(t, dbtest.Postgres(t)), "SELECT pg_sleep(11)")
	})
	t.Run("frozen", func(t *testing.T) {
		t.Parallel()
		server := dbtest.NewCluster(t)
		conn, err := dbtest.Open(t, server.URL()).Conn(t.Context())
		must(t, err)
		defer conn.Close()
		server.Freeze()
		if _, err := conn.ExecContext(t.Context(), "SELECT 1"); !database.Outage(err) || !strings.Contains(err.Error(), "does not answer") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAStatementWhoseAnswerIsLostIsNotRepeated(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	db, watcher := dbtest.Open(t, server.URL()), dbtest.Open(t, server.URL())
	failed := make(chan error)
	go func() {
		_, err := db.ExecContext(t.Context(), "SELECT pg_sleep(600)")
		failed <- err
	}()
	for running := 0; running == 0; {
		must(t, watcher.QueryRowContext(t.Context(), "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'").Scan(&running))
	}
	server.Stop()
	// A second try would find the server gone, and say so instead.
	if err := <-failed; !database.Outage(err) || strings.Contains(err.Error(), "dial") {
		t.Errorf("got %v", err)
	}
}

func TestPoolers(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	for _, setting := range []string{"default_pool_size = 1", "server_round_robin = 1", ""} {
		url := server.Pooler("transaction", setting)
		_, err := database.OpenReadOnly(t.Context(), url)
		if err == nil || !strings.Contains(err.Error(), "pooler in transaction mode") {
			t.Errorf("with %q: got %v", setting, err)
		}
		next, err := pgx.Connect(t.Context(), url)
		must(t, err)
		_, err = next.Exec(t.Context(), "CREATE TABLE written (n INT); DROP TABLE written")
		must(t, errors.Join(err, next.Close(t.Context())))
	}
	wantValue(t, dbtest.Open(t, server.Pooler("session")+"&search_path=pg_catalog"), "SELECT current_schema()", "pg_catalog")
}

func TestAStandbyServerIsNamed(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	db := dbtest.Open(t, server.URL())
	must(t, database.CheckServer(t.Context(), db))
	execute(t, db, "COPY (SELECT) TO PROGRAM 'cat > standby.signal'")
	server.Stop()
	server.Start()
	if err := database.CheckServer(t.Context(), dbtest.Open(t, server.URL())); err == nil || !strings.Contains(err.Error(), "standby") {
		t.Errorf("got %v", err)
	}
}
