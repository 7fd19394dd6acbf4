package componentstore_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

func TestOfAHundredClaimsOnAGroupExactlyOneWins(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		stores := []*componentstore.Store{w.open(), w.open(), w.open()}
		dialog := componentstore.Policy{SingleUse: true, Group: "dialog"}
		ids := w.createMany(stores[0], 2, dialog)
		var won atomic.Int32
		var clicks sync.WaitGroup
		for i := range 100 {
			clicks.Go(func() {
				if err := stores[i%3].Claim(t.Context(), ids[i%2]); err == nil {
					won.Add(1)
				} else if !errors.Is(err, componentstore.ErrUsed) {
					t.Error(err)
				}
			})
		}
		clicks.Wait()
		if won.Load() != 1 {
			t.Fatalf("%d claims won", won.Load())
		}
		restarted := w.open()
		for _, id := range append(ids, w.create(restarted, dialog)) {
			w.fails(restarted.Claim(t.Context(), id), componentstore.ErrUsed)
		}
	})
}

func TestClaimsWithoutAGroupAreIndependent(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		reusable := w.create(s, regular)
		for _, id := range w.createMany(s, 2, componentstore.Policy{SingleUse: true}) {
			w.ok(s.Claim(t.Context(), id))
			w.fails(s.Claim(t.Context(), id), componentstore.ErrUsed)
			w.ok(s.Claim(t.Context(), reusable))
		}
	})
}

func TestADeadlineEndsAnIDAndListsItsMessages(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		within := func(d time.Duration) string { return w.create(s, componentstore.Policy{Deadline: epoch.Add(d)}) }
		second, first, open, untimed := within(2*time.Minute), within(time.Minute), within(time.Hour), w.create(s, regular)
		s.Bind(componentstore.Message{ChannelID: 2, ID: 3, Token: "old"}, first, untimed)
		w.ok(s.Flush(t.Context()))
		s.Bind(componentstore.Message{GuildID: 1, ID: 3, Token: "new"}, first, untimed)
		s.Bind(componentstore.Message{ID: 4}, first)

		w.skip(time.Minute - time.Millisecond)
		w.lookup(s, first)
		w.skip(time.Millisecond)
		_, err := s.Lookup(t.Context(), first)
		w.fails(err, componentstore.ErrExpired)
		w.fails(s.Claim(t.Context(), first), componentstore.ErrExpired)

		w.skip(time.Minute)
		want := []componentstore.Overdue{
			{UUID: first, Deadline: epoch.Add(time.Minute), Messages: []componentstore.Message{
				{GuildID: 1, ChannelID: 2, ID: 3, Token: "new"}, {ID: 4},
			}},
			{UUID: second, Deadline: epoch.Add(2 * time.Minute)},
		}
		for _, limit := range []int{1, 10} {
			got, err := s.Overdue(t.Context(), limit)
			w.ok(err)
			if !reflect.DeepEqual(got, want[:min(limit, 2)]) {
				t.Errorf("limit %d: got %v, want %v", limit, got, want)
			}
		}
		w.wantRows("component_messages WHERE token IS NOT NULL", 1)

		w.ok(s.Expire(t.Context(), first, second, open, untimed))
		w.gone(s, first)
		w.wantRows("component_ids", 2)
		w.wantRows("component_messages", 1)
	})
}

func TestAMessageIsDueByItsEarliestDeadline(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		within := func(d time.Duration) string { return w.create(s, componentstore.Policy{Deadline: epoch.Add(d)}) }
		s.Bind(componentstore.Message{ID: 1}, within(time.Hour), within(time.Minute), w.create(s, regular))
		s.Bind(componentstore.Message{ID: 2}, w.create(s, regular))
		w.ok(s.Flush(t.Context()))
		wantDue := func(message uint64, limit time.Duration, want bool) {
			t.Helper()
			if got, err := s.DueWithin(t.Context(), message, limit); err != nil || got != want {
				t.Errorf("message %d is due within %s: %v, %v; want %v", message, limit, got, err, want)
			}
		}
		wantDue(1, time.Minute-time.Millisecond, false)
		wantDue(1, time.Minute, true)
		wantDue(2, day, false)
		wantDue(3, day, false)
		w.skip(2 * time.Minute)
		wantDue(1, 0, true)
	})
}

func TestTheSweepWaitsOutADeadline(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		w.create(s, componentstore.Policy{Deadline: epoch.Add(30 * day)})
		w.skip(30*day + idleLimit)
		w.removes(0)(s.Sweep(t.Context()))
		w.skip(time.Second)
		w.removes(1)(s.Sweep(t.Context()))
	})
}

func TestAMessageNeverPrintsItsToken(t *testing.T) {
	message := componentstore.Message{ID: 42, Token: "secret"}
	overdue := componentstore.Overdue{Messages: []componentstore.Message{message}}
	var out bytes.Buffer
	fmt.Fprintf(&out, "%v %+[1]v %#[1]v %+v %#[2]v", message, overdue)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "message", message, "overdue", overdue)
	if strings.Contains(out.String(), "secret") || !strings.Contains(out.String(), "42") {
		t.Error(out.String())
	}
}
