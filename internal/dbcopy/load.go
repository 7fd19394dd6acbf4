package dbcopy

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	chunkSize     = 64 << 10
	progressEvery = 10_000
)

// loader is the transaction on the target.
type loader struct {
	snapshot bun.Tx
	conn     *pgconn.PgConn
	progress func(table string, done, total int64)
}

func load(ctx context.Context, snapshot bun.Tx, to *bun.DB, tables []table, progress func(string, int64, int64)) ([]Count, error) {
	var names, remove, restore []string
	for _, table := range tables {
		names = append(names, quote(table.target))
	}
	if err := to.NewRaw(asideQuery, pgdialect.Array(names)).Scan(ctx, &remove, &restore); err != nil {
		return nil, fmt.Errorf("reading the target: %w", err)
	}
	direct, err := database.NewDirect(to)
	if err != nil {
		return nil, err
	}
	all := strings.Join(names, ", ")
	conn, err := direct.Connect(ctx, "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; BEGIN; LOCK "+all+";"+
		strings.Join(remove, ";"), nil)
	if err != nil {
		return nil, fmt.Errorf("locking the target's tables: %w", err)
	}
	defer database.HangUp(conn) // which rolls back
	l := loader{snapshot: snapshot, conn: conn, progress: progress}

	var counts []Count
	for _, table := range tables {
		rows, err := l.copyTable(ctx, table)
		if err != nil { // a cancellation can show as a closed socket
			return nil, fmt.Errorf("nothing was copied: table %s: %w", table.source.name, cmp.Or(ctx.Err(), err))
		}
		counts = append(counts, Count{Table: table.source.name, Rows: rows})
	}
	if err := conn.Exec(ctx, strings.Join(restore, ";")+"; ANALYZE "+all).Close(); err != nil {
		return nil, fmt.Errorf("nothing was copied: %w", err)
	}
	if err := conn.Exec(ctx, "COMMIT").Close(); err != nil {
		return nil, fmt.Errorf("committing the copy: %w", err)
	}
	return counts, nil
}

func (l loader) copyTable(ctx context.Context, t table) (total int64, err error) {
	if present, err := l.count(ctx, t); err != nil {
		return 0, err
	} else if present > 0 { // written since the first check
		return 0, notEmpty(t.target)
	}
	if err := l.snapshot.Tx.QueryRowContext(ctx, "SELECT count(*) FROM "+quote(t.source.name)).Scan(&total); err != nil {
		return 0, err
	}
	l.progress(t.source.name, 0, total)
	if total > 0 {
		if err := l.stream(ctx, t, total); err != nil {
			return 0, err
		}
	}
	if arrived, err := l.count(ctx, t); err != nil {
		return 0, err
	} else if arrived != total {
		return 0, fmt.Errorf("the source has %d rows, but the target got %d", total, arrived)
	}
	l.progress(t.source.name, total, total)
	return total, l.advanceSequences(ctx, t)
}

func (l loader) count(ctx context.Context, t table) (int64, error) {
	results, err := l.conn.Exec(ctx, "SELECT count(*) FROM "+quote(t.target)).ReadAll()
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(string(results[0].Rows[0][0]), 10, 64)
}

// copyPlace finds the row and column in the context of an error, and leaves the row's content behind.
var copyPlace = regexp.MustCompile(`, line (\d+)(, column [^:]+)?`)

func (l loader) stream(ctx context.Context, t table, total int64) error {
	var selected, filled []string
	for i, column := range t.columns {
		selected, filled = append(selected, column.selectFrom(quote(t.from[i]))), append(filled, quote(column.Name))
	}
	rows, err := l.snapshot.Tx.QueryContext(ctx, "SELECT "+strings.Join(selected, ", ")+" FROM "+quote(t.source.name))
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()

	reader, writer := io.Pipe()
	sent := make(chan error)
	go func() {
		_, err := l.conn.CopyFrom(ctx, reader, "COPY "+quote(t.target)+" ("+strings.Join(filled, ", ")+") FROM STDIN")
		_ = reader.Close()
		sent <- err
	}()
	readErr := writeRows(writer, rows, t.columns, func(done int64) { l.progress(t.source.name, done, total) })
	_ = writer.CloseWithError(readErr)
	err = <-sent
	if readErr != nil && !errors.Is(readErr, io.ErrClosedPipe) {
		return readErr
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if place := copyPlace.FindStringSubmatch(refusal.Where); place != nil {
			return fmt.Errorf("row %s%s: %w", place[1], place[2], err)
		}
	}
	return err
}

// writeRows writes in the text format of COPY.
func writeRows(to io.Writer, rows *sql.Rows, columns []column, progress func(done int64)) error {
	values, pointers := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	var chunk []byte
	for row := int64(1); rows.Next(); row++ {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		for i, column := range columns {
			text, null, err := column.convert(values[i])
			switch {
			case err != nil:
				return fmt.Errorf("row %d, column %s: %w", row, column.Name, err)
			case null:
				chunk = append(chunk, `\N`...)
			default:
				chunk = append(chunk, copyEscaper.Replace(text)...)
			}
			chunk = append(chunk, '\t')
		}
		chunk[len(chunk)-1] = '\n'
		if len(chunk) >= chunkSize {
			if _, err := to.Write(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
		if row%progressEvery == 0 {
			progress(row)
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	_, err := to.Write(chunk)
	return err
}

var copyEscaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (l loader) advanceSequences(ctx context.Context, t table) error {
	for _, column := range t.columns {
		if column.Sequence == "" {
			continue
		}
		query := fmt.Sprintf(`SELECT setval(seqrelid, last) FROM pg_sequence, (SELECT greatest(max(%s), %d) AS last FROM %s) AS used
			WHERE seqrelid = $1::regclass AND last >= seqstart`, quote(column.Name), t.source.lastID, quote(t.target))
		if err := l.conn.ExecParams(ctx, query, [][]byte{[]byte(column.Sequence)}, nil, nil, nil).Read().Err; err != nil {
			return fmt.Errorf("advancing the sequence of %s: %w", column.Name, err)
		}
	}
	return nil
}
