package componentstore_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uptrace/bun"
	"go.uber.org/goleak"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/exec.(*Cmd).Wait"))
}

const (
	day       = 24 * time.Hour
	idleLimit = 20 * day
	slack     = time.Hour
)

var (
	epoch     = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	note      = componentstore.ComponentId{Kind: "note", Payload: `{"text":"hello"}`}
	regular   = componentstore.Policy{}
	permanent = componentstore.Policy{Lifespan: componentstore.Permanent}
	quiet     = slog.New(slog.DiscardHandler)
)

const unknownUUID = "9b2f6c1e-5d3a-4e7b-8c90-1a2b3c4d5e6f"

func neverSweep(context.Context, string, func(context.Context)) {}

// A world is one database and one clock, shared by any number of stores.
type world struct {
	testing.TB
	url    string
	db     *bun.DB
	offset atomic.Int64
}

func newWorld(tb testing.TB, url string) *world {
	w := &world{TB: tb, url: url, db: dbtest.Open(tb, url)}
	w.ok(migrations.Apply(tb.Context(), w.db, migrations.Core))
	return w
}

func onBoth(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) { test(t, newWorld(t, url)) })
}

func (w *world) now() time.Time { return epoch.Add(time.Duration(w.offset.Load())) }

func (w *world) skip(d time.Duration) { w.offset.Add(int64(d)) }

// open starts a store with connections of its own, as another process would. It sweeps when told to.
func (w *world) open() *componentstore.Store {
	return w.openWith(componentstore.Config{Now: w.now, Lead: neverSweep})
}

func (w *world) openWith(config componentstore.Config) *componentstore.Store {
	w.Helper()
	config.Logger = quiet
	s, err := componentstore.Open(w.Context(), w.url, config)
	w.ok(err)
	w.Cleanup(func() { w.ok(s.Close(context.Background())) })
	return s
}

func (w *world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) fails(err, want error) {
	w.Helper()
	if !errors.Is(err, want) {
		w.Fatalf("got error %v, want %v", err, want)
	}
}

// removes checks the result of a method that returns a count.
func (w *world) removes(want int) func(int, error) {
	return func(got int, err error) {
		w.Helper()
		w.ok(err)
		if got != want {
			w.Fatalf("removed %d IDs, want %d", got, want)
		}
	}
}

func (w *world) create(s *componentstore.Store, policy componentstore.Policy) string {
	w.Helper()
	id, err := s.Create(w.Context(), note, policy)
	w.ok(err)
	return id
}

func (w *world) createMany(s *componentstore.Store, n int, policy componentstore.Policy) []string {
	w.Helper()
	ids := make([]string, n)
	for i := range ids {
		ids[i] = s.Queue(note, policy)
	}
	w.ok(s.Commit(w.Context(), ids...))
	return ids
}

func (w *world) lookup(s *componentstore.Store, id string) componentstore.Record {
	w.Helper()
	record, err := s.Lookup(w.Context(), id)
	w.ok(err)
	return record
}

func (w *world) gone(s *componentstore.Store, id string) {
	w.Helper()
	_, err := s.Lookup(w.Context(), id)
	w.fails(err, componentstore.ErrNotFound)
}

func (w *world) exec(query string, args ...any) {
	w.Helper()
	_, err := w.db.ExecContext(w.Context(), query, args...)
	w.ok(err)
}

func (w *world) wantRows(from string, want int) {
	w.Helper()
	var got int
	w.ok(w.db.QueryRowContext(w.Context(), "SELECT count(*) FROM "+from).Scan(&got))
	if got != want {
		w.Fatalf("%s has %d rows, want %d", from, got, want)
	}
}

// heard collects what a removal listener is told.
type heard struct {
	mu       sync.Mutex
	removals []componentstore.Removal
}

func (h *heard) listen(r componentstore.Removal) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.removals = append(h.removals, r)
}

func (h *heard) wantOnce(tb testing.TB, want []string) {
	tb.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	var got []string
	for _, r := range h.removals {
		got = append(got, r.UUID)
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		tb.Fatalf("heard of %d removals (%d distinct), want each of %d once", len(got), len(slices.Compact(got)), len(want))
	}
}
