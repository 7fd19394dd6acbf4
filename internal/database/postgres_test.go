package database_test

import (
	"context"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestMalformedURLsDoNotShowThePassword(t *testing.T) {
	for _, password := range []string{"hunter#2", "12/hunter", "hunter?2", "hunter%2", "hunter 2", "a@hunter/2"} {
		wantRefusal(t, "postgres://me:"+password+"@127.0.0.1/bot", "percent-encoded")
	}
	wantRefusal(t, "postgres://me:hunter2@127.0.0.1:port/bot", "URL")
	wantRefusal(t, "postgres://me:hunter2/bot", "URL")
	wantRefusal(t, "postgres://me:hunter2@127.0.0.1/bot?sslmode=maybe", "sslmode")
	wantRefusal(t, "host=127.0.0.1 password='hunter 2", "URL")
}

func TestURLsAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	admin := dbtest.Open(t, server.URL())
	address, _ := neturl.Parse(server.URL())
	host, port := address.Host, address.Port()
	var folder string
	must(t, admin.QueryRowContext(t.Context(), "SHOW data_directory").Scan(&folder))
	execute(t, admin, "CREATE USER bot PASSWORD 'hunter@2:'; ALTER USER bot SET synchronous_commit = off; ALTER USER bot SET timezone = 'Asia/Tokyo'")
	must(t, os.WriteFile(filepath.Join(folder, "pg_hba.conf"), []byte("local all all scram-sha-256\nhost all all all scram-sha-256\n"), 0))
	server.Stop()
	wantRefusal(t, "postgres://bot:hunter2@"+host+"/postgres", "that the server is running")
	server.Start()

	good := "postgres://bot:hunter%402%3A@" + host
	for _, url := range []string{
		good + "/postgres",
		good + "/postgres?sslmode=prefer&connect_timeout=30&application_name=x&channel_binding=prefer",
		good + "/postgres?target_session_attrs=read-write",
		good + "/postgres?options=-c%20synchronous_commit%3Doff",
		" PostgreSQL://bot:hunter@2:@" + host + "/postgres\n",
		"postgres://" + host + "/postgres?user=bot&password=hunter%402:",
		"postgres://bot:hunter%402%3A@/postgres?host=" + folder + "&port=" + port,
		"postgres://bot:hunter%402%3A@" + neturl.QueryEscape(folder+"/gone") + ":" + port + "," + host + "/postgres",
		"host=127.0.0.1 port=" + port + " user=bot password=hunter@2: dbname=postgres",
	} {
		db, err := database.Open(t.Context(), url)
		if err != nil {
			t.Errorf("%s: %v", url, err)
			continue
		}
		wantValue(t, db, "SELECT concat_ws(' ', user, current_setting('synchronous_commit'), current_setting('timezone'))", "bot on UTC")
		direct, err := database.NewDirect(db)
		must(t, err)
		conn, err := direct.Connect(t.Context(), "", nil)
		must(t, errors.Join(err, db.Close()))
		database.HangUp(conn)
	}
	wantValue(t, dbtest.Open(t, good+"/postgres?synchronous_commit=remote_apply"), "SHOW synchronous_commit", "remote_apply")
	wantRefusal(t, "postgres://bot:hunter3@"+host+"/postgres", "check the user and password")
	wantRefusal(t, good+"/missing", "create that database")
	wantRefusal(t, good+"/postgres?sslmode=require", "check sslmode")
	wantRefusal(t, good+"/postgres?channel_binding=require", "check sslmode")
	wantRefusal(t, good+"/postgres?schema=public", "remove that parameter")
}

// fillPool leaves several connections idle.
func fillPool(t *testing.T, db *bun.DB) {
	for range 8 {
		conn, err := db.Conn(t.Context())
		must(t, err)
		defer func() { _ = conn.Close() }()
	}
}

func TestRestartAndFreeze(t *testing.T) {
	t.Parallel()
	server := dbtest.NewCluster(t)
	db := withNotes(t, server.URL())
	fillPool(t, db)
	server.Stop()
	if err := db.PingContext(t.Context()); !database.Unavailable(err) {
		t.Errorf("stopped: %v", err)
	}
	server.Start()
	for range 10 {
		wantValue(t, db, "SELECT count(*) FROM notes", "2")
	}

	fillPool(t, db)
	echo, err := db.DB.PrepareContext(t.Context(), "SELECT $1::text")
	must(t, err)
	defer func() { _ = echo.Close() }()
	must(t, echo.QueryRowContext(t.Context(), "first").Scan(new(string)))
	server.Freeze()
	for range 12 { // through the idle connections and on to new ones
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if err := echo.QueryRowContext(ctx, "late").Scan(new(string)); !database.Unavailable(err) {
			t.Errorf("frozen: %v", err)
		}
		cancel()
	}
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if err := db.PingContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("frozen and cancelled: %v", err)
	}
	server.Thaw()
	for i := range 10 {
		var got string
		if must(t, echo.QueryRowContext(t.Context(), fmt.Sprint(i)).Scan(&got)); got != fmt.Sprint(i) {
			t.Errorf("asked for %d and got %q", i, got)
		}
	}
}

func TestCancellingEndsAStatement(t *testing.T) {
	db := dbtest.Open(t, dbtest.Postgres(t))
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := db.ExecContext(ctx, "SELECT pg_sleep(60)"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantValue(t, db, "SELECT 1", "1")
}

func TestCommittingAFailedTransactionIsAnError(t *testing.T) {
	db := withNotes(t, dbtest.Postgres(t))
	err := db.RunInTx(t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
		execute(t, tx, "INSERT INTO notes VALUES (3)")
		_, _ = tx.ExecContext(ctx, "INSERT INTO notes VALUES (1)")
		return nil
	})
	if err == nil {
		t.Error("a rollback was reported as a commit")
	}
	wantValue(t, db, "SELECT count(*) FROM notes", "2")
}
