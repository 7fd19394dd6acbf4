package workers_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

func TestOrderedKeepsEachKeyInOrder(t *testing.T) {
	const keys, each = 20, 200
	pool := workers.NewOrdered(4, keys*each)
	var seen [keys][]int
	for i := range each {
		for key := range uint64(keys) {
			if !pool.Submit(key, func(workers.Seat) { seen[key] = append(seen[key], i) }) {
				t.Fatal("refused a function with room to spare")
			}
		}
	}
	if err := pool.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	for key, order := range seen {
		if len(order) != each || !slices.IsSorted(order) {
			t.Errorf("key %d ran %v", key, order)
		}
	}
	if pool.Submit(0, func(workers.Seat) {}) {
		t.Error("a closed pool took a function")
	}
}

func TestOrderedStuckKeyLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := workers.NewOrdered(2, 8)
		release := make(chan struct{})
		fill := func(key uint64) (accepted int) {
			for pool.Submit(key, func(workers.Seat) { <-release }) {
				accepted++
			}
			return accepted
		}
		if n := fill(1); n != 1+6 {
			t.Errorf("the first key got %d in, want one running and six waiting", n)
		}
		ran := false
		pool.Submit(2, func(workers.Seat) { ran = true })
		synctest.Wait()
		if !ran {
			t.Error("the stuck key held another back")
		}
		if n := fill(2); n != 1+2 || fill(3) != 0 || pool.Depth() != 8 {
			t.Errorf("the second key got %d in and %d wait, want 3 and 8", n, pool.Depth())
		}
		close(release)
		if err := pool.Close(t.Context()); err != nil || pool.Depth() != 0 {
			t.Errorf("Close = %v with %d waiting", err, pool.Depth())
		}
	})
}

func TestOrderedCloseDropsWhatHasNotStartedByTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := workers.NewOrdered(1, 8)
		var ran atomic.Int32
		for _, key := range []uint64{1, 1, 2} {
			pool.Submit(key, func(workers.Seat) { <-time.After(time.Minute); ran.Add(1) })
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := pool.Close(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Close = %v", err)
		}
		if err := pool.Close(t.Context()); err != nil || ran.Load() != 1 {
			t.Errorf("second Close = %v after %d ran, want 1", err, ran.Load())
		}
	})
}

func TestAbandoningFreesTheWorkerAndTheKeyOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := workers.NewOrdered(1, 8)
		seats, release := make(chan workers.Seat, 4), make(chan struct{})
		for range 4 {
			pool.Submit(1, func(seat workers.Seat) { seats <- seat; <-release })
		}
		wantWaiting := func(want int) {
			t.Helper()
			if synctest.Wait(); pool.Depth() != want {
				t.Errorf("%d are waiting, want %d", pool.Depth(), want)
			}
		}
		first := <-seats
		first.Abandon()
		first.Abandon()
		wantWaiting(2)
		release <- struct{}{} // the abandoned one returns
		wantWaiting(2)
		second := <-seats
		release <- struct{}{}
		wantWaiting(1)
		second.Abandon() // too late, and its goroutine has another job by now
		wantWaiting(1)
		close(release)
		if err := pool.Close(t.Context()); err != nil {
			t.Error(err)
		}
	})
}
