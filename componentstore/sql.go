package componentstore

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/uptrace/bun/schema"
)

// Batches are sent as one statement with their values inline, as bun itself sends them. All text
// goes through bun's quoting, which both dialects share.

func quote(s string) string {
	return string(schema.BaseDialect{}.AppendString(nil, s))
}

// isSQLText reports whether both databases would store s unchanged.
func isSQLText(s string) bool {
	return utf8.ValidString(s) && !strings.Contains(s, "\x00")
}

// textList is the right-hand side of IN. It needs at least one value.
func textList(values []string) string {
	var list tuples
	list.row()
	for _, value := range values {
		list.text(value)
	}
	return list.String()
}

// tuples builds "(a, b), (c, d)". Zero values become NULL.
type tuples struct{ sql []byte }

func (t *tuples) row() *tuples {
	if len(t.sql) > 0 {
		t.sql = append(t.sql, "),"...)
	}
	t.sql = append(t.sql, '(')
	return t
}

// next starts a value and reports whether the caller has to write it.
func (t *tuples) next(null bool) bool {
	if t.sql[len(t.sql)-1] != '(' {
		t.sql = append(t.sql, ',')
	}
	if null {
		t.sql = append(t.sql, "NULL"...)
	}
	return !null
}

func (t *tuples) text(s string) *tuples {
	if t.next(s == "") {
		t.sql = schema.BaseDialect{}.AppendString(t.sql, s)
	}
	return t
}

func (t *tuples) number(n int64) *tuples {
	if t.next(n == 0) {
		t.sql = strconv.AppendInt(t.sql, n, 10)
	}
	return t
}

func (t *tuples) flag(set bool) *tuples {
	if t.next(!set) {
		t.sql = append(t.sql, "TRUE"...)
	}
	return t
}

func (t *tuples) time(at time.Time) *tuples {
	if t.next(at.IsZero()) {
		t.sql = append(at.UTC().AppendFormat(append(t.sql, '\''), timeLayout), '\'')
	}
	return t
}

func (t *tuples) String() string { return string(append(t.sql, ')')) }

// A querier is a pool or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow runs query, and for each row scans into dest and then calls visit.
func eachRow(ctx context.Context, db querier, query string, dest []any, visit func()) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	return scanRows(rows, func() error {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		visit()
		return nil
	})
}

func scanRows(rows *sql.Rows, scan func() error) error {
	defer func() { _ = rows.Close() }() // Err reports what Close would
	for rows.Next() {
		if err := scan(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the values of a query that selects one column.
func column[T any](ctx context.Context, db querier, query string) ([]T, error) {
	var values []T
	var value T
	err := eachRow(ctx, db, query, []any{&value}, func() { values = append(values, value) })
	return values, err
}

func exec(ctx context.Context, db querier, query string) (affected int64, err error) {
	result, err := db.ExecContext(ctx, query)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
