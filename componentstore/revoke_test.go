package componentstore_test

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

func TestOnceRevokeReturnsNoProcessServesTheID(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		bot, tool := w.open(), w.open()
		for _, id := range w.createMany(bot, 10, permanent) {
			var revoked atomic.Bool
			var clickers sync.WaitGroup
			for range 2 {
				clickers.Go(func() {
					for {
						late := revoked.Load()
						_, err := bot.Lookup(t.Context(), id)
						if late && !errors.Is(err, componentstore.ErrNotFound) {
							t.Errorf("a lookup that began after Revoke returned got %v", err)
						}
						if late {
							return
						}
					}
				})
			}
			n, err := tool.Revoke(t.Context(), id, "not ours", unknownUUID)
			revoked.Store(true)
			clickers.Wait()
			w.removes(1)(n, err)
		}
	})
}

func TestACacheThatMissedRemovalsIsEmptied(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		bot, other := w.open(), w.open()

		// More removals than are followed one by one.
		last := w.create(bot, permanent)
		w.removes(1101)(other.Revoke(t.Context(), append(w.createMany(other, 1100, regular), last)...))
		w.gone(bot, last)

		// A removal that has left the log.
		pruned := w.create(bot, permanent)
		w.removes(1)(other.Revoke(t.Context(), pruned))
		w.removes(1)(other.Revoke(t.Context(), w.create(other, regular)))
		w.skip(day)
		w.removes(0)(other.Sweep(t.Context()))
		w.wantRows("component_removals", 1)
		w.gone(bot, pruned)
	})
}

func TestRevokeGroupIncludesQueuedIDs(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		panel := componentstore.Policy{Lifespan: componentstore.Permanent, Group: "panel"}
		ids := append(w.createMany(s, 250, panel), s.Queue(note, panel))
		w.create(s, regular)
		w.removes(0)(s.RevokeGroup(t.Context(), ""))
		w.removes(251)(s.RevokeGroup(t.Context(), "panel"))
		w.gone(s, ids[250])
		w.wantRows("component_ids", 1)
	})
}

func TestAnIDGoesWithTheLastMessageThatShowsIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		shared, own := w.create(s, permanent), s.Queue(note, permanent)
		s.Bind(componentstore.Message{GuildID: 1, ChannelID: 10, ID: 100}, shared, own, own, "not ours", unknownUUID)
		s.Bind(componentstore.Message{GuildID: 1, ChannelID: 11, ID: 101}, shared)
		w.removes(1)(s.RevokeMessages(t.Context(), 100, 999))
		w.gone(s, own)
		w.lookup(s, shared)
		w.removes(1)(w.open().RevokeChannel(t.Context(), 1, 11))
		w.gone(s, shared)

		s.Bind(componentstore.Message{ChannelID: 12, ID: 103}, w.create(s, regular)) // its guild was never learnt
		s.Bind(componentstore.Message{ChannelID: 13, ID: 104}, w.create(s, regular))
		w.removes(1)(s.RevokeChannel(t.Context(), 1, 12))
		w.removes(1)(s.RevokeChannel(t.Context(), 0, 13))

		s.Bind(componentstore.Message{GuildID: 2, ID: 1<<64 - 1}, w.createMany(s, 650, regular)...)
		s.Bind(componentstore.Message{ID: 102}, w.create(s, regular))
		w.removes(0)(s.RevokeGuild(t.Context(), 0))
		w.removes(650)(s.RevokeGuild(t.Context(), 2))
		w.wantRows("component_messages", 1)
	})
}

func TestRepeatedAndIrrelevantCallsDoNotWrite(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		id := w.create(w.open(), regular)
		s.Bind(componentstore.Message{ID: 1, Token: "first click"}, id, unknownUUID)
		w.ok(s.Flush(t.Context()))

		defer w.blockWrites()()
		s.Bind(componentstore.Message{ID: 1, Token: "second click"}, id, unknownUUID)
		w.ok(s.Heat(t.Context(), id, unknownUUID))
		w.ok(s.Commit(t.Context(), id, unknownUUID))
		w.removes(0)(s.RevokeMessages(t.Context(), 2))
		w.removes(0)(s.RevokeChannel(t.Context(), 1, 2))
		w.removes(0)(s.RevokeGuild(t.Context(), 2))
		w.removes(0)(s.Sweep(t.Context()))
		w.ok(s.Flush(t.Context()))
	})
}

func TestListenersAreToldWhatWentAndWhy(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		var h heard
		s.OnRemoval(func(componentstore.Removal) { panic("a listener's bug") })
		s.OnRemoval(h.listen)
		ids := append(w.createMany(s, 3, regular), w.create(s, componentstore.Policy{Deadline: epoch.Add(day)}))
		w.removes(1)(w.open().Revoke(t.Context(), ids[0]))
		s.Bind(componentstore.Message{ID: 1}, ids[1])
		w.removes(1)(s.RevokeMessages(t.Context(), 1))
		w.ok(s.Flush(t.Context()))
		w.skip(idleLimit + time.Second)
		w.removes(1)(s.Sweep(t.Context()))
		w.ok(s.Expire(t.Context(), ids[3]))
		w.ok(s.Flush(t.Context()))

		var want []componentstore.Removal
		for i, reason := range []componentstore.Reason{
			componentstore.Revoked, componentstore.MessageDeleted, componentstore.Evicted, componentstore.Expired,
		} {
			want = append(want, componentstore.Removal{UUID: ids[i], ComponentId: note, Reason: reason})
		}
		if !slices.Equal(h.removals, want) {
			t.Errorf("got %v, want %v", h.removals, want)
		}
	})
}

