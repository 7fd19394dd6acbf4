// Package database opens SQLite or PostgreSQL, from one URL, as a *bun.DB that is durable and safe to share.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
)

// Open connects to a postgres:// URL, or opens (and if need be creates) the SQLite file at a path.
// Its errors say what to do and never hold a password.
func Open(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, creates) }

// OpenExisting is Open for a tool: a SQLite file that is not there is [ErrNoFile], and opening changes nothing.
func OpenExisting(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, writes) }

// OpenReadOnly is OpenExisting with every write refused by the database.
func OpenReadOnly(ctx context.Context, url string) (*bun.DB, error) { return open(ctx, url, reads) }

// ErrNoFile means that there is nothing at the path of a SQLite database.
var ErrNoFile = errors.New("there is no database")

// access is the most that the opener of a database does.
type access int

const (
	reads access = iota
	writes
	creates
)

func open(ctx context.Context, url string, may access) (*bun.DB, error) {
	where, err := locate(url)
	if err != nil {
		return nil, err
	}
	if where.postgres != "" {
		return openPostgres(ctx, where.postgres, may)
	}
	return openSQLite(ctx, where.file, may)
}

// IsPostgresURL reports whether Open would take url for PostgreSQL.
func IsPostgresURL(url string) bool {
	where, _ := locate(url)
	return where.postgres != ""
}

// IsPostgres reports whether db is PostgreSQL rather than SQLite.
func IsPostgres(db bun.IDB) bool { return db.Dialect().Name() == dialect.PG }

// Reader returns the handle on which to prepare reads. They never wait for a writer.
func Reader(db *bun.DB) *sql.DB { return db.DB }

// location has exactly one of its fields set.
type location struct{ postgres, file string }

var (
	// A scheme has at least two letters, which tells it from a Windows drive.
	schemePattern = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):`)
	// libpq's other form, "host=db password=secret", must not become the name of a file.
	keywordPattern = regexp.MustCompile(`^(host|port|user|password|dbname|sslmode|service)\s*=`)
)

const urlAdvice = "set DATABASE_URL to postgres://user:password@host/name or to the path of a SQLite file"

func locate(url string) (location, error) {
	url = strings.TrimSpace(url)
	if keywordPattern.MatchString(url) {
		return location{postgres: url}, nil
	}
	scheme, rest := "", url
	if match := schemePattern.FindStringSubmatch(url); match != nil {
		scheme, rest = strings.ToLower(match[1]), url[len(match[0]):]
	}
	switch scheme {
	case "postgres", "postgresql":
		if !strings.HasPrefix(rest, "//") {
			return location{}, fmt.Errorf("the database URL lacks the // after %s:; %s", scheme, urlAdvice)
		}
		return location{postgres: "postgres:" + rest}, nil
	case "sqlite", "sqlite3", "file":
		path, err := pathOfFileURL(rest)
		if err != nil {
			return location{}, err
		}
		return fileAt(path)
	case "":
		if strings.Contains(url, "://") {
			return location{}, errors.New("the database URL has stray characters before its scheme; " + urlAdvice)
		}
		return fileAt(url)
	default:
		return location{}, fmt.Errorf("the database URL's scheme %q is not supported; %s", scheme, urlAdvice)
	}
}
