// Package dbtest gives tests fresh, empty SQLite and PostgreSQL databases.
//
// PostgreSQL is the server at TEST_DATABASE_URL, or else a throwaway cluster made from the installed binaries.
// With neither, the test is skipped, or fails if CI is set. No TestMain is needed.
package dbtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// Each runs test as the subtests "sqlite" and "postgres", each with the URL of a database of its own.
func Each(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Open opens url until the test ends.
func Open(tb testing.TB, url string) *bun.DB {
	tb.Helper()
	db, err := database.Open(tb.Context(), url)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

// SQLite returns the path of a file that does not exist yet.
func SQLite(tb testing.TB) string { return filepath.Join(tb.TempDir(), "bot.db") }

// Postgres returns a URL that leads to no tables. It selects a schema of its own, which is dropped when the test
// ends: CREATE DATABASE would copy megabytes, and DROP DATABASE force a checkpoint.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server, err := sharedServer()
	check(tb, err)
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal("TEST_DATABASE_URL is not a postgres:// URL")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	check(tb, execute(server, "CREATE SCHEMA "+schema))
	tb.Cleanup(func() {
		// The test's connections carry the schema's name, and one left in a transaction would block the drop.
		err := execute(server, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '"+schema+"';"+
			"DROP SCHEMA "+schema+" CASCADE")
		if err != nil {
			tb.Logf("dropping the test's schema: %v", err)
		}
	})
	query := address.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

var (
	// throwaway keeps the shared cluster's lifeline from the garbage collector.
	throwaway *server

	sharedServer = sync.OnceValues(func() (_ string, err error) {
		if url := os.Getenv("TEST_DATABASE_URL"); url != "" {
			return url, nil
		}
		if throwaway, err = newServer(); err != nil {
			return "", err
		}
		return throwaway.url(), nil
	})
)

func execute(url, statements string) error {
	ctx := context.Background()
	db, err := database.Open(ctx, url)
	if err != nil {
		return err
	}
	_, err = db.DB.ExecContext(ctx, statements)
	return errors.Join(err, db.Close())
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") == "" {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
}
