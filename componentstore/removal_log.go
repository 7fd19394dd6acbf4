package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// cacheLease is how long the cache is trusted after a read of the removal log began. Revoking waits
// that long after its commit, so that by the time it returns no process can serve the ID.
const cacheLease = 10 * time.Millisecond

// logPage is the most removals followed one by one. A cache that is further behind is emptied.
const logPage = 1000

const lastRemoval = "SELECT coalesce(max(seq), 0) FROM component_removals"

// removalLog keeps the cache in step with the removals of all processes. Lookups read the log when
// their lease runs low, so an idle store reads nothing.
type removalLog struct {
	db    *sql.DB
	since *sql.Stmt
	cache *cache

	origin time.Time    // on the monotonic clock, never the injected one
	readAt atomic.Int64 // when the last successful read began, as time since origin

	reading atomic.Pointer[renewal] // whoever sets it may use seen
	seen    int64
}

// A renewal is a read of the log that is under way.
type renewal struct {
	began time.Duration
	done  chan struct{}
}

func followRemovals(ctx context.Context, db *sql.DB, cache *cache) (*removalLog, error) {
	l := &removalLog{db: db, cache: cache, origin: time.Now()}
	if err := l.restart(ctx); err != nil {
		return nil, err
	}
	var err error
	l.since, err = db.PrepareContext(ctx,
		fmt.Sprintf("SELECT seq, uuid FROM component_removals WHERE seq >= $1 ORDER BY seq LIMIT %d", logPage))
	return l, err
}

// fresh reports whether the cache reflects every removal that was committed a lease before realTime.
func (l *removalLog) fresh(ctx context.Context, realTime time.Time) bool {
	now := realTime.Sub(l.origin)
	age := now - time.Duration(l.readAt.Load())
	if age < cacheLease/2 {
		return true
	}
	// One caller renews the lease early, while the others use what is left of it.
	other := l.reading.Load()
	if other == nil {
		l.renew(ctx, now)
	} else if age >= cacheLease && now-other.began < cacheLease {
		// That read is recent enough for this caller too, and waiting costs less than asking the table.
		select {
		case <-other.done:
		case <-ctx.Done():
		}
	}
	return now-time.Duration(l.readAt.Load()) < cacheLease
}

func (l *removalLog) renew(ctx context.Context, now time.Duration) {
	r := &renewal{began: now, done: make(chan struct{})}
	if !l.reading.CompareAndSwap(nil, r) {
		return
	}
	defer close(r.done)
	defer l.reading.Store(nil)
	if l.read(ctx) == nil { // if not, the table is asked next and reports the error
		l.readAt.Store(int64(now))
	}
}

func (l *removalLog) read(ctx context.Context) error {
	rows, err := l.since.QueryContext(ctx, l.seen)
	if err != nil {
		return err
	}
	var removed []string
	last, found := l.seen, 0
	err = scanRows(rows, func() error {
		var id string
		if err := rows.Scan(&last, &id); err != nil {
			return err
		}
		found++
		if last > l.seen {
			removed = append(removed, id)
		}
		return nil
	})
	if err != nil {
		return err
	}
	pruned := last-l.seen != int64(len(removed))
	rewound := found == 0 && l.seen > 0 // the newest entry is never pruned, so a backup was restored
	if pruned || rewound || found == logPage {
		return l.restart(ctx)
	}
	l.cache.drop(removed...)
	l.seen = last
	return nil
}

// restart empties the cache and skips to the end of the log.
func (l *removalLog) restart(ctx context.Context) error {
	var last int64
	if err := l.db.QueryRowContext(ctx, lastRemoval).Scan(&last); err != nil {
		return err
	}
	l.cache.dropAll()
	l.seen = last
	return nil
}

func (l *removalLog) close() error { return l.since.Close() }

// outlastLeases returns once every cache has to read the log again before it answers.
func outlastLeases(ctx context.Context) error {
	return wait.For(ctx, cacheLease+cacheLease/10) // clocks on other machines may run a little slow
}
