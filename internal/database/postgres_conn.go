package database

import (
	"context"
	"database/sql/driver"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/uptrace/bun/driver/pgdriver"
)

const (
	// A connection that was idle for longer than trustIdle is pinged before use.
	trustIdle   = time.Second
	pingTimeout = 2 * time.Second
)

type patientKey struct{}

// Patient marks statements that may rightly keep PostgreSQL silent for long, such as building an index.
// Only ctx then limits them.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, patientKey{}, true) }

// socket remembers a failure. pgdriver forgets those of prepared statements and would reuse the connection,
// handing one caller's late reply to the next.
type socket struct {
	net.Conn
	losses  *atomic.Int64
	broken  atomic.Bool
	patient bool
}

func (s *socket) Read(b []byte) (int, error)  { return s.note(s.Conn.Read(b)) }
func (s *socket) Write(b []byte) (int, error) { return s.note(s.Conn.Write(b)) }

func (s *socket) note(n int, err error) (int, error) {
	if err != nil {
		s.abandon()
	}
	return n, err
}

func (s *socket) abandon() {
	if !s.broken.Swap(true) {
		s.losses.Add(1)
		_ = s.Close()
	}
}

func (s *socket) SetReadDeadline(deadline time.Time) error {
	if s.patient {
		deadline = time.Time{}
	}
	return s.Conn.SetReadDeadline(deadline)
}

// watch breaks the socket if ctx ends before stop is called: pgdriver heeds a deadline, but not a cancellation.
func (s *socket) watch(ctx context.Context) (stop func()) {
	s.patient = ctx.Value(patientKey{}) != nil
	if ctx.Done() == nil {
		return func() {}
	}
	stopped := context.AfterFunc(ctx, s.abandon)
	return func() {
		if !stopped() {
			s.abandon() // now, not when the connection is in other hands
		}
	}
}

// explain reports a failure that ctx caused as ctx's, and marks one that a lost connection caused.
func (s *socket) explain(ctx context.Context, err error) error {
	if err == nil || postgresState(err) != "" {
		return err
	}
	if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
		return context.DeadlineExceeded
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.broken.Load() {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// guarded runs one exchange with the server under ctx.
func guarded[T any](ctx context.Context, s *socket, exchange func() (T, error)) (result T, err error) {
	if s.broken.Load() {
		return result, driver.ErrBadConn
	}
	if err := ctx.Err(); err != nil {
		return result, err
	}
	defer s.watch(ctx)()
	result, err = exchange()
	return result, s.explain(ctx, err)
}

// guardedRows is guarded for a reply that is read piece by piece.
func guardedRows(ctx context.Context, s *socket, query func() (driver.Rows, error)) (driver.Rows, error) {
	rows, err := guarded(ctx, s, query)
	if err != nil {
		return nil, err
	}
	return &postgresRows{Rows: rows, ctx: ctx, socket: s, stop: s.watch(ctx)}, nil
}

type postgresRows struct {
	driver.Rows
	ctx    context.Context
	socket *socket
	stop   func()
}

func (r *postgresRows) Next(values []driver.Value) error {
	err := r.Rows.Next(values)
	if r.socket.broken.Load() {
		return r.socket.explain(r.ctx, err)
	}
	return err
}

func (r *postgresRows) Close() error {
	defer r.stop()
	return r.socket.explain(r.ctx, r.Rows.Close())
}

// postgresConn is a pgdriver connection that ends its calls with their context, and is not reused once it may be dead.
type postgresConn struct {
	*pgdriver.Conn
	connector *postgresConnector
	socket    *socket
	idleSince time.Time
	losses    int64 // the connector's count when this connection was last known to work
}

func (c *postgresConn) IsValid() bool {
	c.idleSince = time.Now()
	return !c.socket.broken.Load() && c.Conn.IsValid()
}

// ResetSession finds a connection that died while idle, so that a restart of the server costs no later statement.
func (c *postgresConn) ResetSession(ctx context.Context) error {
	losses := c.socket.losses.Load()
	if losses == c.losses && time.Since(c.idleSince) < trustIdle {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	if c.Ping(ctx) != nil {
		return driver.ErrBadConn
	}
	c.losses = losses
	return nil
}

func (c *postgresConn) Ping(ctx context.Context) error {
	_, err := c.ExecContext(ctx, "SELECT 1", nil)
	return err
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return guarded(ctx, c.socket, func() (driver.Result, error) { return c.Conn.ExecContext(ctx, query, args) })
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return guardedRows(ctx, c.socket, func() (driver.Rows, error) { return c.Conn.QueryContext(ctx, query, args) })
}

func (c *postgresConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	statement, err := guarded(ctx, c.socket, func() (driver.Stmt, error) { return c.Conn.PrepareContext(ctx, query) })
	if err != nil {
		return nil, err
	}
	return postgresStmt{driverStmt: statement.(driverStmt), socket: c.socket}, nil
}

func (c *postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := guarded(ctx, c.socket, func() (driver.Tx, error) { return c.Conn.BeginTx(ctx, options) })
	return postgresTx{Tx: tx, ctx: ctx, conn: c}, err
}

type postgresStmt struct {
	driverStmt
	socket *socket
}

func (s postgresStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return guarded(ctx, s.socket, func() (driver.Result, error) { return s.driverStmt.ExecContext(ctx, args) })
}

func (s postgresStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return guardedRows(ctx, s.socket, func() (driver.Rows, error) { return s.driverStmt.QueryContext(ctx, args) })
}

func (s postgresStmt) Close() error {
	if s.socket.broken.Load() {
		return nil
	}
	return s.driverStmt.Close()
}

type postgresTx struct {
	driver.Tx
	ctx  context.Context
	conn *postgresConn
}

// Commit runs a statement first because PostgreSQL answers COMMIT in a failed transaction by rolling back,
// which pgdriver would report as success.
func (t postgresTx) Commit() error {
	_, err := t.conn.ExecContext(t.ctx, "SELECT; COMMIT", nil)
	if err != nil {
		t.conn.socket.abandon()
	}
	return err
}

func (t postgresTx) Rollback() error {
	ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
	defer cancel()
	_, err := t.conn.ExecContext(ctx, "ROLLBACK", nil)
	return err
}
