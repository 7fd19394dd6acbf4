package database

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/driver/pgdriver"
)

const (
	// maxConnections lets five replicas, with those they keep for coordination, fit PostgreSQL's default of 100.
	maxConnections  = 16
	applicationName = "buttonwood"
	connectTimeout  = 5 * time.Second
	// silenceTimeout is how long the server may say nothing before it counts as frozen.
	silenceTimeout = 10 * time.Second
)

// sessionSetup makes now() agree with the UTC that bun writes, and commits durable. Unless the operator chose other
// limits, it also has the server take its row locks from a frozen replica, and end a statement whose caller gave up.
const sessionSetup = `SET TIME ZONE 'UTC';
SELECT set_config(name, wanted, false) FROM (VALUES
	('synchronous_commit', 'off', 'on'),
	('idle_in_transaction_session_timeout', '0', '1min'),
	('client_connection_check_interval', '0', CASE WHEN version() LIKE '%linux%' THEN '1s' ELSE '0' END)
) AS settings (name, unwanted, wanted) WHERE current_setting(name, true) = unwanted`

func openPostgres(ctx context.Context, dsn string, may access) (*bun.DB, error) {
	connector, err := newPostgresConnector(dsn)
	if err != nil {
		return nil, err
	}
	if may == reads {
		connector.setup += "; SET default_transaction_read_only = on"
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		_ = pool.Close()
		return nil, explainPostgres(connector.servers[0].Addr, err)
	}
	return bun.NewDB(pool, pgdialect.New()), nil
}

func explainPostgres(address string, err error) error {
	advice := "check DATABASE_URL and that the server is running"
	switch state := postgresState(err); {
	case state == "28P01":
		advice = "check the user and password in DATABASE_URL"
	case state == "28000":
		advice = "check the user and sslmode in DATABASE_URL, and that the server admits this host"
	case state == "3D000":
		advice = "create that database, or correct its name in DATABASE_URL"
	case state == "42704" || state == "22023":
		advice = "correct or remove that parameter in DATABASE_URL"
	case state == "53300":
		advice = "raise the server's max_connections or stop other clients"
	case state == "" && !Unavailable(err):
		advice = "check sslmode and the credentials in DATABASE_URL"
	}
	return fmt.Errorf("cannot connect to PostgreSQL at %s (%w); %s", address, err, advice)
}

// postgresConnector reads its address as libpq does, which pgdriver does not: sslmode=prefer falls back to plain text,
// and socket folders, several hosts, .pgpass and the PG* variables work.
type postgresConnector struct {
	config  *pgconn.Config
	servers []pgdriver.Config // in the order to try them
	setup   string
	// losses counts broken connections. One loss makes all idle connections suspect.
	losses atomic.Int64
}

// optionPattern finds the settings in libpq's "options" parameter.
var optionPattern = regexp.MustCompile(`(?:-c\s*|--)([^\s=]+)=(\S*)`)

