package bottest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// coreDatabase is a SQLite file with the framework's tables and no rows. Making those is most of a bot's first start.
var coreDatabase = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "bottest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	ctx, path := context.Background(), filepath.Join(dir, "core.db")
	db, err := database.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(migrations.Apply(ctx, db, migrations.Core), db.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// newSQLite returns the path of a new database in dir.
func newSQLite(dir string) (string, error) {
	content, err := coreDatabase()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "bot.db")
	return path, os.WriteFile(path, content, 0o600)
}
