package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Unavailable reports whether an error from the database means "try again" rather than a bug:
// it was busy, full, out of reach or too slow.
func Unavailable(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || cutShort(err) || Outage(err)
}

// Outage is Unavailable for an error that may not be the database's at all, so that a bare io.EOF proves nothing.
func Outage(err error) bool {
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM,
		sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_INTERRUPT:
		return true
	}
	state := postgresState(err)
	for _, prefix := range transientStates {
		if strings.HasPrefix(state, prefix) {
			return true
		}
	}
	for _, target := range transientErrors {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}

func cutShort(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// ErrUnavailable makes an error that wraps it count as Unavailable.
var ErrUnavailable = errors.New("the database is unavailable")

var transientErrors = []error{ErrUnavailable, context.DeadlineExceeded, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed}

// transientStates are prefixes of SQLSTATE codes.
var transientStates = []string{
	"08",    // connection exception
	"25006", // read-only, as a server is during a failover
	"25P03", // idle in a transaction for too long
	"40001", // serialization failure
	"40P01", // deadlock
	"53",    // out of disk, memory or connections
	"55P03", // lock not available
	"57",    // cancelled, shutting down or starting up
	"58",    // I/O error
}

// diskFull reports whether a write found no room. SQLite tells of a quota or a limit on file size only as a failed write.
func diskFull(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_WRITE) || postgresState(err) == "53100"
}

// sqliteCode returns the primary result code of err, or 0.
func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

// postgresState returns the SQLSTATE of err, or "".
func postgresState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}
