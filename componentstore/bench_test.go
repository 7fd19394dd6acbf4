package componentstore_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

var rows = flag.Int("rows", 20_000, "IDs in the table before each benchmark; the sweep evicts a fifth of them")

const (
	callers       = 64
	idsPerMessage = 5
)

// seededUUID is the nth seeded ID. They sort in order, and before any that the store makes.
func seededUUID(n int) string { return fmt.Sprintf("00000001-0000-7000-8000-%012d", n) }

// seed fills the table. The oldest fifth was last used ten days before the rest.
func (w *world) seed() {
	digits := "printf('%012d', i)"
	if database.IsPostgres(w.db) {
		digits = "lpad(i::text, 12, '0')"
	}
	for from, step := 0, max(*rows/50, 1); from < *rows; from += step {
		lastUsed := epoch
		if from < *rows/5 {
			lastUsed = epoch.Add(-10 * day)
		}
		w.exec(`INSERT INTO component_ids (uuid, component_id, last_used, lifespan)
			WITH RECURSIVE n (i) AS (SELECT ? UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?)
			SELECT '00000001-0000-7000-8000-' || `+digits+`, 'note:{"text":"hello"}', ?, 'REGULAR' FROM n`,
			from, min(from+step, *rows), lastUsed)
	}
	if database.IsPostgres(w.db) {
		w.exec("VACUUM ANALYZE component_ids")
	}
}

