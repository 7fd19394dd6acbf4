package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/batcher"
)

const (
	// loadBatch is the most rows that one query reads.
	loadBatch = 200
	// maxLoads is how many queries run at once: more than one, so that a dead connection does not stop all reading.
	maxLoads    = 2
	loadTimeout = 5 * time.Second
)

// A loaded is what the table says of an ID.
type loaded struct {
	record  Record
	shownOn uint64 // a message that it is bound to with its guild and channel, or 0
	err     error
}

// A load is one caller's share of a query.
type load struct {
	uuid string
	loaded
}

// The loader reads rows by UUID, as many together as were asked for during the last read. Most of what
// one row costs is its query, and on SQLite every concurrent query holds a connection and its memory.
type loader struct {
	query *sql.Stmt // takes a JSON array, so that one plan serves batches of every size
	loads batcher.Queue[load]
}

func newLoader(ctx context.Context, db *sql.DB, d dialect) (*loader, error) {
	query, err := db.PrepareContext(ctx, fmt.Sprintf(`SELECT %s, (SELECT message_id FROM component_messages bound
		WHERE bound.uuid = component_ids.uuid AND guild_id IS NOT NULL AND channel_id IS NOT NULL LIMIT 1)
		FROM component_ids WHERE uuid %s`, d.recordColumns(), d.inJSONArray))
	l := &loader{query: query}
	l.loads = batcher.Queue[load]{Run: l.read, Most: loadBatch, AtOnce: maxLoads, Timeout: loadTimeout}
	return l, err
}

// get reads the row of a UUID, as it is no earlier than the call.
func (l *loader) get(ctx context.Context, id string) loaded {
	wanted := &load{uuid: id}
	if err := l.loads.Do(ctx, wanted); err != nil {
		return loaded{err: failed("read a component ID", err)}
	}
	return wanted.loaded
}

// read fills in the rows that exist. One that cannot be decoded fails alone.
func (l *loader) read(ctx context.Context, loads []*load) error {
	byUUID := make(map[string]*load, len(loads))
	for _, wanted := range loads {
		wanted.err, byUUID[wanted.uuid] = ErrNotFound, wanted
	}
	ids := slices.Collect(maps.Keys(byUUID)) // UUIDs, which need no escaping
	rows, err := l.query.QueryContext(ctx, `["`+strings.Join(ids, `","`)+`"]`)
	if err != nil {
		return err
	}
	err = scanRows(rows, func() error {
		var shownOn sql.NullInt64
		record, err := scanRecord(func(columns ...any) error { return rows.Scan(append(columns, &shownOn)...) })
		if wanted := byUUID[record.UUID]; wanted != nil {
			wanted.loaded = loaded{record, uint64(shownOn.Int64), failed("read a component ID", err)}
		}
		return nil
	})
	for _, wanted := range loads { // several may want one row
		wanted.loaded = byUUID[wanted.uuid].loaded
	}
	return err
}

func (l *loader) close() error { return l.query.Close() }
