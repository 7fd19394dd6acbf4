package publisher

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
	"github.com/uptrace/bun/dialect/pgdialect"
)

// A transaction that is still open is asked after at intervals that grow from the first of these to the second.
const (
	firstCommitCheck = 2 * time.Millisecond
	lastCommitCheck  = 100 * time.Millisecond
)

// commitWatch announces the entries of callers' transactions once those end, for which database/sql has no hook.
// It only saves time: what it misses, the leader's next scan finds.
type commitWatch struct {
	db       *bun.DB
	announce func(...snowflake.ID)
	added    chan struct{}

	mu   sync.Mutex
	open map[uncommitted]bool
}

type uncommitted struct {
	transaction int64 // zero on SQLite
	channel     snowflake.ID
}

func newCommitWatch(db *bun.DB, announce func(...snowflake.ID)) *commitWatch {
	return &commitWatch{db: db, announce: announce, added: make(chan struct{}, 1), open: map[uncommitted]bool{}}
}

func (w *commitWatch) await(transaction int64, channel snowflake.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open[uncommitted{transaction, channel}] = true
	nudge(w.added)
}

func (w *commitWatch) run(ctx context.Context) error {
	var again <-chan time.Time
	for delay := firstCommitCheck; ; delay = min(2*delay, lastCommitCheck) {
		select {
		case <-ctx.Done():
			return nil
		case <-w.added:
			delay = firstCommitCheck
			sleep(ctx, delay)
		case <-again:
		}
		if again = nil; w.check(ctx) {
			again = time.After(delay)
		}
	}
}

// check announces the channels of the transactions that have ended, and reports whether some have not.
func (w *commitWatch) check(ctx context.Context) (remaining bool) {
	w.mu.Lock()
	asked := slices.Collect(maps.Keys(w.open))
	clear(w.open)
	w.mu.Unlock()
	if len(asked) == 0 {
		return false
	}
	running, err := w.stillRunning(ctx, asked)
	if err != nil {
		return false
	}
	for _, u := range asked {
		if slices.Contains(running, u.transaction) {
			w.mu.Lock()
			w.open[u] = true
			w.mu.Unlock()
		} else {
			w.announce(u.channel)
		}
	}
	return len(running) > 0
}

func (w *commitWatch) stillRunning(ctx context.Context, asked []uncommitted) (running []int64, err error) {
	if w.db.Dialect().Name() != dialect.PG {
		// SQLite has one writer, so even a write of nothing waits for the caller to finish with it.
		_, err = w.db.ExecContext(ctx, "DELETE FROM publisher_logs WHERE false")
		return nil, err
	}
	transactions := make([]int64, len(asked))
	for i, u := range asked {
		transactions[i] = u.transaction
	}
	err = w.db.NewRaw(`SELECT id FROM unnest(?::bigint[]) AS id
		WHERE NOT pg_visible_in_snapshot(id::text::xid8, pg_current_snapshot())`, pgdialect.Array(transactions)).Scan(ctx, &running)
	return running, err
}
