package database

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"regexp"
)

// trialConnector hands out stand-ins for connections while its pool is on trial.
type trialConnector struct {
	driver.Connector
	pool *pool
}

func (c trialConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if trial := c.pool.trial.Load(); trial != nil {
		return &trialConn{trial: trial, connector: c.Connector, forPlugins: c.pool == trial.pools.plugins}, nil
	}
	return c.Connector.Connect(ctx)
}

func (c trialConnector) Close() error {
	if closer, ok := c.Connector.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// trialConn runs its statements in a trial, and on a real connection if it outlasts that.
type trialConn struct {
	trial      *Trial
	connector  driver.Connector
	forPlugins bool
	inTx       bool
	real       driverConn
}

// needsSession matches statements that a transaction refuses or ignores, or that belong to one session.
var needsSession = regexp.MustCompile(`(?i)^\s*(begin|start|vacuum|attach|pragma|call|listen|set|reindex)\b|\bconcurrently\b|\bpg_(try_)?advisory_lock`)

// do runs onTrial, or else onReal if the trial is over or cannot serve query.
func (c *trialConn) do(ctx context.Context, query string, writes bool, onTrial, onReal func() error) error {
	if c.real == nil && (c.inTx || !c.trial.postgres || ctx.Value(outsideKey{}) == nil) {
		if err := c.try(ctx, query, writes, onTrial); !errors.Is(err, errTrialOver) {
			return err
		}
		if c.trial.outcome != nil {
			return c.trial.outcome
		}
	}
	if c.real == nil {
		conn, err := c.connector.Connect(ctx)
		if err != nil {
			return err
		}
		c.real = conn.(driverConn)
	}
	return onReal()
}

func (c *trialConn) try(ctx context.Context, query string, writes bool, onTrial func() error) error {
	t := c.trial
	if c.inTx {
		return onTrial()
	}
	if c.forPlugins && (needsSession.MatchString(query) || writes && t.ignoresForeignKeys()) {
		if err := t.takeTurn(ctx); err != nil {
			return err
		}
		defer t.writing.Release(1)
		return cmp.Or(t.end(true), errTrialOver)
	}
	if !writes {
		return onTrial()
	}
	if err := t.takeTurn(ctx); err != nil {
		return err
	}
	err := onTrial()
	if !c.inTx { // a transaction that has just begun keeps the turn
		t.writing.Release(1)
	}
	return err
}

func (c *trialConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (result driver.Result, _ error) {
	failure := c.do(ctx, query, !onlyReads(query), func() error {
		return c.trial.run(!c.inTx, func(tx *sql.Tx) (err error) {
			result, err = tx.ExecContext(c.trial.ctx, query, plain(args)...)
			return err
		})
	}, func() (err error) {
		result, err = c.real.ExecContext(ctx, query, args)
		return err
	})
	return result, failure
}

func (c *trialConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (rows driver.Rows, _ error) {
	failure := c.do(ctx, query, !onlyReads(query), func() error {
		return c.trial.run(!c.inTx, func(tx *sql.Tx) (err error) {
			rows, err = readAll(c.trial.ctx, tx, query, plain(args))
			return err
		})
	}, func() (err error) {
		rows, err = c.real.QueryContext(ctx, query, args)
		return err
	})
	return rows, failure
}

func (c *trialConn) BeginTx(ctx context.Context, options driver.TxOptions) (tx driver.Tx, _ error) {
	failure := c.do(ctx, "", !options.ReadOnly, func() error {
		return c.trial.run(false, func(outer *sql.Tx) error {
			if options.ReadOnly {
				tx = readingTx{}
				return nil
			}
			err := c.trial.exec(outer, "SAVEPOINT trial_tx")
			tx, c.inTx = trialTx{c}, err == nil
			return err
		})
	}, func() (err error) {
		tx, err = c.real.BeginTx(ctx, options)
		return err
	})
	return tx, failure
}

func (c *trialConn) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

func (c *trialConn) Prepare(query string) (driver.Stmt, error) {
	return trialStmt{conn: c, query: query}, nil
}

// CheckNamedValue leaves values to pgx, which takes more types than database/sql does.
func (c *trialConn) CheckNamedValue(*driver.NamedValue) error {
	if c.trial.postgres {
		return nil
	}
	return driver.ErrSkip
}

// IsValid keeps stand-ins out of the pool.
func (*trialConn) IsValid() bool { return false }

func (c *trialConn) Close() error {
	if c.real == nil {
		return nil
	}
	return c.real.Close()
}

func plain(args []driver.NamedValue) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = sql.Named(arg.Name, arg.Value)
	}
	return values
}

type trialTx struct{ conn *trialConn }

const undoTx = "ROLLBACK TO trial_tx; RELEASE trial_tx"

func (t trialTx) Commit() error   { return t.end("RELEASE trial_tx") }
func (t trialTx) Rollback() error { return t.end(undoTx) }

func (t trialTx) end(statement string) error {
	trial := t.conn.trial
	defer trial.writing.Release(1)
	t.conn.inTx = false
	return trial.run(false, func(tx *sql.Tx) error {
		err := trial.exec(tx, statement)
		if err != nil { // a statement in it had failed
			_ = trial.exec(tx, undoTx)
		}
		return err
	})
}

// readingTx has nothing to commit or undo.
type readingTx struct{}

func (readingTx) Commit() error   { return nil }
func (readingTx) Rollback() error { return nil }

type trialStmt struct {
	contextOnlyStmt
	conn  *trialConn
	query string
}

func (s trialStmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.query, args)
}

func (s trialStmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.query, args)
}

// storedRows is a whole result, so that the trial's connection is free for other statements while it is read.
type storedRows struct {
	columns []string
	rows    [][]any
}

func readAll(ctx context.Context, tx *sql.Tx, query string, args []any) (_ *storedRows, err error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	stored := &storedRows{}
	if stored.columns, err = rows.Columns(); err != nil {
		return nil, err
	}
	for rows.Next() {
		row, targets := make([]any, len(stored.columns)), make([]any, len(stored.columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		stored.rows = append(stored.rows, row)
	}
	return stored, rows.Err()
}

func (r *storedRows) Columns() []string { return r.columns }
func (*storedRows) Close() error        { return nil }

func (r *storedRows) Next(into []driver.Value) error {
	if len(r.rows) == 0 {
		return io.EOF
	}
	for i, value := range r.rows[0] {
		into[i] = value
	}
	r.rows = r.rows[1:]
	return nil
}
