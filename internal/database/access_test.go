package database_test

import (
	"errors"
	"os"
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestOpenExistingCreatesNoFile(t *testing.T) {
	path := dbtest.SQLite(t)
	if _, err := database.OpenExisting(t.Context(), path); !errors.Is(err, database.ErrNoFile) {
		t.Errorf("got %v, want ErrNoFile", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the file was created")
	}
}

func TestOpenReadOnlyRefusesWrites(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		if _, err := dbtest.Open(t, url).ExecContext(t.Context(), "CREATE TABLE kept (n INTEGER); INSERT INTO kept VALUES (1)"); err != nil {
			t.Fatal(err)
		}
		db, err := database.OpenReadOnly(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		for _, write := range []string{"DELETE FROM kept", "DROP TABLE kept"} {
			if _, err := db.ExecContext(t.Context(), write); err == nil {
				t.Errorf("%s was allowed", write)
			}
		}
		var n int
		if err := db.QueryRowContext(t.Context(), "SELECT n FROM kept").Scan(&n); err != nil || n != 1 {
			t.Errorf("read %d, %v", n, err)
		}
	})
}
