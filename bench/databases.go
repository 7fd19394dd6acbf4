package main

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// A databaseSource gives a DATABASE_URL.
type databaseSource func(context.Context) (string, error)

// An engine makes empty databases.
type engine struct {
	name  string
	empty databaseSource
}

func (b *bench) engines() []engine {
	engines := []engine{{"SQLite", b.newSQLite}}
	if b.postgres != "" {
		engines = append(engines, engine{"PostgreSQL", b.newPostgres})
	}
	return engines
}

func (b *bench) newSQLite(context.Context) (string, error) {
	return filepath.Join(b.dir, rand.Text()+".db"), nil
}

// newPostgres makes a schema, which is dropped at the end of the run.
func (b *bench) newPostgres(ctx context.Context) (string, error) {
	schema := "bench_" + strings.ToLower(rand.Text())
	if err := execute(ctx, b.postgres, "CREATE SCHEMA "+schema); err != nil {
		return "", err
	}
	b.undo = append(b.undo, func() error { return execute(context.Background(), b.postgres, "DROP SCHEMA "+schema+" CASCADE") })
	address, err := url.Parse(b.postgres)
	if err != nil {
		return "", errors.New("-postgres is not a URL")
	}
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String(), nil
}

func execute(ctx context.Context, url, statement string) error {
	db, err := database.Open(ctx, url)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, statement)
	return errors.Join(err, db.Close())
}
