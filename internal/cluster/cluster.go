// Package cluster coordinates the processes that share a database: locks, leaders and signals.
//
// On PostgreSQL (14 or later, and not behind a pooler in transaction mode) it keeps up to two connections of its own.
// On SQLite there is one bot, so locks and leaders stay in the process, and only signals pass through the file.
package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// ErrClosed is returned once Close has been called.
var ErrClosed = errors.New("the cluster is closed")

// Cluster is this process's membership. It is safe for concurrent use.
type Cluster struct {
	db    *bun.DB
	log   *slog.Logger
	local localLocks
	peers *peers    // nil on SQLite
	file  fileWatch // on SQLite
	board *board

	open    context.Context // ends at Close
	close   context.CancelFunc
	closing sync.Mutex     // orders additions to running before the wait for it
	running sync.WaitGroup // all that must end before the locks are let go
}

// New joins the processes that use db, which must have the core migrations. ctx limits only this call.
func New(ctx context.Context, db *bun.DB, log *slog.Logger) (*Cluster, error) {
	if log == nil {
		log = slog.Default()
	}
	c := &Cluster{db: db, log: log, board: newBoard()}
	if !database.IsPostgres(db) {
		if err := db.QueryRowContext(ctx, "SELECT file FROM pragma_database_list WHERE name = 'main'").Scan(&c.file.path); err != nil {
			return nil, err
		}
	}
	if err := c.readVersions(ctx); err != nil {
		return nil, fmt.Errorf("reading the cluster's signals: %w", err)
	}
	c.open, c.close = context.WithCancel(context.Background())
	if database.IsPostgres(db) {
		if err := c.joinPeers(ctx); err != nil {
			c.close()
			return nil, err
		}
	}
	c.running.Go(c.poll)
	return c, nil
}

// Close stops leaders and watchers, waits for them, and then lets go of every lock. It leaves the database open.
func (c *Cluster) Close() {
	c.closing.Lock()
	c.close()
	c.closing.Unlock()
	c.running.Wait()
	if c.peers != nil {
		c.peers.locks.close()
		c.peers.leads.close()
	}
}

// enter counts the caller as running, unless the cluster is closed.
func (c *Cluster) enter() bool {
	c.closing.Lock()
	defer c.closing.Unlock()
	if c.open.Err() != nil {
		return false
	}
	c.running.Add(1)
	return true
}

// key is the advisory lock for a name. It is even: the next number belongs to those who wait.
func (c *Cluster) key(kind, name string) int64 {
	if c.peers != nil {
		kind = c.peers.scope + "\x00" + kind
	}
	return hash(kind+"\x00"+name) &^ 1
}

func hash(text string) int64 {
	sum := sha256.Sum256([]byte(text))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
