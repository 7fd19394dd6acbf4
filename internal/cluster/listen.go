package cluster

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// listen receives notifications until Close. They only hasten what heartbeats and polls would find anyway.
func (c *Cluster) listen() {
	var failures outage
	for {
		ctx, cancel := context.WithTimeout(c.open, lease)
		conn, err := c.peers.direct.Connect(ctx, "LISTEN "+c.peers.channel, c.notified)
		cancel()
		if err == nil {
			failures.ongoing = false
			wait.Wake(c.board.stale) // for what was sent while no one listened
			for err == nil {
				err = c.receive(conn)
			}
			database.HangUp(conn)
		}
		if c.open.Err() != nil {
			return
		}
		failures.note(c.log, "lost the PostgreSQL connection that hears from other replicas", err)
		_ = wait.For(c.open, 2*heartbeat)
	}
}

// receive waits for a notification, and after a long silence checks that the connection still works.
func (c *Cluster) receive(conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(c.open, postgresPoll)
	defer cancel()
	if err := conn.WaitForNotification(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	ctx, cancel = context.WithTimeout(c.open, lease)
	defer cancel()
	return conn.Ping(ctx)
}

// notified takes "sender" for a signal and "sender key" for a lock that came free.
func (c *Cluster) notified(payload string) {
	sender, subject, _ := strings.Cut(payload, " ")
	if sender == c.peers.sender {
		return // which also gives the others the first try at a lock that we left
	}
	key, err := strconv.ParseInt(subject, 10, 64)
	if err != nil {
		wait.Wake(c.board.stale)
		return
	}
	c.peers.locks.post(request{kind: retry, key: key})
	c.peers.leads.post(request{kind: retry, key: key})
}
