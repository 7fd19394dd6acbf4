package dbtest

import (
	"errors"
	"testing"
)

var errNotInstalled = errors.New("this test needs PostgreSQL: install its server binaries (initdb and pg_ctl), " +
	"or, for tests that do not restart it, set TEST_DATABASE_URL")

// Cluster is a PostgreSQL server that one test may stop and freeze.
type Cluster struct {
	tb     testing.TB
	server *server
}

// NewCluster starts a server from the installed binaries, and removes it when the test ends.
func NewCluster(tb testing.TB) *Cluster {
	tb.Helper()
	server, err := newServer()
	check(tb, err)
	tb.Cleanup(server.remove)
	return &Cluster{tb: tb, server: server}
}

// URL is the address of an empty database. It stays the same across restarts.
func (c *Cluster) URL() string { return c.server.url() }

// Stop ends the server as a crash would, without a checkpoint.
func (c *Cluster) Stop() { c.tb.Helper(); check(c.tb, c.server.stop()) }

// Start starts a stopped server and returns when it accepts connections.
func (c *Cluster) Start() { c.tb.Helper(); check(c.tb, c.server.start()) }

// Freeze suspends the server's processes: connections stay open and nothing is answered.
func (c *Cluster) Freeze() { c.tb.Helper(); check(c.tb, c.server.signal("STOP")) }

// Thaw undoes Freeze.
func (c *Cluster) Thaw() { c.tb.Helper(); check(c.tb, c.server.signal("CONT")) }