// concurrently runs op b.N times in all, on many callers, and reports the rate.
func concurrently(b *testing.B, unit string, perOp int, op func() error) {
	var next atomic.Int64
	var all sync.WaitGroup
	b.ReportAllocs()
	b.ResetTimer()
	for range callers {
		all.Go(func() {
			for next.Add(1) <= int64(b.N) {
				if err := op(); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	all.Wait()
	b.ReportMetric(float64(b.N*perOp)/b.Elapsed().Seconds(), unit)
}

// BenchmarkStore runs each case on one seeded table per database.
func BenchmarkStore(b *testing.B) {
	for _, target := range []struct {
		name string
		url  func(testing.TB) string
	}{{"sqlite", dbtest.SQLite}, {"postgres", dbtest.Postgres}} {
		b.Run(target.name, func(b *testing.B) {
			seeded := newWorld(b, target.url(b))
			seeded.seed()
			run := func(name string, benchmark func(*testing.B, *world, *componentstore.Store)) {
				b.Run(name, func(b *testing.B) {
					w := &world{TB: b, url: seeded.url, db: seeded.db}
					benchmark(b, w, w.open())
				})
			}
			run("Start", benchmarkStart)
			run("Hit", benchmarkHit)
			run("Miss", benchmarkMiss)
			run("LockAndTransactionPerID", benchmarkBaseline)
			run("GroupCommit", benchmarkGroupCommit)
			run("CommitAndBind", benchmarkCommitAndBind)
			for _, history := range []int{0, 50_000} {
				run(fmt.Sprint("EditAfter", history), func(b *testing.B, w *world, s *componentstore.Store) { benchmarkEdit(b, w, s, history) })
			}
			run("HitRate", benchmarkHitRate)
			run("Sweep", benchmarkSweep)
			run("MissWithDurableHeat", benchmarkColdMiss)
		})
	}
}

// benchmarkEdit replaces the one ID of a message that has been edited so many times before.
func benchmarkEdit(b *testing.B, w *world, s *componentstore.Store, history int) {
	message := uint64(history + 1)
	for range history / 500 {
		for _, id := range w.createMany(s, 500, permanent) {
			w.send(s, componentstore.Edited, message, id)
		}
		w.ok(s.Flush(b.Context()))
	}
	if database.IsPostgres(w.db) {
		w.exec("VACUUM ANALYZE") // as the server would have, had the edits not come all at once
	}
	for b.Loop() {
		_, err := s.DueWithin(b.Context(), message, time.Second)
		w.ok(err)
		w.send(s, componentstore.Edited, message, w.create(s, permanent))
		w.ok(s.Flush(b.Context()))
	}
}

func benchmarkStart(b *testing.B, w *world, _ *componentstore.Store) {
	for b.Loop() {
		s, err := componentstore.New(b.Context(), w.db, componentstore.Config{Now: w.now})
		w.ok(err)
		_, err = s.Kinds(b.Context())
		w.ok(err)
		w.ok(s.Close(b.Context()))
	}
}

func benchmarkHit(b *testing.B, w *world, _ *componentstore.Store) {
	s := w.openWith(componentstore.Config{Lead: neverSweep}) // the real clock is part of the cost
	ids := w.createMany(s, 512, permanent)
	ctx := b.Context()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if record, err := s.Lookup(ctx, ids[i%512]); err != nil || !record.Cached {
			b.Fatal(record, err)
		}
	}
}

func lookUpAtRandom(b *testing.B, s *componentstore.Store) error {
	_, err := s.Lookup(b.Context(), seededUUID(*rows/5+rand.IntN(*rows-*rows/5)))
	return err
}

func benchmarkMiss(b *testing.B, _ *world, s *componentstore.Store) {
	concurrently(b, "lookups/s", 1, func() error { return lookUpAtRandom(b, s) })
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapInuse)/(1<<20), "heap-MiB")
}

// coldClock passes the slack between any two lookups, so that each has to wait for a commit.
var coldClock atomic.Int64

func benchmarkColdMiss(b *testing.B, w *world, _ *componentstore.Store) {
	s := w.openWith(componentstore.Config{Lead: neverSweep, IdleLimit: time.Second, Now: func() time.Time {
		return epoch.Add(time.Duration(coldClock.Add(1)) * time.Second)
	}})
	concurrently(b, "lookups/s", 1, func() error { return lookUpAtRandom(b, s) })
}

func benchmarkBaseline(b *testing.B, w *world, _ *componentstore.Store) {
	var lock sync.Mutex
	concurrently(b, "IDs/s", 1, func() error {
		lock.Lock()
		defer lock.Unlock()
		_, err := w.db.ExecContext(b.Context(),
			"INSERT INTO component_ids (uuid, component_id, last_used, lifespan) VALUES (?, ?, ?, 'REGULAR')",
			uuid.NewString(), note.Kind+":"+note.Payload, epoch)
		return err
	})
}

func benchmarkGroupCommit(b *testing.B, _ *world, s *componentstore.Store) {
	concurrently(b, "IDs/s", idsPerMessage, func() error {
		var ids [idsPerMessage]string
		for i := range ids {
			ids[i] = s.Queue(note, regular)
		}
		return s.Commit(b.Context(), ids[:]...)
	})
}

// benchmarkCommitAndBind does what a command that replies with one button does.
func benchmarkCommitAndBind(b *testing.B, w *world, s *componentstore.Store) {
	spoiler := componentstore.ComponentId{Kind: "spoiler", Payload: strings.Repeat("x", 100)}
	var message atomic.Uint64
	concurrently(b, "commands/s", 1, func() error {
		id := s.Queue(spoiler, regular)
		err := s.Commit(b.Context(), id)
		n := message.Add(1)
		s.Bind(componentstore.Message{GuildID: 1 + n%10, ChannelID: 1 + n%50, ID: n}, id)
		return err
	})
	w.ok(s.Flush(b.Context()))
}

// benchmarkHitRate posts a message for every five clicks. A click picks a message by its age, which
// is exponential with a mean of 250 messages.
func benchmarkHitRate(b *testing.B, w *world, _ *componentstore.Store) {
	var stats componentstore.Stats
	for b.Loop() {
		s, random := w.open(), rand.New(rand.NewPCG(1, 2))
		ids := w.createMany(s, 1, regular)
		for range 6000 {
			ids = append(ids, w.create(s, regular))
			for range 5 {
				w.lookup(s, ids[max(0, len(ids)-1-int(random.ExpFloat64()*250))])
			}
		}
		stats = s.Stats()
	}
	b.ReportMetric(100*float64(stats.Hits)/float64(stats.Hits+stats.Misses), "%hits")
}

// benchmarkSweep reports the longest that a writer waits while a fifth of the table is evicted.
// It uses those rows up, so it runs once whatever -benchtime says.
func benchmarkSweep(b *testing.B, w *world, s *componentstore.Store) {
	w.skip(15 * day)
	var waits []time.Duration
	var swept atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() {
		for !swept.Load() {
			start := time.Now()
			if _, err := s.Create(b.Context(), note, regular); err != nil {
				b.Error(err)
				return
			}
			waits = append(waits, time.Since(start))
		}
	})
	start := time.Now()
	evicted, err := s.Sweep(b.Context())
	took := time.Since(start)
	swept.Store(true)
	writer.Wait()
	w.ok(err)
	if evicted > 0 && len(waits) > 0 {
		slices.Sort(waits)
		p99, longest := waits[len(waits)*99/100], waits[len(waits)-1]
		sweepResult = [...]float64{float64(evicted), took.Seconds(), p99.Seconds() * 1000, longest.Seconds() * 1000}
	}
	b.ReportMetric(0, "ns/op")
	for i, unit := range []string{"evicted", "seconds", "p99-write-ms", "longest-write-ms"} {
		b.ReportMetric(sweepResult[i], unit)
	}
}

// sweepResult carries the one real run over to the reruns that the testing package makes.
var sweepResult [4]float64
