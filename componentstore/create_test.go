package componentstore_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestARecordIsTheSameFromCacheAndTable(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		policy := componentstore.Policy{
			Lifespan: componentstore.Permanent, Deadline: epoch.Add(time.Hour + 123*time.Millisecond),
			Users: []uint64{1, 1<<64 - 1}, Roles: []uint64{7}, SingleUse: true, Group: "it's ? $1",
		}
		s, other := w.open(), w.open()
		id := w.create(s, policy)
		if version := uuid.MustParse(id).Version(); version != 7 {
			t.Errorf("UUID version is %d", version)
		}
		want := componentstore.Record{UUID: id, ComponentId: note, Policy: policy, LastUsed: epoch}
		for _, step := range []struct {
			store  *componentstore.Store
			cached bool
		}{{s, true}, {other, false}, {other, true}} {
			want.Cached = step.cached
			if got := w.lookup(step.store, id); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if stats := other.Stats(); stats.Hits != 1 || stats.Misses != 1 {
			t.Errorf("got %+v, want one hit and one miss", stats)
		}
		w.wantRows(`component_ids WHERE component_id = 'note:{"text":"hello"}' AND lifespan = 'PERMANENT'`, 1)
	})
}

var awkwardTexts = []string{
	"", ":", "a:b:", "\x00", "a\x00b", "␀", "␛", "␛␀", "␛;", "␛\x00", `'); DROP TABLE component_ids; --`,
	`\`, `\'`, "? $1 %s", "\r\n\t", "\ufeff\ufffd", "日本語 🎉",
}

func (w *world) roundTrip(s *componentstore.Store, want componentstore.ComponentId) {
	w.Helper()
	got, err := s.Peek(context.Background(), s.Queue(want, regular))
	w.ok(err)
	if got.ComponentId != want {
		w.Fatalf("got %q, want %q", got.ComponentId, want)
	}
}

func TestAnyValidTextRoundTrips(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		for _, text := range awkwardTexts {
			w.roundTrip(s, componentstore.ComponentId{Kind: text, Payload: text})
		}
		w.roundTrip(s, componentstore.ComponentId{Payload: strings.Repeat("\x00", componentstore.MaxPayload)})

		kinds, err := s.Kinds(t.Context())
		w.ok(err)
		if want := slices.Sorted(slices.Values(awkwardTexts)); !slices.Equal(kinds, want) {
			t.Errorf("got kinds %q, want %q", kinds, want)
		}
		w.skip(21 * day)
		w.removes(len(awkwardTexts) + 1)(s.Sweep(t.Context()))
	})
}

func FuzzRoundTrip(f *testing.F) {
	for _, text := range awkwardTexts {
		f.Add(text, text)
	}
	s := newWorld(f, dbtest.SQLite(f)).open()
	f.Fuzz(func(t *testing.T, kind, payload string) {
		w, id := &world{TB: t}, componentstore.ComponentId{Kind: kind, Payload: payload}
		if utf8.ValidString(kind) && utf8.ValidString(payload) && len(kind) <= 256 && len(payload) <= componentstore.MaxPayload {
			w.roundTrip(s, id)
		} else {
			w.fails(s.Commit(t.Context(), s.Queue(id, regular)), componentstore.ErrInvalid)
		}
		w.gone(s, payload)
	})
}

