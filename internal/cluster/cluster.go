// Package cluster coordinates the processes that share a database: locks, leaders and signals.
//
// On PostgreSQL (14 or later, and not behind a pooler in transaction mode) it keeps up to three connections of its own.
// On SQLite there is one bot, so locks and leaders stay in the process, and only signals pass through the file.
package cluster

import (
	"context"
	"crypto/rand"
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
	peers *peers // nil on SQLite
	board *board

	open    context.Context // ends at Close
	close   context.CancelFunc
	closing sync.Mutex     // orders additions to running before the wait for it
	running sync.WaitGroup // all that must end before the locks are let go
}

// peers is the way to the other processes on PostgreSQL.
type peers struct {
	direct database.Direct
	// scope keeps apart bots that live in different schemas of one database, where they share locks and channels.
	scope   string
	channel string
	sender  string
	// Leaders have their own session, so that no flood of locks can delay their heartbeat.
	locks, leads *session
}

// New joins the processes that use db, which must have the core migrations. ctx limits only this call.
func New(ctx context.Context, db *bun.DB, log *slog.Logger) (*Cluster, error) {
	if log == nil {
		log = slog.Default()
	}
	c := &Cluster{db: db, log: log, board: newBoard()}
	if err := c.readVersions(ctx); err != nil {
		return nil, fmt.Errorf("reading the cluster's signals: %w", err)
	}
	if database.IsPostgres(db) {
		var err error
		if c.peers, err = newPeers(ctx, db, log); err != nil {
			return nil, err
		}
	}
	c.open, c.close = context.WithCancel(context.Background())
	c.running.Go(c.poll)
	if c.peers != nil {
		c.running.Go(c.listen)
	}
	return c, nil
}

func newPeers(ctx context.Context, db *bun.DB, log *slog.Logger) (_ *peers, err error) {
	p := &peers{sender: rand.Text()}
	var version int
	err = db.QueryRowContext(ctx, "SELECT current_schema(), current_setting('server_version_num')::int / 10000").Scan(&p.scope, &version)
	if err != nil {
		return nil, err
	}
	if version < 14 { // idle_session_timeout
		return nil, fmt.Errorf("the server is PostgreSQL %d; upgrade it to 14 or later", version)
	}
	if p.direct, err = database.NewDirect(db); err != nil {
		return nil, err
	}
	p.channel = fmt.Sprintf("buttonwood_%x", uint64(hash(p.scope)))
	p.locks, p.leads = newSession(p, log), newSession(p, log)
	return p, nil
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

// outage logs the first of a run of failures.
type outage struct{ ongoing bool }

func (o *outage) note(log *slog.Logger, message string, err error) {
	if err != nil && !o.ongoing {
		log.Warn(message, "error", err)
	}
	o.ongoing = err != nil
}
