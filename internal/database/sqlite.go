package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/uptrace/bun/dialect/sqlitedialect"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// busyTimeout is how long a write waits for another process's.
	busyTimeout = 5 * time.Second

	// The time options make a time.Time bound outside bun compare correctly with one that bun wrote.
	commonOptions = "&_pragma=foreign_keys(1)&_time_format=sqlite&_timezone=UTC"
	// Without temp_store, a statement of many rows in a transaction copies every page that it changes to a temporary file.
	writerOptions = "&_txlock=immediate&_pragma=synchronous(FULL)&_pragma=journal_size_limit(16777216)&_pragma=temp_store(MEMORY)"
	readerOptions = "&_pragma=query_only(1)&_pragma=cache_size(-256)"
)

func openSQLite(ctx context.Context, path string, may Access, sizes []int) ([]*pool, error) {
	if _, err := os.Stat(path); may < Creates && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w at %s; work in the bot's folder, or correct DATABASE_URL", ErrNoFile, path)
	}
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	// As SQLite's own builds for Linux do: a commit need not wait for the file's timestamps. It holds for the whole process.
	_, _ = sqlite.Fdatasync(true) // where there is no such call, commits use fsync
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("mode=rw&_busy_timeout=%d%s", busyTimeout.Milliseconds(), commonOptions),
	}
	options, greeting := writerOptions, readSchema
	switch may {
	case Reads:
		options = readerOptions
	case Creates:
		greeting += "; PRAGMA journal_mode = WAL"
	}
	writer := newSQLitePool(uri.String()+options, 1)
	pools := make([]*pool, len(sizes))
	for i, size := range sizes {
		p := &pool{size: size, maxIdle: 64} // sessions, which hold nothing while idle
		connector := &sqliteConnector{writer: writer, readers: newSQLitePool(uri.String()+readerOptions, size), disk: &p.disk}
		if i > 0 {
			connector.turn = make(loans, 1)
		}
		p.readers, p.writer = connector.readers, writer
		p.open(connector, sqlitedialect.New())
		pools[i] = p
	}
	if err := greet(ctx, pools[0].DB.DB, greeting); err != nil {
		_ = closePools(pools...)
		return nil, explainSQLite(path, err)
	}
	return pools, nil
}

// creating keeps a new file from SQLite until our descriptor is closed: closing one drops all of a process's POSIX locks.
var creating sync.Mutex

// createPrivately makes an empty file unless there is one. SQLite gives its side files the same mode.
func createPrivately(path string) error {
	creating.Lock()
	defer creating.Unlock()
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; set DATABASE_URL to a file in it, such as %s", path, filepath.Join(path, "bot.db"))
	case err == nil && info.Size() == 1: // SQLite would take this for an empty database and overwrite it
		return notSQLite(path)
	case errors.Is(err, fs.ErrNotExist):
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			break
		}
		var file io.Closer
		if file, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			err = file.Close()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot create the SQLite database (%w); set DATABASE_URL to a path that this user may write", err)
	}
	return nil
}

// readSchema proves that the file is a database with a readable schema.
const readSchema = "SELECT count(*) FROM sqlite_schema"

// greet runs a database's first statements.
func greet(ctx context.Context, pool *sql.DB, statements string) error {
	// When two processes switch a new file to WAL at once, one is told "busy" without waiting.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		_, err := pool.ExecContext(ctx, statements)
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func notSQLite(path string) error {
	return fmt.Errorf("%s is not a SQLite database and was left as it is; restore it from a backup, or set DATABASE_URL to another path", path)
}

func explainSQLite(path string, err error) error {
	var advice string
	switch sqliteCode(err) {
	case sqlite3.SQLITE_NOTADB:
		return notSQLite(path)
	case sqlite3.SQLITE_CORRUPT:
		advice = "it is corrupt and was left as it is, so restore it from a backup"
	case sqlite3.SQLITE_BUSY:
		advice = "it is locked, so close the program that is using it"
	default:
		advice = "check that its disk has room and that this user may write the file and its folder"
	}
	return fmt.Errorf("cannot open the SQLite database %s (%w); %s", path, err, advice)
}
