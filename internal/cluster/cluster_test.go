package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

func TestMain(m *testing.M) {
	if url := os.Getenv("HOLDER_URL"); url != "" {
		holdInChild(url)
	}
	goleak.VerifyTestMain(m)
}

// join starts a replica with a pool of its own.
func join(tb testing.TB, url string) *cluster.Cluster {
	tb.Helper()
	db := dbtest.Open(tb, url)
	must(tb, migrations.Apply(tb.Context(), db, migrations.Core))
	c, err := cluster.New(tb.Context(), db, slog.New(slog.NewTextHandler(tb.Output(), nil)))
	must(tb, err)
	tb.Cleanup(c.Close)
	return c
}

// pair returns two replicas on PostgreSQL, and on SQLite the one bot twice.
func pair(t *testing.T, url string) (a, b *cluster.Cluster) {
	if a = join(t, url); filepath.IsAbs(url) {
		return a, a
	}
	return a, join(t, url)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

func lock(t *testing.T, c *cluster.Cluster, name string) func() {
	t.Helper()
	unlock, err := c.Lock(t.Context(), name)
	must(t, err)
	return unlock
}

func free(t *testing.T, c *cluster.Cluster, name string) bool {
	t.Helper()
	unlock, ok, err := c.TryLock(t.Context(), name)
	if must(t, err); ok {
		unlock()
	}
	return ok
}

// lead reports the context of each term.
func lead(ctx context.Context, c *cluster.Cluster) <-chan context.Context {
	terms := make(chan context.Context, 100)
	go c.Lead(ctx, "post", func(ctx context.Context) {
		terms <- ctx
		<-ctx.Done()
	})
	return terms
}

func watch(c *cluster.Cluster, topic string) <-chan struct{} {
	calls := make(chan struct{}, 100)
	c.Watch(topic, func(context.Context) error {
		calls <- struct{}{}
		return nil
	})
	return calls
}

func TestLockExcludesAlsoWhenWaitersGiveUp(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		a, b := pair(t, url)
		var inside [3]atomic.Int32
		var group sync.WaitGroup
		for worker := range 16 {
			group.Go(func() {
				for round := range 40 {
					patience := time.Hour
					if worker >= 8 {
						patience = time.Duration(round) * 50 * time.Microsecond
					}
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					unlock, err := []*cluster.Cluster{a, b}[worker%2].Lock(ctx, fmt.Sprint(round%3))
					if cancel(); err != nil {
						if worker < 8 || !errors.Is(err, context.DeadlineExceeded) {
							t.Error(err)
						}
						continue
					}
					if inside[round%3].Add(1) != 1 {
						t.Error("two hold the lock")
					}
					runtime.Gosched()
					inside[round%3].Add(-1)
					unlock()
				}
			})
		}
		group.Wait()
		for name := range 3 { // no one who gave up still holds anything
			lock(t, a, fmt.Sprint(name))()
			lock(t, b, fmt.Sprint(name))()
		}
	})
}

func TestTryLock(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		a, b := pair(t, url)
		unlock := lock(t, a, "name")
		if free(t, a, "name") || free(t, b, "name") || !free(t, b, "other") {
			t.Error("only the held name must be taken")
		}
		unlock()
		defer lock(t, b, "name")()
		unlock() // a second call must not free the next holder's
		if free(t, a, "name") {
			t.Error("the lock is free")
		}
	})
}

func TestLockServesAProcessInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := join(t, dbtest.SQLite(t))
		unlock := lock(t, c, "name")
		served := make(chan int)
		for i := range 20 {
			go func() {
				defer lock(t, c, "name")()
				served <- i
			}()
			synctest.Wait()
		}
		unlock()
		for want := range 20 {
			if got := <-served; got != want {
				t.Errorf("served %d in place %d", got, want)
			}
		}
	})
}

