package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"modernc.org/sqlite"
)

const (
	// queueTimeout turns a goroutine that waits for its own transaction into an error instead of a hang.
	queueTimeout  = 2 * busyTimeout
	maxStatements = 64

	queueAdvice = "(inside a transaction write through the Tx, and send no components; close all Rows)"
)

// maxIdle keeps one burst of reads from holding the memory of all its connections for good.
var maxIdle = max(4, runtime.NumCPU())

// driverConn is what all our kinds of connection can do.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
}

// realConn is what the SQLite driver's connections can do.
type realConn interface {
	driverConn
	driver.ConnPrepareContext
	driver.Validator
}

// driverStmt is what a real statement can do.
type driverStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// sqliteConn is a real connection with the statements that were prepared on it.
type sqliteConn struct {
	realConn
	statements map[string]driverStmt
}

func (c *sqliteConn) prepared(ctx context.Context, query string) (driverStmt, error) {
	if c.statements[query] == nil {
		statement, err := c.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		c.statements[query] = statement.(driverStmt)
	}
	return c.statements[query], nil
}

func (c *sqliteConn) closeStatements() {
	for _, statement := range c.statements {
		_ = statement.Close() // only repeats the error of its last run
	}
	clear(c.statements)
}

func (c *sqliteConn) Close() error {
	c.closeStatements()
	return c.realConn.Close()
}

// sqlitePool lends real connections, first come first served.
type sqlitePool struct {
	dsn   string
	loans loans
	activity

	mu     sync.Mutex
	idle   []*sqliteConn
	closed bool
}

func newSQLitePool(dsn string, size int) *sqlitePool {
	return &sqlitePool{dsn: dsn, loans: make(loans, size)}
}

func (p *sqlitePool) borrow(ctx context.Context) (*sqliteConn, error) {
	if err := p.loans.take(ctx); err != nil {
		return nil, err
	}
	p.note()
	conn, err := p.idleOrNew(ctx)
	if err != nil {
		<-p.loans
	}
	return conn, err
}

// loans holds a value for each thing that is lent. A channel serves its senders in order.
type loans chan struct{}

func (l loans) take(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	default:
	}
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("%w: no SQLite connection came free %s", ctx.Err(), queueAdvice)
		}
		return ctx.Err()
	case <-time.After(queueTimeout):
		return fmt.Errorf("%w: no SQLite connection came free in %s %s", ErrUnavailable, queueTimeout, queueAdvice)
	}
}

func (p *sqlitePool) idleOrNew(ctx context.Context) (*sqliteConn, error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		conn := p.idle[last]
		p.idle = p.idle[:last]
		return conn, nil
	}
	closed := p.closed
	p.mu.Unlock()
	if closed {
		return nil, sql.ErrConnDone
	}
	connector, err := sqlite.NewConnector(p.dsn)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &sqliteConn{realConn: conn.(realConn), statements: map[string]driverStmt{}}, nil
}

func (p *sqlitePool) giveBack(conn *sqliteConn) {
	if len(conn.statements) > maxStatements {
		conn.closeStatements()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || len(p.idle) >= maxIdle || !conn.IsValid() {
		_ = conn.Close()
	} else {
		p.idle = append(p.idle, conn)
	}
	<-p.loans
}

func (p *sqlitePool) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.idle {
		err = errors.Join(err, conn.Close())
	}
	p.idle, p.closed = nil, true
	return err
}
