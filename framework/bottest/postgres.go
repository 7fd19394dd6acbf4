package bottest

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// Postgres returns a Config.Database with no tables: a schema of the test's own, dropped when the test ends.
// The server is the one at TEST_DATABASE_URL, or else a throwaway one made from the installed binaries.
// With neither, the test is skipped, or fails if CI is set.
func Postgres(tb testing.TB) string {
	tb.Helper()
	return dbtest.Postgres(tb)
}