func TestThousandsOfLocksShareAConnection(t *testing.T) {
	url := dbtest.Postgres(t)
	a, b := pair(t, url)
	var group sync.WaitGroup
	for i := range 2000 {
		group.Go(func() { lock(t, a, fmt.Sprint(i)) })
	}
	group.Wait()
	var locks, sessions int
	must(t, dbtest.Open(t, url).QueryRowContext(t.Context(), `SELECT count(*), count(DISTINCT pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND application_name = current_schema()`).Scan(&locks, &sessions))
	if locks != 2000 || sessions != 1 || free(t, b, "1999") {
		t.Errorf("%d locks on %d connections", locks, sessions)
	}
	a.Close()
	lock(t, b, "1999")()
}

func TestBotsInDifferentSchemasShareNothing(t *testing.T) {
	defer lock(t, join(t, dbtest.Postgres(t)), "name")()
	if !free(t, join(t, dbtest.Postgres(t)), "name") {
		t.Error("the lock is taken")
	}
}

func TestCloseEndsWaitersAndLeaders(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		a, b := pair(t, url)
		defer lock(t, b, "name")()
		term := receive(t, lead(t.Context(), a))
		waited := make(chan error)
		go func() {
			_, err := a.Lock(t.Context(), "name")
			waited <- err
		}()
		a.Close()
		if err := receive(t, waited); term.Err() == nil || !errors.Is(err, cluster.ErrClosed) {
			t.Errorf("the term ended with %v, the waiter with %v", term.Err(), err)
		}
	})
}

func TestALeaderIsReplacedOnlyAfterItsWorkReturned(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		a, b := pair(t, url)
		var returned atomic.Bool
		var successor <-chan context.Context
		a.Lead(t.Context(), "post", func(context.Context) {
			successor = lead(t.Context(), b)
			for range 20 { // time for the other to go wrong
				must(t, a.Signal(t.Context(), "topic"))
			}
			returned.Store(len(successor) == 0)
		})
		if receive(t, successor); !returned.Load() {
			t.Error("two led at once")
		}
	})
}

func TestSignalReachesEveryProcess(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, url string) {
		sender, other := join(t, url), join(t, url)
		here, there, unrelated := watch(sender, "topic"), watch(other, "topic"), watch(other, "unrelated")
		other.Watch("topic", func(context.Context) error { t.Error("a stopped watcher ran"); return nil })()
		for range 2 {
			if must(t, sender.Signal(t.Context(), "topic")); len(here) == 0 {
				t.Fatal("Signal returned before the local watcher ran")
			}
			<-here
			receive(t, there)
		}
		if len(unrelated) > 0 {
			t.Error("another topic's watcher ran")
		}
	})
}

func TestStoppingAWatcherFailsNoSignal(t *testing.T) {
	c := join(t, dbtest.SQLite(t))
	running := make(chan struct{})
	stop := c.Watch("topic", func(ctx context.Context) error {
		close(running)
		<-ctx.Done()
		return ctx.Err()
	})
	go func() { <-running; stop() }()
	must(t, c.Signal(t.Context(), "topic"))
}

func TestASignalDuringARunCausesAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := join(t, dbtest.SQLite(t))
		proceed := make(chan struct{})
		var runs atomic.Int32
		c.Watch("topic", func(context.Context) error {
			runs.Add(1)
			<-proceed
			return nil
		})
		for range 4 {
			go func() { _ = c.Signal(t.Context(), "topic") }()
			synctest.Wait()
		}
		close(proceed)
		if synctest.Wait(); runs.Load() != 2 {
			t.Errorf("%d runs; want the first and one for the rest", runs.Load())
		}
	})
}

func TestAFailedWatcherIsRetried(t *testing.T) {
	c := join(t, dbtest.SQLite(t))
	failure, succeeded, runs := errors.New("not now"), make(chan struct{}), 0
	c.Watch("topic", func(context.Context) error {
		switch runs++; runs {
		case 1:
			return failure
		case 2:
			panic("worse")
		case 3:
			close(succeeded)
		}
		return nil
	})
	if err := c.Signal(t.Context(), "topic"); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	receive(t, succeeded)
}