func newPostgresConnector(dsn string) (*postgresConnector, error) {
	config, err := parsePostgres(dsn)
	if err != nil {
		return nil, err
	}
	settings := config.RuntimeParams
	for _, option := range optionPattern.FindAllStringSubmatch(settings["options"], -1) {
		settings[strings.ReplaceAll(option[1], "-", "_")] = option[2]
	}
	delete(settings, "options")
	c := &postgresConnector{config: config}
	for name, value := range settings {
		c.setup += fmt.Sprintf("SELECT set_config(%s, %s, false);", quote(name), quote(value))
	}
	c.setup += sessionSetup

	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	dialer := net.Dialer{Timeout: config.ConnectTimeout}
	for _, server := range append([]*pgconn.FallbackConfig{first}, config.Fallbacks...) {
		network, address := pgconn.NetworkAddress(server.Host, server.Port)
		security := server.TLSConfig
		if config.ChannelBinding == "require" && (security == nil || security.RootCAs == nil) {
			// pgdriver cannot bind the channel. A verified certificate keeps out the same impostor.
			security = &tls.Config{ServerName: server.Host}
		}
		c.servers = append(c.servers, pgdriver.Config{
			Network: network, Addr: address, TLSConfig: security,
			Dialer: dialer.DialContext, DialTimeout: dialer.Timeout,
			User: config.User, Password: config.Password, Database: cmp.Or(config.Database, config.User),
			AppName: applicationName, ReadTimeout: silenceTimeout, WriteTimeout: silenceTimeout, BufferSize: 8192,
		})
	}
	return c, nil
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

var errMalformedURL = errors.New("the PostgreSQL URL is malformed; write it as postgres://user:password@host:5432/name, " +
	"with any of # / ? @ % and spaces in the password percent-encoded")

func parsePostgres(dsn string) (*pgconn.Config, error) {
	rest, isURL := strings.CutPrefix(dsn, "postgres://")
	if isURL {
		// An unescaped / ? or # ends the authority early, and the password would be reported as a host or a database.
		end := strings.IndexAny(rest+"/", "/?#")
		parsed, err := url.Parse("postgres://" + rest[:strings.LastIndex(rest[:end], "@")+1] + "host")
		if err != nil || strings.Contains(rest[end:], "@") {
			return nil, errMalformedURL
		}
		if parsed.User != nil { // escapes an @ in the password
			dsn = "postgres://" + parsed.User.String() + rest[strings.LastIndex(rest, "@"):]
		}
	}
	config, err := pgconn.ParseConfig(dsn)
	if err == nil {
		return config, nil
	}
	// pgconn quotes its input, and hides the password only where it could find it.
	_, reason, _ := strings.Cut(err.Error(), "`: ")
	if reason == "" || strings.Contains(reason, "failed to parse as") || strings.Contains(reason, "`: ") {
		return nil, errMalformedURL
	}
	return nil, fmt.Errorf("the PostgreSQL URL cannot be used: %s; correct DATABASE_URL", reason)
}

func (c *postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	var failure error
	for i, server := range c.servers {
		if i > 0 && server.Addr == c.servers[i-1].Addr && Unavailable(failure) {
			continue // the same server without TLS is no easier to reach
		}
		conn, err := c.connectTo(ctx, server)
		if err == nil {
			return conn, nil
		}
		if postgresState(failure) == "" { // a server's own refusal says more than a later attempt's
			failure = err
		}
	}
	return nil, failure
}

func (c *postgresConnector) connectTo(ctx context.Context, server pgdriver.Config) (*postgresConn, error) {
	ctx, cancel := context.WithTimeout(ctx, server.DialTimeout)
	defer cancel()
	raw, err := server.Dialer(ctx, server.Network, server.Addr)
	if err != nil {
		return nil, err
	}
	conn := &postgresConn{connector: c, socket: &socket{Conn: raw, losses: &c.losses}, losses: c.losses.Load()}
	server.Dialer = func(context.Context, string, string) (net.Conn, error) { return conn.socket, nil }
	conn.Conn, err = guarded(ctx, conn.socket, func() (*pgdriver.Conn, error) {
		opened, err := pgdriver.NewConnector(pgdriver.WithConfig(&server)).Connect(ctx)
		if err != nil {
			return nil, err
		}
		return opened.(*pgdriver.Conn), c.prepareSession(ctx, opened.(*pgdriver.Conn))
	})
	if err != nil {
		_ = raw.Close()
		return nil, err
	}
	return conn, nil
}

func (c *postgresConnector) prepareSession(ctx context.Context, conn *pgdriver.Conn) error {
	if c.config.ValidateConnect != nil {
		// Only a primary can name its place in the log.
		if _, err := conn.ExecContext(ctx, "SELECT pg_current_wal_lsn()", nil); err != nil {
			return fmt.Errorf("%w: the server is a standby", ErrUnavailable)
		}
	}
	_, err := conn.ExecContext(ctx, c.setup, nil)
	return err
}

func (c *postgresConnector) Driver() driver.Driver { return pgdriver.Driver{} }
