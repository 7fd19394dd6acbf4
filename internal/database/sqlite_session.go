package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"regexp"
	"strings"

	"modernc.org/sqlite"
)

// sqliteConnector puts one writer and a pool of readers behind one *sql.DB.
//
// Routing is done here, below database/sql, because bun's ConnResolver sees only query builders. With a pool of one,
// db.QueryRowContext inside a transaction, or a write while looping over db.QueryContext, would wait for itself.
type sqliteConnector struct {
	writer, readers *sqlitePool
	// turn, if set, admits one session at a time to the queue for a writer that belongs to another connector,
	// whose sessions thus never have more than one of these before them.
	turn loans
	disk *diskWatch
}

func (c *sqliteConnector) Connect(context.Context) (driver.Conn, error) {
	return &sqliteSession{pools: c}, nil
}

func (c *sqliteConnector) Driver() driver.Driver { return &sqlite.Driver{} }

// Close closes the writer last, so that it folds the WAL into the main file.
func (c *sqliteConnector) Close() error {
	if c.turn != nil {
		return c.readers.close()
	}
	return errors.Join(c.readers.close(), c.writer.close())
}

func (c *sqliteConnector) borrowWriter(ctx context.Context) (*sqliteConn, error) {
	if c.turn == nil {
		return c.writer.borrow(ctx)
	}
	if err := c.turn.take(ctx); err != nil {
		return nil, err
	}
	conn, err := c.writer.borrow(ctx)
	if err != nil {
		<-c.turn
	}
	return conn, err
}

func (c *sqliteConnector) giveBackWriter(conn *sqliteConn) {
	c.writer.giveBack(conn)
	if c.turn != nil {
		<-c.turn
	}
}

// sqliteSession is what database/sql takes for a connection. It borrows real ones as its statements need them,
// and keeps them until the statement, Rows, Tx or Conn that it serves is finished.
type sqliteSession struct {
	pools          *sqliteConnector
	writer, reader *sqliteConn
	readOnlyTx     driver.Tx
}

func (s *sqliteSession) conn(ctx context.Context, onlyReads bool) (_ *sqliteConn, err error) {
	if s.readOnlyTx != nil {
		return s.reader, nil
	}
	if onlyReads && s.writer == nil {
		return s.readerConn(ctx)
	}
	if s.writer == nil {
		s.writer, err = s.pools.borrowWriter(ctx)
	}
	return s.writer, err
}

func (s *sqliteSession) readerConn(ctx context.Context) (_ *sqliteConn, err error) {
	if s.reader == nil {
		s.reader, err = s.pools.readers.borrow(ctx)
	}
	return s.reader, err
}

// IsValid is database/sql's only signal that a connection is going back to its pool.
func (s *sqliteSession) IsValid() bool { return s.Close() == nil }

func (s *sqliteSession) Close() error {
	if s.reader != nil {
		s.pools.readers.giveBack(s.reader)
	}
	if s.writer != nil {
		// A BEGIN sent as plain SQL must not swallow the next borrower's writes. Mostly there is none, and this fails.
		_, _ = s.writer.ExecContext(context.Background(), "ROLLBACK", nil)
		s.pools.giveBackWriter(s.writer)
	}
	*s = sqliteSession{pools: s.pools}
	return nil
}

func (s *sqliteSession) Ping(ctx context.Context) error {
	conn, err := s.conn(ctx, true)
	if err == nil {
		_, err = conn.ExecContext(ctx, "SELECT 1 FROM sqlite_schema LIMIT 1", nil)
	}
	return err
}

func (s *sqliteSession) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	conn, err := s.conn(ctx, false)
	if err != nil {
		return nil, err
	}
	result, err := conn.ExecContext(ctx, query, args)
	return result, s.pools.disk.note(err)
}

func (s *sqliteSession) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	conn, err := s.conn(ctx, onlyReads(query))
	if err != nil {
		return nil, err
	}
	rows, err := conn.QueryContext(ctx, query, args)
	return rows, s.pools.disk.note(err)
}

func (s *sqliteSession) Begin() (driver.Tx, error) {
	return s.BeginTx(context.Background(), driver.TxOptions{})
}

func (s *sqliteSession) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if !options.ReadOnly {
		conn, err := s.conn(ctx, false)
		if err != nil {
			return nil, err
		}
		tx, err := conn.BeginTx(ctx, options)
		return writeTx{tx, s.pools.disk}, err
	}
	conn, err := s.readerConn(ctx)
	if err == nil {
		s.readOnlyTx, err = conn.BeginTx(ctx, options)
	}
	return snapshot{s}, err
}

type writeTx struct {
	driver.Tx
	disk *diskWatch
}

func (t writeTx) Commit() error { return t.disk.note(t.Tx.Commit()) }

// snapshot is a read-only transaction.
type snapshot struct{ session *sqliteSession }

func (s snapshot) Commit() error { return s.Rollback() }

func (s snapshot) Rollback() error {
	tx := s.session.readOnlyTx
	s.session.readOnlyTx = nil
	return tx.Rollback()
}

func (s *sqliteSession) Prepare(query string) (driver.Stmt, error) {
	return &sqliteStmt{session: s, query: query, onlyReads: onlyReads(query)}, nil
}

// sqliteStmt is prepared on each real connection when it first runs there.
type sqliteStmt struct {
	contextOnlyStmt
	session   *sqliteSession
	query     string
	onlyReads bool
}

func (s *sqliteStmt) prepared(ctx context.Context, onlyReads bool) (driverStmt, error) {
	conn, err := s.session.conn(ctx, onlyReads)
	if err != nil {
		return nil, err
	}
	return conn.prepared(ctx, s.query)
}

func (s *sqliteStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	statement, err := s.prepared(ctx, false)
	if err != nil {
		return nil, err
	}
	result, err := statement.ExecContext(ctx, args)
	return result, s.session.pools.disk.note(err)
}

func (s *sqliteStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := s.prepared(ctx, s.onlyReads)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args)
}

// contextOnlyStmt is the rest of a statement that holds nothing, and that database/sql calls with a context.
type contextOnlyStmt struct{}

func (contextOnlyStmt) Close() error                               { return nil }
func (contextOnlyStmt) NumInput() int                              { return -1 }
func (contextOnlyStmt) Exec([]driver.Value) (driver.Result, error) { return nil, errors.ErrUnsupported }
func (contextOnlyStmt) Query([]driver.Value) (driver.Rows, error)  { return nil, errors.ErrUnsupported }

var (
	firstWord = regexp.MustCompile(`^(?:\s|--[^\n]*\n|/\*(?s:.*?)\*/)*(\w+)`)
	writeWord = regexp.MustCompile(`(?i)\b(?:insert|update|delete|replace)\b`)
)

// onlyReads errs towards false, which costs a wait for the writer and nothing else.
func onlyReads(query string) bool {
	if strings.Contains(strings.TrimRight(query, "; \t\r\n"), ";") && writeWord.MatchString(query) {
		return false
	}
	if strings.HasPrefix(query, "SELECT ") {
		return true
	}
	match := firstWord.FindStringSubmatch(query)
	if match == nil {
		return false
	}
	switch strings.ToUpper(match[1]) {
	case "SELECT", "VALUES", "EXPLAIN":
		return true
	case "WITH":
		return !writeWord.MatchString(query)
	}
	return false
}
