package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// alterationWait is how long to wait for another process's alteration of a SQLite file,
// which cannot be told from a program that never lets go.
const alterationWait = 30 * time.Second

// Alteration is a transaction for changing the schema. No other process's overlaps it, and its lock dies with its connection.
//
// On SQLite it does not enforce foreign keys: a table is altered there by copying and dropping it,
// and the drop would cascade to the rows that refer to it.
type Alteration struct {
	bun.Tx
	conn     bun.Conn
	enforced bool // foreign keys, before it began
}

// Alter begins an alteration, which lasts until End, whatever becomes of ctx.
func Alter(ctx context.Context, db *bun.DB) (_ *Alteration, err error) {
	a := &Alteration{}
	if a.conn, err = db.Conn(ctx); err != nil {
		return nil, err
	}
	if IsPostgres(db) {
		err = a.beginOnPostgres(ctx)
	} else {
		err = a.beginOnSQLite(ctx)
	}
	if err != nil {
		_ = a.End(false)
		return nil, err
	}
	return a, nil
}

func (a *Alteration) beginOnPostgres(ctx context.Context) (err error) {
	// A stricter default level would hide what the previous holder committed.
	if a.Tx, err = a.conn.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{Isolation: sql.LevelReadCommitted}); err != nil {
		return err
	}
	// The idle timeout takes the lock from a process that is frozen.
	_, err = a.ExecContext(ctx, `SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '30s';
		SELECT pg_advisory_xact_lock(hashtext('buttonwood_migrations'), hashtext(current_schema()))`)
	if err != nil {
		return fmt.Errorf("waiting to migrate: %w", err)
	}
	return nil
}

func (a *Alteration) beginOnSQLite(ctx context.Context) (err error) {
	if err := a.conn.QueryRowContext(ctx, "PRAGMA foreign_keys").Scan(&a.enforced); err != nil {
		return err
	}
	// A cancelled transaction would roll back in the background, and the pragma does nothing until it has.
	lasting := context.WithoutCancel(ctx)
	if _, err := a.conn.ExecContext(lasting, "PRAGMA foreign_keys = OFF"); err != nil {
		return err
	}
	for deadline := time.Now().Add(alterationWait); ; {
		if a.Tx, err = a.conn.BeginTx(lasting, nil); err == nil {
			return nil
		}
		if !Unavailable(err) || time.Now().After(deadline) || wait.For(ctx, 10*time.Millisecond) != nil {
			return fmt.Errorf("cannot lock the database to migrate it (%w); close any other program that is writing to it", err)
		}
	}
}

// End commits the alteration, or undoes it.
func (a *Alteration) End(commit bool) (err error) {
	if commit {
		err = a.Commit()
	} else if a.Tx.Tx != nil {
		_ = a.Rollback() // if this fails, the connection is gone and the transaction with it
	}
	if a.enforced {
		_, restoreErr := a.conn.ExecContext(context.Background(), "PRAGMA foreign_keys = ON")
		err = errors.Join(err, restoreErr)
	}
	_ = a.conn.Close()
	return err
}