func TestListenersFireOncePerIDAcrossReplicas(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var h heard
		replicas := []*componentstore.Store{w.open(), w.open(), w.open()}
		ids := w.createMany(replicas[0], 450, regular)
		w.skip(21 * day)
		var sweeps sync.WaitGroup
		for _, s := range replicas {
			s.OnRemoval(h.listen)
			sweeps.Go(func() {
				_, err := s.Sweep(t.Context())
				if err := errors.Join(err, s.Flush(t.Context())); err != nil {
					t.Error(err)
				}
			})
		}
		sweeps.Wait()
		h.wantOnce(t, ids)
	})
}

func TestAStuckListenerHoldsUpNothingAndMissesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		var slow heard
		release, quick := make(chan struct{}), make(chan struct{}, 450)
		s.OnRemoval(func(r componentstore.Removal) { <-release; slow.listen(r) })
		s.OnRemoval(func(componentstore.Removal) { quick <- struct{}{} })
		ids := w.createMany(s, cap(quick), regular)
		w.skip(21 * day)
		w.removes(len(ids))(s.Sweep(t.Context()))
		for range ids {
			<-quick
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		w.fails(s.Flush(ctx), context.DeadlineExceeded)
		close(release)
		w.ok(s.Flush(t.Context()))
		slow.wantOnce(t, ids)
	})
}

func TestRemovalsWaitForTheNextProcess(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var h heard
		first := w.open()
		ids := w.createMany(first, 150, regular)
		// Slow enough that Close runs out of patience in the middle of a batch.
		pace := time.NewTicker(20 * time.Millisecond)
		defer pace.Stop()
		first.OnRemoval(func(r componentstore.Removal) { <-pace.C; h.listen(r) })
		w.removes(len(ids))(first.Revoke(t.Context(), ids...))
		w.ok(first.Close(t.Context()))

		second := w.open()
		second.OnRemoval(h.listen)
		w.ok(second.Flush(t.Context()))
		h.wantOnce(t, ids)
	})
}

func TestAListenerKeepsItsPlaceWhenOthersComeAndGo(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var audit heard
		var ids []string
		for _, names := range [][]string{{"audit"}, {"new", "audit"}, {"newer", "new", "audit"}, {"audit"}, {"renamed audit"}} {
			s := w.open()
			for _, name := range names {
				if strings.HasSuffix(name, "audit") {
					s.OnRemovalAs(name, audit.listen)
				} else {
					s.OnRemovalAs(name, func(componentstore.Removal) {})
				}
			}
			ids = append(ids, w.create(s, regular))
			w.removes(1)(s.Revoke(t.Context(), ids[len(ids)-1]))
			w.ok(s.Flush(t.Context()))
			w.ok(s.Close(t.Context()))
			audit.wantOnce(t, ids)
		}
	})
}

func TestAListenerWhoseNameShiftsHearsNothingAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var audit, added heard
		var ids []string
		for _, listeners := range [][]*heard{{&audit}, {&added, &audit}} {
			s := w.open()
			for _, h := range listeners {
				s.OnRemoval(h.listen) // both have the same function
			}
			ids = append(ids, w.create(s, regular))
			w.removes(1)(s.Revoke(t.Context(), ids[len(ids)-1]))
			w.ok(s.Flush(t.Context()))
			w.ok(s.Close(t.Context()))
			audit.wantOnce(t, ids)
		}
	})
}

func TestPlacesKeptByPositionAreMigrated(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		w := &world{TB: t, url: url, db: dbtest.Open(t, url)}
		released := fstest.MapFS{}
		w.ok(fs.WalkDir(migrations.Core.FS, ".", func(name string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() && file.Name() < "0005" {
				released[name] = new(fstest.MapFile)
				released[name].Data, err = fs.ReadFile(migrations.Core.FS, name)
			}
			return err
		}))
		w.ok(migrations.Apply(t.Context(), w.db, migrations.Set{Name: migrations.Core.Name, FS: released}))
		w.exec("INSERT INTO component_removals VALUES (1, 'a', 'k:', 'revoked', ?0), (2, 'b', 'k:', 'revoked', ?0)", epoch)
		w.exec("INSERT INTO component_listeners (listener, seq) VALUES (0, 2), (1, 1)")

		var first, second heard
		s := w.open()
		s.OnRemoval(first.listen)
		s.OnRemovalAs("second", second.listen)
		w.ok(s.Flush(t.Context()))
		first.wantOnce(t, nil)
		second.wantOnce(t, []string{"b"})
		w.wantRows("component_listeners", 2)
	})
}
