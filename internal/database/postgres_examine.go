package database

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// examine refuses a server on which a bot could never work. It leaves nothing behind in the session.
func (s *postgresServer) examine(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.patience())
	defer cancel()
	conn, err := s.connect(ctx, &s.config.Config)
	if err != nil {
		return s.explain(err)
	}
	defer HangUp(conn)
	shared, err := s.sharesSessions(ctx, conn)
	if err != nil {
		return s.explain(err)
	}
	if shared {
		return fmt.Errorf("%s is a connection pooler in transaction mode, as PgBouncer often is, where locks and notifications cannot work; "+
			"set DATABASE_URL to PostgreSQL's direct address, or to a pooler in session mode", s.address())
	}
	return nil
}

// sharesSessions reports whether clients take turns on the server's sessions: two then meet on one, or one moves.
func (s *postgresServer) sharesSessions(ctx context.Context, first *pgconn.PgConn) (bool, error) {
	const whoServes = "SELECT pg_backend_pid()"
	backend, err := lastValue(ctx, first, whoServes)
	if err != nil || backend == strconv.FormatUint(uint64(first.PID()), 10) {
		return false, err // a pooler greets its clients with a number of its own
	}
	second, err := s.connect(ctx, &s.config.Config)
	if err != nil {
		return false, err
	}
	defer HangUp(second)
	for range 4 {
		other, err := lastValue(ctx, second, whoServes)
		if err != nil || other == backend {
			return err == nil, err
		}
		same, err := lastValue(ctx, first, whoServes)
		if err != nil || same != backend {
			return err == nil, err
		}
	}
	return false, nil
}
