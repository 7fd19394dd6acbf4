package database

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"
)

// Direct makes PostgreSQL connections outside the pool, for work that is tied to one session: LISTEN, advisory locks
// and COPY. They are pgconn's, because pgdriver's listener can be neither cancelled nor asked if it still works.
type Direct struct{ connector *postgresConnector }

// NewDirect leads to the server of db, which must come from Open.
func NewDirect(ctx context.Context, db *bun.DB) (direct Direct, err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return direct, err
	}
	defer func() { _ = conn.Close() }()
	err = conn.Raw(func(raw any) error {
		ours, ok := raw.(*postgresConn)
		if !ok {
			return errors.New("the database is not a PostgreSQL opened by this framework")
		}
		direct.connector = ours.connector
		return nil
	})
	return direct, err
}

// Connect opens a session that is set up like the pool's, and runs the statements in setup.
// Notifications go to notified, which may be nil.
func (d Direct) Connect(ctx context.Context, setup string, notified func(payload string)) (*pgconn.PgConn, error) {
	config := d.connector.config.Copy()
	config.RuntimeParams = map[string]string{"application_name": applicationName}
	if notified != nil {
		config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { notified(n.Payload) }
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := conn.Exec(ctx, d.connector.setup+";"+setup).Close(); err != nil {
		HangUp(conn)
		return nil, err
	}
	return conn, nil
}

// HangUp closes a direct connection, and waits for pgconn's goroutines unless the server is frozen.
func HangUp(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_ = conn.Close(ctx)
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
		_ = conn.Conn().Close()
	}
}
