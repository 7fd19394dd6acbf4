package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"golang.org/x/sync/singleflight"
)

const (
	applicationName = "buttonwood"
	connectTimeout  = 5 * time.Second
)

// sessionSetup makes now() agree with the UTC that bun writes, and commits durable. Unless the operator chose other
// limits, it also has the server take its row locks from a frozen replica, and end a statement whose caller is gone.
const sessionSetup = `SET TIME ZONE 'UTC'; SET client_encoding = 'UTF8'; SET standard_conforming_strings = on;
SELECT set_config(name, wanted, false) FROM (VALUES
	('synchronous_commit', 'off', 'on'),
	('idle_in_transaction_session_timeout', '0', '1min'),
	('client_connection_check_interval', '0', CASE WHEN version() LIKE '%linux%' THEN '1s' ELSE '0' END)
) AS settings (name, unwanted, wanted) WHERE current_setting(name, true) = unwanted`

// postgresServer is what all connections to one server share. It is the Driver of their pools.
type postgresServer struct {
	driver.Driver
	config *pgx.ConnConfig
	setup  string
	pools  []*pool

	losses activity // of connections; one makes all that are idle suspect
	probes singleflight.Group
}

func openPostgres(ctx context.Context, dsn string, may Access, sizes []int) ([]*pool, error) {
	server, err := newPostgresServer(dsn)
	if err != nil {
		return nil, err
	}
	if may == Reads {
		server.setup += "; SET default_transaction_read_only = on"
	}
	// This comes before any setting, which would stay on a pooler's connection for its next client.
	if err := server.examine(ctx); err != nil {
		return nil, err
	}
	for _, size := range sizes {
		p := &pool{size: size, maxIdle: size}
		p.postgres = newPostgresConnector(server, p)
		p.open(p.postgres, pgdialect.New())
		p.SetMaxOpenConns(size)
		p.SetConnMaxIdleTime(5 * time.Minute)
		server.pools = append(server.pools, p)
	}
	ctx, cancel := context.WithTimeout(ctx, server.patience())
	defer cancel()
	if err := server.pools[0].PingContext(ctx); err != nil {
		_ = closePools(server.pools...)
		return nil, server.explain(err)
	}
	return server.pools, nil
}

func newPostgresServer(dsn string) (*postgresServer, error) {
	config, err := parsePostgres(dsn)
	if err != nil {
		return nil, err
	}
	s := &postgresServer{Driver: stdlib.GetDefaultDriver(), config: config, setup: settingStatements(config.RuntimeParams) + sessionSetup}
	config.RuntimeParams = map[string]string{"application_name": applicationName}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	// bun writes values into its statements, so no two are alike and preparing them would only cost.
	config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	config.StatementCacheCapacity, config.DescriptionCacheCapacity = 0, 0
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &socket{Conn: conn, server: s, network: network, address: address}, nil
	}
	return s, nil
}

// patience is how long opening may take: a try at each host, and a wait for a free connection.
func (s *postgresServer) patience() time.Duration {
	return s.config.ConnectTimeout*time.Duration(1+len(s.config.Fallbacks)) + connectTimeout
}

// prepare sets up a new session, and returns the ID of the server's process for it.
func (s *postgresServer) prepare(ctx context.Context, conn *pgconn.PgConn, more string) (backend string, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.config.ConnectTimeout)
	defer cancel()
	return lastValue(ctx, conn, s.setup+";"+more+"; SELECT pg_backend_pid()")
}

// lastValue runs statements, of which the last yields one value.
func lastValue(ctx context.Context, conn *pgconn.PgConn, statements string) (string, error) {
	results, err := conn.Exec(ctx, statements).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func (s *postgresServer) address() string {
	_, address := pgconn.NetworkAddress(s.config.Host, s.config.Port)
	return address
}

func (s *postgresServer) explain(err error) error {
	err = mostTelling(err)
	advice := "check DATABASE_URL and that the server is running"
	switch state := postgresState(err); {
	case errors.Is(err, errServerFull):
		return fmt.Errorf("cannot connect to %s: %w", s.address(), err)
	case state == "28P01":
		advice = "check the user and password in DATABASE_URL"
	case state == "28000":
		advice = "check the user and sslmode in DATABASE_URL, and that the server admits this host"
	case state == "3D000":
		advice = "create that database, or correct its name in DATABASE_URL"
	case state == "42704" || state == "22023":
		advice = "correct or remove that parameter in DATABASE_URL"
	case state == "" && !Unavailable(err):
		advice = "check sslmode and the credentials in DATABASE_URL"
	}
	return fmt.Errorf("cannot connect to PostgreSQL at %s (%w); %s", s.address(), err, advice)
}

// mostTelling picks among the failed tries of one connection: a server's own refusal, or else the last.
func mostTelling(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal
	}
	failure, ok := errors.AsType[*pgconn.ConnectError](err)
	if !ok {
		return err
	}
	if tries, ok := failure.Unwrap().(interface{ Unwrap() []error }); ok {
		return tries.Unwrap()[len(tries.Unwrap())-1]
	}
	return failure.Unwrap()
}

// Binary returns the arguments for a statement that goes past bun and moves megabytes. PostgreSQL then exchanges
// values as they are, for one more round trip, and not as hexadecimal text.
func Binary(db *bun.DB, args ...any) []any {
	if IsPostgres(db) {
		return append([]any{pgx.QueryExecModeDescribeExec}, args...)
	}
	return args
}