func TestABadIDFailsOnlyItsOwnCaller(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		for cause, bad := range map[string]struct {
			componentstore.ComponentId
			componentstore.Policy
		}{
			"65537 bytes":        {ComponentId: componentstore.ComponentId{Payload: strings.Repeat("x", 65537)}},
			"kind is 257":        {ComponentId: componentstore.ComponentId{Kind: strings.Repeat("x", 257)}},
			"not valid UTF-8":    {ComponentId: componentstore.ComponentId{Payload: "\xff"}},
			"group is 300":       {Policy: componentstore.Policy{Group: strings.Repeat("x", 300)}},
			"without NUL":        {Policy: componentstore.Policy{Group: "\x00"}},
			"1001 users":         {Policy: componentstore.Policy{Users: make([]uint64, 1001)}},
			"lifespan must":      {Policy: componentstore.Policy{Lifespan: "forever"}},
			"deadline must fall": {Policy: componentstore.Policy{Deadline: epoch.AddDate(9000, 0, 0)}},
		} {
			before, refused, after := s.Queue(note, regular), s.Queue(bad.ComponentId, bad.Policy), s.Queue(note, regular)
			w.ok(s.Commit(t.Context(), before, after))
			w.ok(uuid.Validate(refused))
			w.gone(s, refused)
			_, createErr := s.Create(t.Context(), bad.ComponentId, bad.Policy)
			for _, err := range []error{createErr, s.Commit(t.Context(), before, refused)} {
				w.fails(err, componentstore.ErrInvalid)
				if !strings.Contains(err.Error(), cause) {
					t.Errorf("%q does not mention %q", err, cause)
				}
			}
		}
		w.wantRows("component_ids", 16)
	})
}

func TestUnknownStringsAreNotFoundAndNotRemembered(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		for _, id := range append([]string{unknownUUID, strings.Repeat("\x00", 36)}, awkwardTexts...) {
			w.gone(s, id)
			w.ok(s.Commit(t.Context(), id))
			w.ok(s.Heat(t.Context(), id))
			w.fails(s.Claim(t.Context(), id), componentstore.ErrNotFound)
		}
		w.exec("INSERT INTO component_ids (uuid, component_id, last_used, lifespan) VALUES (?, 'by hand', ?, 'REGULAR')",
			unknownUUID, epoch)
		if got := w.lookup(s, unknownUUID); got.Payload != "by hand" || got.Kind != "" || !got.LastUsed.Equal(epoch) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestConcurrentCreatesAreAllDurable(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s, other := w.open(), w.open()
		var callers sync.WaitGroup
		for i := range 64 {
			callers.Go(func() {
				want := componentstore.ComponentId{Kind: "n", Payload: fmt.Sprint(i)}
				id, err := s.Create(t.Context(), want, regular)
				if got, lookupErr := other.Lookup(t.Context(), id); err != nil || got.ComponentId != want {
					t.Errorf("got %+v (%v, %v), want %+v", got, err, lookupErr, want)
				}
			})
		}
		callers.Wait()
	})
}

func TestCloseWritesWhatIsQueuedAndRefusesTheRest(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		id := s.Queue(note, regular)
		s.Bind(componentstore.Message{ID: 1}, id)
		w.ok(s.Close(t.Context()))
		w.lookup(w.open(), id)
		w.wantRows("component_messages", 1)

		_, err := s.Lookup(t.Context(), id)
		w.fails(err, componentstore.ErrClosed)
		_, err = s.Create(t.Context(), note, regular)
		w.fails(err, componentstore.ErrClosed)
		w.fails(s.Commit(t.Context(), s.Queue(note, regular)), componentstore.ErrClosed)
	})
}

func TestCountAndRecent(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		ids := append(w.createMany(s, 3, regular), w.create(s, permanent))
		counts, err := s.Count(t.Context())
		w.ok(err)
		want := []componentstore.Count{
			{Kind: "note", Lifespan: componentstore.Permanent, IDs: 1},
			{Kind: "note", Lifespan: componentstore.Regular, IDs: 3},
		}
		if !slices.Equal(counts, want) {
			t.Errorf("got %v, want %v", counts, want)
		}
		recent, err := s.Recent(t.Context(), 2)
		w.ok(err)
		if len(recent) != 2 || recent[0].UUID != ids[3] || recent[1].UUID != ids[2] {
			t.Errorf("got %v, want the last two of %v, newest first", recent, ids)
		}
	})
}

func TestNegativeSettingsAreRefused(t *testing.T) {
	for name, config := range map[string]componentstore.Config{
		"SweepInterval": {SweepInterval: -1}, "IdleLimit": {IdleLimit: -1}, "CacheSize": {CacheSize: -1},
	} {
		if _, err := componentstore.Open(t.Context(), dbtest.SQLite(t), config); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error about %s", err, name)
		}
	}
}
