package componentstore_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

func TestOnlyIdleRegularIDsAreSwept(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		idle, busy, forever := w.createMany(s, 450, regular), w.create(s, regular), w.create(s, permanent)
		w.skip(idleLimit)
		w.removes(0)(s.Sweep(t.Context()))
		if !w.lookup(s, busy).Cached {
			t.Error("the busy ID was meant to be heated by a cache hit")
		}
		w.skip(time.Second)
		w.removes(len(idle))(s.Sweep(t.Context()))
		w.gone(s, idle[0])
		w.lookup(s, busy)
		w.skip(400 * day)
		w.removes(1)(s.Sweep(t.Context()))
		w.lookup(s, forever)
		if got := s.Stats().Evictions; got != 451 {
			t.Errorf("counted %d evictions", got)
		}
	})
}

// The clicked store is never flushed or closed, so the sweeper sees what a crash would have left.
func TestAUseProtectsAnIDFromAnotherProcessAtOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		sweeper := w.open()
		stores := []*componentstore.Store{w.open(), w.openWith(componentstore.Config{Now: w.now, Lead: neverSweep, CacheSize: 1})}
		random := rand.New(rand.NewPCG(1, 2))
		gaps := []time.Duration{time.Second, slack - time.Second, slack + time.Second, 3 * day, idleLimit - slack}
		ids := w.createMany(stores[0], 3, regular)
		for range 40 {
			s := stores[random.IntN(len(stores))]
			w.lookup(s, ids[0])
			w.ok(s.Heat(t.Context(), ids[1], "not ours", ids[2], unknownUUID))
			w.skip(gaps[random.IntN(len(gaps))])
			w.removes(0)(sweeper.Sweep(t.Context()))
		}
	})
}

func TestUsesWithinTheSlackAreWrittenLater(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		for _, id := range []string{w.create(s, regular), w.create(s, permanent)} {
			w.skip(time.Minute)
			usedAt := w.now()
			w.lookup(s, id)
			w.skip(time.Minute)
			w.ok(s.Flush(t.Context()))
			record, err := s.Peek(t.Context(), id)
			w.ok(err)
			if !record.LastUsed.Equal(usedAt) {
				t.Errorf("last used at %s, want %s", record.LastUsed, usedAt)
			}
		}
	})
}

func TestALateWriteNeverCoolsAnID(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		slow, fast := w.open(), w.open()
		id := w.create(slow, regular)
		w.lookup(slow, id)
		w.skip(10 * day)
		w.lookup(fast, id)
		w.ok(slow.Flush(t.Context()))
		w.skip(15 * day)
		w.removes(0)(fast.Sweep(t.Context()))
	})
}

func TestACachedIDWhoseRowIsGoneIsNotFound(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s, other := w.open(), w.open()
		swept := w.create(s, regular)
		w.skip(21 * day)
		deleted := w.create(s, regular)
		w.removes(1)(other.Sweep(t.Context()))
		w.gone(s, swept)

		w.exec("DELETE FROM component_ids")
		w.skip(2 * slack)
		w.gone(s, deleted)
	})
}

func TestTimesWrittenByHandAreUnderstood(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		layouts := []string{time.DateTime, time.RFC3339, time.RFC3339Nano, "2006-01-02 15:04:05.000000-07:00", "2006-01-02 15:04"}
		if w.db.Dialect().Name().String() == "sqlite" {
			layouts = append(layouts, "2006-01-02 15:04:05.999999999 -0700 MST")
		}
		w.skip(-2 * idleLimit)
		s := w.open()
		w.skip(2 * idleLimit)
		for _, layout := range layouts {
			ids := w.createMany(s, 2, regular)
			for i, age := range []time.Duration{idleLimit + time.Minute, idleLimit - time.Minute} {
				w.exec("UPDATE component_ids SET last_used = ? WHERE uuid = ?", epoch.Add(-age).Format(layout), ids[i])
			}
			w.removes(1)(s.Sweep(t.Context()))
			w.gone(s, ids[0])
			record, err := s.Peek(t.Context(), ids[1])
			w.ok(err)
			if want := epoch.Add(time.Minute - idleLimit); !record.LastUsed.Equal(want) {
				t.Errorf("%s: read %s, want %s", layout, record.LastUsed, want)
			}
		}
	})
}

func TestTheStoreSweepsAtStartAndThenPeriodically(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		removed := make(chan string, 2)
		listen := func(r componentstore.Removal) { removed <- r.UUID }
		earlier := w.open()
		old := w.create(earlier, regular)
		w.removes(0)(earlier.Sweep(t.Context()))
		w.skip(21 * day)
		w.ok(earlier.Close(t.Context())) // it was up all that time, but swept no more
		first := w.openWith(componentstore.Config{Now: w.now})
		first.OnRemoval(listen)
		if got := <-removed; got != old {
			t.Fatalf("swept %s, want %s", got, old)
		}
		w.ok(first.Close(t.Context()))

		second := w.openWith(componentstore.Config{Now: w.now, SweepInterval: 10 * time.Millisecond})
		second.OnRemoval(listen)
		newer := w.create(second, regular)
		w.skip(21 * day)
		if got := <-removed; got != newer {
			t.Fatalf("swept %s, want %s", got, newer)
		}
	})
}

// serve runs a process for a while, and checks what it has evicted by then.
func (w *world) serve(d time.Duration, evicts int) {
	w.Helper()
	s := w.open()
	w.skip(d)
	w.removes(evicts)(s.Sweep(w.Context()))
	w.ok(s.Close(w.Context()))
}

func TestOnlyUptimeCountsAsIdleness(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.create(w.open(), regular)
		w.serve(8*day, 0)
		w.skip(100 * day) // stopped, or restored from a backup
		w.serve(8*day, 0)
		w.skip(365 * day) // a clock that is ahead
		w.serve(time.Hour, 0)
		w.skip(-365 * day)
		w.serve(4*day-time.Minute, 0)
		w.serve(2*time.Minute, 1)
		w.serve(100*day, 0)
		w.wantRows("component_uptime", 1)
	})
}

func TestAClockThatWasBehindLosesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.serve(30*day, 0)
		w.skip(-365 * day)
		w.create(w.open(), regular)
		w.serve(time.Hour, 0)
		w.skip(365 * day)
		w.serve(19*day, 0)
		w.serve(day, 1)
	})
}

func TestAClockThatIsPutRightSoonAfterTheStartLosesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.serve(30*day, 0)
		w.skip(-365 * day)
		w.create(w.open(), regular)
		w.serve(0, 0)
		w.skip(365 * day)
		w.serve(19*day, 0)
	})
}

func TestReplicasCountUptimeOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		a, b := w.open(), w.open()
		w.create(a, regular)
		for range 19 {
			w.skip(day)
			w.removes(0)(a.Sweep(t.Context()))
			w.removes(0)(b.Sweep(t.Context()))
		}
		w.skip(2 * day)
		w.removes(1)(b.Sweep(t.Context()))
	})
}
