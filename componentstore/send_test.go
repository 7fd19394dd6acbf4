package componentstore_test

import (
	"slices"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func (w *world) start(s *componentstore.Store, ids ...string) componentstore.Send {
	w.Helper()
	send, err := s.StartSend(w.Context(), ids...)
	w.ok(err)
	return send
}

func (w *world) send(s *componentstore.Store, outcome componentstore.Outcome, message uint64, ids ...string) {
	w.Helper()
	s.FinishSend(w.start(s, ids...), outcome, componentstore.Message{ID: message})
}

// idleOut flushes the stores, and sweeps an idle limit later.
func (w *world) idleOut(evicts int, stores ...*componentstore.Store) {
	w.Helper()
	for _, s := range stores {
		w.ok(s.Flush(w.Context()))
	}
	w.skip(idleLimit + time.Second)
	w.removes(evicts)(stores[0].Sweep(w.Context()))
}

func TestAnEditUnbindsWhatItReplaces(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		ids, kept, shared := w.createMany(s, 30, permanent), w.create(s, permanent), w.create(s, permanent)
		w.send(s, componentstore.Posted, 1, kept, shared)
		w.send(s, componentstore.Posted, 2, shared)
		w.idleOut(0, s)
		for _, id := range ids {
			w.send(s, componentstore.Edited, 1, id, kept)
		}
		w.removes(0)(s.Sweep(t.Context()))
		w.wantRows("component_messages WHERE message_id = 1", 2)

		w.lookup(w.open(), ids[0]) // a click that was on its way
		late := w.open()
		late.Bind(componentstore.Message{ID: 1}, ids[0])
		w.send(s, componentstore.Posted, 3, ids[1])
		w.idleOut(28, s, late)
		w.send(s, componentstore.Edited, 1)
		w.idleOut(2, s)
		w.lookup(s, shared)
		w.lookup(s, ids[1])
	})
}

func TestAnEditThatIsWrittenLateUnbindsNothingNewer(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		a, b := w.open(), w.open()
		older, newer := w.create(a, permanent), w.create(b, permanent)
		slow := w.start(a, older)
		w.send(b, componentstore.Edited, 1, newer)
		w.ok(b.Flush(t.Context()))
		a.FinishSend(slow, componentstore.Edited, componentstore.Message{ID: 1})
		w.idleOut(0, a)
		w.send(a, componentstore.Edited, 1, newer)
		w.idleOut(1, a)
		w.lookup(b, newer)
	})
}

func TestEditsAreOrderedAlthoughReplicasClocksDiffer(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.Postgres(t))
	ahead, behind := w.open(), w.open()
	behind.Skew(-10 * time.Minute)
	older, newer := w.create(ahead, permanent), w.create(behind, permanent)
	ahead.Skew(9 * time.Minute)
	slow := w.start(ahead, older) // a minute ago, on a clock that is ten ahead
	ahead.Skew(10 * time.Minute)
	w.send(behind, componentstore.Edited, 1, newer)
	w.ok(behind.Flush(t.Context()))
	ahead.FinishSend(slow, componentstore.Edited, componentstore.Message{ID: 1})
	w.idleOut(0, ahead)

	// Two clocks agree only to within the round trips to the database, which load can make long.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		w.send(behind, componentstore.Edited, 1, newer)
		w.ok(behind.Flush(t.Context()))
		if n, _ := w.db.NewSelect().Table("component_messages").Count(t.Context()); n == 1 {
			break
		}
	}
	w.idleOut(1, ahead)
	w.lookup(behind, newer)
}

func TestASendAfterARefusalOutlivesACrash(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		id := w.create(s, permanent)
		s.FinishSend(componentstore.Send{UUIDs: []string{id}}, componentstore.Refused, componentstore.Message{})
		w.start(s, id) // and its end is never recorded
		w.idleOut(0, s)
	})
}

func TestARefusedSendShowsNothingAndAnUnknownOneMay(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		refused, unknown, retried := w.create(s, permanent), w.create(s, permanent), w.create(s, permanent)
		w.send(s, componentstore.Unknown, 0, unknown)
		w.send(s, componentstore.Refused, 0, refused, unknown, retried)
		w.send(s, componentstore.Posted, 1, retried)
		w.idleOut(1, s)
		w.gone(s, refused)

		s.Bind(componentstore.Message{ID: 2}, unknown) // a click tells where it went
		w.removes(2)(s.RevokeMessages(t.Context(), 1, 2))
		w.wantRows("component_sends", 0)
	})
}

func TestADeletionCannotOvertakeARepost(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		poster, listener := w.open(), w.open()
		id := w.create(poster, permanent)
		w.send(poster, componentstore.Posted, 1, id)
		repost := w.start(poster, id)
		w.removes(0)(listener.RevokeMessages(t.Context(), 1))
		poster.FinishSend(repost, componentstore.Posted, componentstore.Message{ID: 2})
		w.idleOut(0, poster)
		w.removes(1)(listener.RevokeMessages(t.Context(), 2))
	})
}

func TestASendHeatsStoredIDsAndNamesDeadOnes(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.open()
		old, timed := w.create(s, regular), w.create(s, componentstore.Policy{Deadline: epoch.Add(day)})
		w.skip(19 * day)
		if dead := w.start(s, old, timed, "not ours", unknownUUID).Dead; !slices.Equal(dead, []string{timed, unknownUUID}) {
			t.Errorf("dead: %v", dead)
		}
		w.skip(19 * day)
		w.removes(0)(s.Sweep(t.Context()))

		if dead := w.start(s, w.open().Queue(note, regular)).Dead; len(dead) > 0 {
			t.Error("an ID that another process has just queued counts as dead")
		}

		brief := w.create(s, componentstore.Policy{Deadline: w.now().Add(time.Second)})
		if w.skip(time.Second); len(w.start(s, brief).Dead) == 0 {
			t.Error("a new ID that is past its deadline counts as alive")
		}

		fresh := w.create(s, permanent)
		defer w.blockWrites()()
		w.start(s, fresh) // a first send waits for no write
	})
}
