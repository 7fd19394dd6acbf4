package database

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"
)

// Direct makes PostgreSQL connections outside the pool, for work that is tied to one session: LISTEN, advisory locks
// and COPY. Only their callers' contexts limit a wait for the server.
type Direct struct{ server *postgresServer }

// NewDirect leads to the server of db, which must come from this package.
func NewDirect(db *bun.DB) (Direct, error) {
	server, ok := db.Driver().(*postgresServer)
	if !ok {
		return Direct{}, errors.New("the database is not a PostgreSQL opened by this framework")
	}
	return Direct{server}, nil
}

// Connect opens a session that is set up like the pool's, and runs the statements in setup.
// Notifications go to notified, which may be nil.
func (d Direct) Connect(ctx context.Context, setup string, notified func(payload string)) (*pgconn.PgConn, error) {
	config := d.server.config.Config.Copy()
	if notified != nil {
		config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { notified(n.Payload) }
	}
	conn, err := d.server.connect(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, err := d.server.prepare(ctx, conn, setup); err != nil {
		HangUp(conn)
		return nil, err
	}
	return conn, nil
}

func (s *postgresServer) connect(ctx context.Context, config *pgconn.Config) (*pgconn.PgConn, error) {
	dial := func() (*pgconn.PgConn, error) { return pgconn.ConnectConfig(ctx, config) }
	if conn, err := dial(); !outOfConnections(err) {
		return conn, err
	}
	return awaitRoom(ctx, s, nil, dial)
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
