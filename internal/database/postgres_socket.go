package database

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// silence is how long a read waits before the server is asked, on another connection, whether it is still at work.
const silence = 5 * time.Second

// busyBackends lists the sessions that have not been idle for most of a silence.
const busyBackends = `SELECT coalesce(string_agg(pid::text, ' '), '') FROM pg_stat_activity
	WHERE state IS DISTINCT FROM 'idle' OR state_change > now() - interval '4 seconds'`

var errForgotten = errors.New("the server is no longer at work on the statement")

// socket marks its failures as the database's. Once watched, it tells a long statement from a frozen server or a dead link.
type socket struct {
	net.Conn
	server           *postgresServer
	network, address string
	sent             atomic.Int64 // bytes

	alarm   atomic.Pointer[time.Timer]
	reads   atomic.Int64 // odd during a read
	verdict atomic.Pointer[error]
}

func socketOf(conn *pgconn.PgConn) *socket {
	if secure, ok := conn.Conn().(*tls.Conn); ok {
		return secure.NetConn().(*socket)
	}
	return conn.Conn().(*socket)
}

// watch begins the checks on backend, which is the server's process for this socket.
func (s *socket) watch(backend string) {
	alarm := time.AfterFunc(silence, func() { s.check(backend) })
	alarm.Stop()
	s.alarm.Store(alarm)
}

func (s *socket) Read(b []byte) (int, error) {
	defer s.expectProgress()()
	n, err := s.Conn.Read(b)
	return n, s.explain(err)
}

func (s *socket) Write(b []byte) (int, error) {
	n, err := s.Conn.Write(b)
	s.sent.Add(int64(n))
	return n, s.explain(err)
}

func (s *socket) expectProgress() (made func()) {
	alarm := s.alarm.Load()
	if alarm == nil {
		return func() {}
	}
	s.reads.Add(1)
	alarm.Reset(silence)
	return func() {
		s.reads.Add(1)
		alarm.Stop()
	}
}

// explain leaves a passed deadline as it is, since that is how pgx ends a call with its context.
func (s *socket) explain(err error) error {
	if err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	s.server.losses.note()
	if verdict := s.verdict.Load(); verdict != nil {
		err = *verdict
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

func (s *socket) check(backend string) {
	read := s.reads.Load()
	if read%2 == 0 {
		return
	}
	busy, err, _ := s.server.probes.Do(s.address, func() (any, error) { return s.probe() })
	switch {
	case s.reads.Load() != read: // the answer came meanwhile
		return
	case postgresState(err) != "", err == nil && slices.Contains(busy.([]string), backend): // a refusal is a sign of life too
		s.alarm.Load().Reset(silence)
		return
	case err == nil:
		err = errForgotten
	default:
		err = fmt.Errorf("PostgreSQL does not answer (%s)", err.Error()) // not wrapped, lest it pass for the caller's time-out
	}
	s.verdict.Store(&err)
	_ = s.Close()
}

// probe asks the very server that this socket leads to, whichever others the URL names.
func (s *socket) probe() (busy []string, err error) {
	config := s.server.config.Config.Copy()
	config.ValidateConnect = nil
	config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, s.network, s.address)
	}
	ctx, cancel := context.WithTimeout(context.Background(), config.ConnectTimeout)
	defer cancel()
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer HangUp(conn)
	list, err := lastValue(ctx, conn, busyBackends)
	return strings.Fields(list), err
}
