package cluster_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func execute(t *testing.T, db *bun.DB, statement string) {
	t.Helper()
	_, err := db.ExecContext(t.Context(), statement)
	must(t, err)
}

func until(t *testing.T, what string, met func() bool) {
	t.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(time.Minute); !met(); <-ticker.C {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for", what)
		}
	}
}

func TestAHolderThatIsCutOffIsCancelledBeforeAnotherHolds(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	relayed, cut := cuttable(t, url)
	other := join(t, url)
	err := join(t, relayed).Hold(t.Context(), "name", func(ctx context.Context) error {
		cut()
		lock(t, other, "name")()
		return ctx.Err()
	})
	if !errors.Is(err, cluster.ErrLost) {
		t.Errorf("when the other held the lock, the first had heard %v", err)
	}
}

func TestAHolderWhoseConnectionEndsIsCancelledAndWaitedFor(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	a, b := pair(t, url)
	work, cancel := cluster.Cancellable(t.Context())
	defer cancel(nil)
	unlock, err := a.Lock(work, "name")
	must(t, err)
	execute(t, dbtest.Open(t, url), `SELECT pg_terminate_backend(pid, 60000) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND application_name = current_schema()`)
	if free(t, b, "name") {
		t.Error("two hold the lock")
	}
	if receive(t, work.Done()); !errors.Is(context.Cause(work), cluster.ErrLost) {
		t.Errorf("the work ended with %v", context.Cause(work))
	}
	unlock()
	lock(t, b, "name")()
}

func TestAnOrderlyStopLeavesNothingToWaitOut(t *testing.T) {
	url := dbtest.Postgres(t)
	a, b := pair(t, url)
	lock(t, a, "never unlocked")
	receive(t, lead(t.Context(), a))
	a.Close()
	var records int
	must(t, dbtest.Open(t, url).QueryRowContext(t.Context(), "SELECT count(*) FROM cluster_leaders").Scan(&records))
	if records > 0 || !free(t, b, "never unlocked") {
		t.Errorf("%d records are left", records)
	}
}

func TestAnIdleLeaderMakesNoQueries(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	c, observer := join(t, url), dbtest.Open(t, url)
	lock(t, c, "name")()
	term := receive(t, lead(t.Context(), c))
	until(t, "a silence longer than a lease", func() (silent bool) {
		must(t, observer.QueryRowContext(t.Context(), `SELECT max(query_start) < now() - interval '5 seconds' FROM pg_stat_activity
			WHERE application_name = current_schema() AND pid <> pg_backend_pid()`).Scan(&silent))
		return silent
	})
	if term.Err() != nil {
		t.Error("the term ended")
	}
}

func BenchmarkHandOver(b *testing.B) {
	url := dbtest.Postgres(b)
	terms, resign := make(chan struct{}), make(chan struct{})
	for range 2 {
		c := join(b, url)
		go func() {
			for b.Context().Err() == nil {
				c.Lead(b.Context(), "post", func(ctx context.Context) {
					select {
					case terms <- struct{}{}:
						<-resign
					case <-ctx.Done():
					}
				})
			}
		}()
	}
	for b.Loop() {
		<-terms
		resign <- struct{}{}
	}
}
