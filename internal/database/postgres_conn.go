package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// trustIdle is how long a connection may have been idle, or how long ago another was lost, for it to be used unchecked.
const trustIdle = time.Second

// postgresConnector is pgx's connector with a queue for when the server is out of connections.
type postgresConnector struct {
	server *postgresServer
	pgx    driver.Connector
	loans  activity
	// Callers that found no room at the server wait for a connection on handover.
	waiting  atomic.Int32
	handover chan *postgresConn
}

func newPostgresConnector(server *postgresServer, p *pool) *postgresConnector {
	config := server.config.Copy()
	staysOpen := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, failure *pgconn.PgError) bool {
		if diskFull(failure) {
			p.disk.failures.note()
		}
		if !staysOpen(conn, failure) {
			server.losses.note()
			return false
		}
		return true
	}
	suspect := func(_ context.Context, conn stdlib.ShouldPingParams) bool {
		return conn.IdleDuration > trustIdle || server.losses.within(trustIdle)
	}
	return &postgresConnector{server: server, pgx: stdlib.GetConnector(*config, stdlib.OptionShouldPing(suspect)), handover: make(chan *postgresConn)}
}

func (c *postgresConnector) Driver() driver.Driver { return c.server }

func (c *postgresConnector) stalled() bool { return !c.loans.within(stallAfter) }

func (c *postgresConnector) starved() bool { return c.waiting.Load() > 0 && c.stalled() }

func (c *postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.connectOrQueue(ctx)
	if err != nil {
		return nil, err
	}
	conn.connector = c
	c.loans.note()
	return conn, nil
}

func (c *postgresConnector) connectOrQueue(ctx context.Context) (*postgresConn, error) {
	dial := func() (*postgresConn, error) { return c.dial(ctx) }
	if c.waiting.Load() == 0 {
		if conn, err := dial(); !outOfConnections(err) {
			return conn, err
		}
	}
	c.waiting.Add(1)
	defer c.waiting.Add(-1)
	return awaitRoom(ctx, c.server, c.handover, dial)
}

func (c *postgresConnector) dial(ctx context.Context) (*postgresConn, error) {
	opened, err := c.pgx.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := opened.(*stdlib.Conn)
	backend, err := c.server.prepare(ctx, conn.Conn().PgConn(), "")
	if err != nil {
		HangUp(conn.Conn().PgConn())
		return nil, err
	}
	conn.Conn().TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
	socket := socketOf(conn.Conn().PgConn())
	socket.watch(backend)
	return &postgresConn{Conn: conn, socket: socket}, nil
}

func outOfConnections(err error) bool { return postgresState(err) == "53300" }

// awaitRoom waits until a connection is handed over, or dial is no longer told that the server is full.
func awaitRoom[C any](ctx context.Context, s *postgresServer, handover <-chan C, dial func() (C, error)) (none C, _ error) {
	pauses := wait.Backoff{First: 50 * time.Millisecond, Longest: time.Second}
	for {
		select {
		case conn := <-handover:
			return conn, nil
		case <-ctx.Done():
			return none, fmt.Errorf("%w (%w)", errServerFull, ctx.Err())
		case <-time.After(pauses.Next()):
		}
		s.closeIdle()
		if conn, err := dial(); err == nil || !outOfConnections(err) && ctx.Err() == nil {
			return conn, err
		}
	}
}

// closeIdle makes room at the server. The first pool keeps one connection, so that the others cannot take them all.
func (s *postgresServer) closeIdle() {
	for i, p := range s.pools {
		if i == 0 {
			p.trimIdle(1)
		} else {
			p.trimIdle(0)
		}
	}
}

// postgresConn is pgx's connection. It goes to a caller who waits for the server to have room, if there is one.
type postgresConn struct {
	*stdlib.Conn
	connector *postgresConnector
	socket    *socket
	wanted    bool // it left its pool in working order
}

// heirs are the pools that may take over this connection: its own, and those preferred to it.
func (c *postgresConn) heirs() []*pool {
	pools := c.connector.server.pools
	return pools[:1+slices.IndexFunc(pools, func(p *pool) bool { return p.postgres == c.connector })]
}

// IsValid is called when the connection goes back to its pool, which closes it on false.
func (c *postgresConn) IsValid() bool {
	if conn := c.Conn.Conn().PgConn(); conn.IsClosed() || conn.TxStatus() != 'I' {
		return false
	}
	c.wanted = slices.ContainsFunc(c.heirs(), func(p *pool) bool { return p.postgres.waiting.Load() > 0 })
	return !c.wanted
}

func (c *postgresConn) Close() error {
	if c.wanted {
		c.wanted = false
		for _, p := range c.heirs() {
			select {
			case p.postgres.handover <- c:
				return nil
			default:
			}
		}
	}
	_ = c.Conn.Close() // a farewell that does not arrive is no failure
	return nil
}

func (c *postgresConn) ResetSession(ctx context.Context) error {
	c.connector.loans.note()
	return c.Conn.ResetSession(ctx)
}

func (c *postgresConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	before := c.socket.sent.Load()
	result, err := c.Conn.ExecContext(ctx, query, args)
	return result, c.neverTwice(err, before)
}

func (c *postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	before := c.socket.sent.Load()
	rows, err := c.Conn.QueryContext(ctx, query, args)
	return rows, c.neverTwice(err, before)
}

// neverTwice keeps database/sql from repeating a statement that may have been committed. pgx reports a connection
// that breaks while it awaits the answer as driver.ErrBadConn, which means that nothing was sent.
func (c *postgresConn) neverTwice(err error, sentBefore int64) error {
	if !errors.Is(err, driver.ErrBadConn) || c.socket.sent.Load() == sentBefore {
		return err
	}
	return c.socket.explain(pgconn.ErrConnClosed)
}
