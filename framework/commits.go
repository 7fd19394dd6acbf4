package framework

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
	"github.com/uptrace/bun/dialect/pgdialect"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// commitWatch notices when callers' transactions end, for which database/sql has no hook.
type commitWatch struct {
	mu sync.Mutex
	// open holds what to call for each transaction, by its ID, or under zero on SQLite.
	open map[int64][]func()
	// added rouses the goroutine that watches, and is nil while there is none.
	added chan struct{}
}

// AfterTx calls ended soon after tx, a transaction on the bot's database, has committed or rolled back. Use it to wake
// a [Worker] for what tx stores. ended must not block, and is not called if the bot stops first.
func (b *Background) AfterTx(ctx context.Context, tx bun.Tx, ended func()) error {
	var id int64
	if tx.Dialect().Name() == dialect.PG {
		if err := tx.QueryRowContext(ctx, "SELECT pg_current_xact_id()::text::bigint").Scan(&id); err != nil {
			return fmt.Errorf("identify the transaction: %w", err)
		}
	}
	w := &b.commits
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.added == nil {
		added := make(chan struct{}, 1)
		w.open, w.added = map[int64][]func(){}, added
		b.Serve("transactions", func(ctx context.Context) error { return w.watch(ctx, b, added) })
	}
	w.open[id] = append(w.open[id], ended)
	wait.Wake(w.added)
	return nil
}

// watch asks at growing intervals, until no transaction is left.
func (w *commitWatch) watch(ctx context.Context, b *Background, added <-chan struct{}) error {
	pauses := wait.Backoff{First: 2 * time.Millisecond, Longest: 100 * time.Millisecond, Exact: true}
	for {
		select {
		case <-added:
			pauses.Reset()
		default:
		}
		if err := pauses.Wait(ctx); err != nil {
			return err
		}
		w.mu.Lock()
		asked := w.open
		w.open = map[int64][]func(){}
		w.mu.Unlock()
		ended, _ := endedAmong(ctx, b.services.DB, slices.Collect(maps.Keys(asked))) // after a failure it asks again
		for _, id := range ended {
			for _, call := range asked[id] {
				b.run("after a transaction", func(context.Context) error { call(); return nil })
			}
			delete(asked, id)
		}
		if w.putBack(asked) {
			return nil
		}
	}
}

func (w *commitWatch) putBack(running map[int64][]func()) (done bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, calls := range running {
		w.open[id] = append(calls, w.open[id]...)
	}
	if len(w.open) == 0 {
		w.added = nil
	}
	return w.added == nil
}

func endedAmong(ctx context.Context, db *bun.DB, transactions []int64) (ended []int64, err error) {
	if db.Dialect().Name() == dialect.PG {
		err = db.NewRaw(`SELECT id FROM unnest(?::bigint[]) AS id WHERE pg_visible_in_snapshot(id::text::xid8, pg_current_snapshot())`,
			pgdialect.Array(transactions)).Scan(ctx, &ended)
		return ended, err
	}
	// SQLite has one writer, so even a write of nothing waits for the caller to finish with it.
	if _, err = db.ExecContext(ctx, "DELETE FROM cluster_signals WHERE false"); err != nil {
		return nil, err
	}
	return transactions, nil
}
