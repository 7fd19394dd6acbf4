package database

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"
)

const (
	// DefaultConnections is the most that a process opens unless it is told otherwise.
	DefaultConnections = 20
	// MinConnections leaves two for the framework and three for plugins.
	MinConnections = reservedConnections + 5
	// reservedConnections are in no pool: on PostgreSQL the cluster's two and one to check on a silent server.
	reservedConnections = 3
)

// Pools is a bot's database as two handles with separate connections, so that no plugin can starve the framework.
// On SQLite they share the one writer, for which the framework has precedence.
type Pools struct {
	Framework, Plugins *bun.DB

	framework, plugins *pool
}

// OpenPools is [Open] for a bot, which may have that many connections in all; zero means [DefaultConnections].
func OpenPools(ctx context.Context, url string, may Access, connections int) (*Pools, error) {
	pooled := max(cmp.Or(connections, DefaultConnections), MinConnections) - reservedConnections
	own := max(2, pooled*3/8)
	pools, err := openPools(ctx, url, may, own, pooled-own)
	if err != nil {
		return nil, err
	}
	return &Pools{Framework: pools[0].DB, Plugins: pools[1].DB, framework: pools[0], plugins: pools[1]}, nil
}

// Close closes both handles.
func (p *Pools) Close() error { return closePools(p.framework, p.plugins) }

func closePools(pools ...*pool) (err error) {
	for _, p := range slices.Backward(pools) { // the first owns SQLite's writer
		err = errors.Join(err, p.Close())
	}
	return err
}

// pool is one handle, and what is known of its state.
type pool struct {
	*bun.DB
	size, maxIdle int
	disk          diskWatch
	trial         atomic.Pointer[Trial]

	// One of these is set.
	postgres        *postgresConnector
	readers, writer *sqlitePool
}

func (p *pool) open(connector driver.Connector, dialect schema.Dialect) {
	db := sql.OpenDB(trialConnector{connector, p})
	db.SetMaxIdleConns(p.maxIdle)
	p.DB = bun.NewDB(db, dialect)
}

// trimIdle closes the idle connections beyond keep.
func (p *pool) trimIdle(keep int) {
	p.SetMaxIdleConns(keep)
	p.SetMaxIdleConns(p.maxIdle)
}

// exhausted reports whether every connection is in use, and has been for a while.
func (p *pool) exhausted() bool {
	if p.postgres != nil {
		return p.Stats().InUse >= p.size && p.postgres.stalled()
	}
	return p.readers.exhausted()
}

// Trouble names what keeps statements from running just now, such as an exhausted pool or a full disk. It runs none itself.
func (p *Pools) Trouble() error {
	var troubles []error
	if p.framework.disk.full() || p.plugins.disk.full() {
		troubles = append(troubles, errDiskFull)
	}
	if own, others := p.framework.postgres, p.plugins.postgres; own != nil && (own.starved() || others.starved()) {
		troubles = append(troubles, errServerFull)
	} else {
		const advice = "close every Rows and Tx promptly, or raise DATABASE_CONNECTIONS"
		if p.plugins.exhausted() {
			troubles = append(troubles, fmt.Errorf("the plugins' pool is exhausted: all %d of its database connections are in use; %s", p.plugins.size, advice))
		}
		if p.framework.exhausted() {
			troubles = append(troubles, fmt.Errorf("the framework's pool is exhausted: all %d of its database connections are in use; "+
				"look for locks in the database, or raise DATABASE_CONNECTIONS", p.framework.size))
		}
	}
	if writer := p.framework.writer; writer != nil && writer.exhausted() {
		troubles = append(troubles, errors.New("the one connection that writes to SQLite is held by a long transaction, or waits for another program's "+queueAdvice))
	}
	return errors.Join(troubles...)
}
