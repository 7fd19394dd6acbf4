// Package database opens SQLite or PostgreSQL, from one URL, as a *bun.DB that is durable and safe to share.
package database

import (
	"context"
	"errors"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
)

// Open connects to a postgres:// URL, or opens (and if need be creates) the SQLite file at a path.
// Its errors say what to do and never hold a password.
func Open(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, Creates) }

// OpenExisting is Open for a tool: a SQLite file that is not there is [ErrNoFile], and opening changes nothing.
func OpenExisting(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, Writes) }

// OpenReadOnly is OpenExisting with every write refused by the database.
func OpenReadOnly(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, Reads) }

// ErrNoFile means that there is nothing at the path of a SQLite database.
var ErrNoFile = errors.New("there is no database")

// Access is the most that the opener of a database does.
type Access int

// The kinds of access of [OpenReadOnly], [OpenExisting] and [Open].
const (
	Reads Access = iota
	Writes
	Creates
)

func open(ctx context.Context, url string, may Access) (*bun.DB, error) {
	pools, err := openPools(ctx, url, may, DefaultConnections-reservedConnections)
	if err != nil {
		return nil, err
	}
	return pools[0].DB, nil
}

// openPools opens a pool of each size. The first is preferred when there is a shortage.
func openPools(ctx context.Context, url string, may Access, sizes ...int) ([]*pool, error) {
	where, err := locate(url)
	if err != nil {
		return nil, err
	}
	if where.postgres != "" {
		return openPostgres(ctx, where.postgres, may, sizes)
	}
	return openSQLite(ctx, where.file, may, sizes)
}

// IsPostgresURL reports whether Open would take url for PostgreSQL.
func IsPostgresURL(url string) bool {
	where, _ := locate(url)
	return where.postgres != ""
}

// IsPostgres reports whether db is PostgreSQL rather than SQLite.
func IsPostgres(db bun.IDB) bool { return db.Dialect().Name() == dialect.PG }

// HasTable reports whether db has a table of that name, on PostgreSQL in the current schema.
func HasTable(ctx context.Context, db bun.IDB, name string) (exists bool, err error) {
	list := "SELECT 1 FROM sqlite_schema WHERE name = ?"
	if IsPostgres(db) {
		list = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?"
	}
	err = db.QueryRowContext(ctx, "SELECT EXISTS ("+list+")", name).Scan(&exists)
	return exists, err
}
