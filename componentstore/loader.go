package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// loadBatch is the most rows that one query reads.
	loadBatch = 200
	// maxLoads is how many queries run at once: more than one, so that a dead connection does not stop all reading.
	maxLoads = 2
	// loadTimeout includes the wait for a turn, so that no backlog builds up while the database is away.
	loadTimeout = 5 * time.Second
)

// A loaded is what the table says of an ID.
type loaded struct {
	record  Record
	shownOn uint64 // a message that it is bound to with its guild and channel, or 0
	err     error
}

// A load is one query. Its rows may be read once done is closed.
type load struct {
	rows     map[string]loaded
	deadline time.Time
	err      error
	done     chan struct{}
}

// The loader reads rows by UUID, as many together as were asked for during the last read. Most of what
// one row costs is its query, and on SQLite every concurrent query holds a connection and its memory.
type loader struct {
	query *sql.Stmt // takes a JSON array, so that one plan serves batches of every size

	mu      sync.Mutex
	waiting []*load // only these may be joined, so that no caller gets a row older than its call
	running int
}

func newLoader(ctx context.Context, db *sql.DB, d dialect) (*loader, error) {
	query, err := db.PrepareContext(ctx, fmt.Sprintf(`SELECT %s, (SELECT message_id FROM component_messages bound
		WHERE bound.uuid = component_ids.uuid AND guild_id IS NOT NULL AND channel_id IS NOT NULL LIMIT 1)
		FROM component_ids WHERE uuid %s`, d.recordColumns(), d.inJSONArray))
	return &loader{query: query}, err
}

// get reads the row of a UUID.
func (l *loader) get(ctx context.Context, id string) loaded {
	err := ctx.Err()
	if err == nil {
		batch := l.join(id)
		select {
		case <-batch.done:
			if err = batch.err; err == nil {
				return batch.rows[id]
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return loaded{err: failed("read a component ID", err)}
}

func (l *loader) join(id string) *load {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) == 0 || len(l.waiting[len(l.waiting)-1].rows) == loadBatch {
		l.waiting = append(l.waiting, &load{rows: map[string]loaded{}, deadline: time.Now().Add(loadTimeout), done: make(chan struct{})})
		if l.running < maxLoads {
			l.running++
			go l.drain()
		}
	}
	batch := l.waiting[len(l.waiting)-1]
	batch.rows[id] = loaded{err: ErrNotFound}
	return batch
}

func (l *loader) drain() {
	for batch := l.next(); batch != nil; batch = l.next() {
		batch.err = l.read(batch)
		close(batch.done)
	}
}

func (l *loader) next() *load {
	runtime.Gosched() // lookups that are ready to run join first
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) == 0 {
		l.running--
		return nil
	}
	batch := l.waiting[0]
	l.waiting = slices.Delete(l.waiting, 0, 1)
	return batch
}

// read fills in the rows that exist. One that cannot be decoded fails alone.
func (l *loader) read(batch *load) error {
	ctx, cancel := context.WithDeadline(context.Background(), batch.deadline)
	defer cancel()
	ids := slices.Collect(maps.Keys(batch.rows)) // UUIDs, which need no escaping
	rows, err := l.query.QueryContext(ctx, `["`+strings.Join(ids, `","`)+`"]`)
	if err != nil {
		return err
	}
	return scanRows(rows, func() error {
		var shownOn sql.NullInt64
		record, err := scanRecord(func(columns ...any) error { return rows.Scan(append(columns, &shownOn)...) })
		batch.rows[record.UUID] = loaded{record, uint64(shownOn.Int64), failed("read a component ID", err)}
		return nil
	})
}

func (l *loader) close() error { return l.query.Close() }
