package migrations

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// sqliteWait is how long to wait for another process's migrations, which cannot be told from a program that never lets go.
const sqliteWait = 30 * time.Second

// exclusively runs migrate in a transaction that no other process's overlaps. The lock dies with the connection.
func exclusively(ctx context.Context, db *bun.DB, migrate func(bun.Tx) error) error {
	if database.IsPostgres(db) {
		return exclusivelyOnPostgres(ctx, db, migrate)
	}
	return exclusivelyOnSQLite(ctx, db, migrate)
}

func exclusivelyOnPostgres(ctx context.Context, db *bun.DB, migrate func(bun.Tx) error) error {
	// A stricter default level would hide what the previous holder committed.
	options := &sql.TxOptions{Isolation: sql.LevelReadCommitted}
	return db.RunInTx(ctx, options, func(ctx context.Context, tx bun.Tx) error {
		// The idle timeout takes the lock from a process that is frozen.
		_, err := tx.ExecContext(ctx, `SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '30s';
			SELECT pg_advisory_xact_lock(hashtext(?), hashtext(current_schema()))`, HistoryTable)
		if err != nil {
			return fmt.Errorf("waiting to migrate: %w", err)
		}
		return migrate(tx)
	})
}

// exclusivelyOnSQLite checks foreign keys at the end instead of enforcing them. SQLite alters a table by copying and
// dropping it, and with enforcement the drop would cascade to the rows that refer to it.
func exclusivelyOnSQLite(ctx context.Context, db *bun.DB, migrate func(bun.Tx) error) (err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	var enforced bool
	if err := conn.QueryRowContext(ctx, "PRAGMA foreign_keys").Scan(&enforced); err != nil {
		return err
	}
	// A cancelled transaction would roll back in the background, and the pragma does nothing until it has.
	lasting := context.WithoutCancel(ctx)
	if enforced {
		if _, err := conn.ExecContext(lasting, "PRAGMA foreign_keys = OFF"); err != nil {
			return err
		}
		defer func() {
			_, restoreErr := conn.ExecContext(lasting, "PRAGMA foreign_keys = ON")
			err = errors.Join(err, restoreErr)
		}()
	}
	tx, err := conn.BeginTx(lasting, nil)
	for deadline := time.Now().Add(sqliteWait); database.Unavailable(err) && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
		tx, err = conn.BeginTx(lasting, nil)
	}
	if err != nil {
		return fmt.Errorf("cannot lock the database to migrate it (%w); close any other program that is writing to it", err)
	}
	defer func() { _ = tx.Rollback() }()
	before, err := orphans(ctx, tx)
	if err != nil {
		return err
	}
	if err := migrate(tx); err != nil {
		return err
	}
	after, err := orphans(ctx, tx)
	if err != nil {
		return err
	}
	for table, count := range after {
		if count > before[table] {
			return fmt.Errorf("the migrations would break a foreign key of the table %s, so nothing was changed; "+
				"on SQLite a migration must itself delete the rows that refer to those it deletes", table)
		}
	}
	return tx.Commit()
}

// orphans counts, by table, the rows that refer to a missing one.
func orphans(ctx context.Context, tx bun.Tx) (map[string]int, error) {
	var tables []string
	var counts []int
	err := tx.NewRaw(`SELECT "table", count(*) FROM pragma_foreign_key_check GROUP BY 1`).Scan(ctx, &tables, &counts)
	if err != nil {
		return nil, fmt.Errorf("checking foreign keys: %w", err)
	}
	byTable := map[string]int{}
	for i, table := range tables {
		byTable[table] = counts[i]
	}
	return byTable, nil
}
