package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Reason says why an ID was removed.
type Reason string

const (
	// Evicted IDs went unused for the idle limit.
	Evicted Reason = "evicted"
	// Revoked IDs were named to [Store.Revoke] or [Store.RevokeGroup].
	Revoked Reason = "revoked"
	// Expired IDs passed their deadline and were named to [Store.Expire].
	Expired Reason = "expired"
	// MessageDeleted IDs went with the last message that showed them, or with its channel or guild.
	MessageDeleted Reason = "message deleted"
)

// Removal describes an ID that is no longer stored.
type Removal struct {
	UUID string
	ComponentId
	Reason Reason
}

const (
	listenerBatch = 100
	// listenerPoll is how soon a listener learns of a removal by a process that does not have it, such as a tool.
	listenerPoll = time.Minute
	// listenerGrace is how long Close waits for listeners to catch up, and then for them to stop.
	listenerGrace = time.Second
)

// OnRemovalAs calls listener for each removed ID, in order, on a goroutine of its own. Removals wait
// in the database, so a slow listener holds up nothing and misses nothing. A panic is logged.
//
// The name keeps the listener's place across restarts and releases; begin it with your plugin's. Processes that share
// a database share the work: each removal reaches a name in one process only. If that process crashes, up to 100
// removals that it had taken on are not reported. A name that is new goes on from where the listener that was last
// registered in its position, or else the nearest before it, had come. So renaming or adding one repeats nothing.
func (s *Store) OnRemovalAs(name string, listener func(Removal)) {
	ls := s.listeners
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.ctx.Err() != nil {
		return
	}
	l := &follower{
		listeners: ls, name: strings.ToValidUTF8(name, "?"), ordinal: len(ls.all), call: listener,
		nudged: make(chan struct{}, 1), asked: make(chan chan error), stopped: make(chan struct{}),
	}
	for slices.ContainsFunc(ls.all, func(other *follower) bool { return other.name == l.name }) {
		l.name += "+" // twins are told apart by their order
	}
	ls.all = append(ls.all, l)
	_ = ls.writer.later(l.register()) // so that listeners register in order; the follower makes up for a failure
	go l.loop()
}

// OnRemoval is [Store.OnRemovalAs] under the name of the listener's function.
func (s *Store) OnRemoval(listener func(Removal)) {
	s.OnRemovalAs(runtime.FuncForPC(reflect.ValueOf(listener).Pointer()).Name(), listener)
}

type listeners struct {
	reader *sql.DB
	writer *writer
	log    *slog.Logger

	ctx    context.Context // ends when the store closes
	cancel context.CancelFunc

	places []place

	mu  sync.Mutex
	all []*follower
}

// A place is how far the listeners in one position had come when the store opened.
type place struct {
	ordinal int
	seq     int64
}

func readPlaces(ctx context.Context, db querier) (places []place, err error) {
	var p place
	err = eachRow(ctx, db, "SELECT ordinal, max(seq) FROM component_listeners GROUP BY ordinal ORDER BY ordinal",
		[]any{&p.ordinal, &p.seq}, func() { places = append(places, p) })
	return places, err
}

func newListeners(reader *sql.DB, w *writer, log *slog.Logger, places []place) *listeners {
	ctx, cancel := context.WithCancel(context.Background())
	return &listeners{reader: reader, writer: w, log: log, ctx: ctx, cancel: cancel, places: places}
}

func (ls *listeners) followers() []*follower {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return ls.all
}

func (ls *listeners) wake() {
	for _, l := range ls.followers() {
		wait.Wake(l.nudged)
	}
}

func (ls *listeners) catchUp(ctx context.Context) error {
	ls.wake()
	for _, l := range ls.followers() {
		done := make(chan error, 1)
		select {
		case l.asked <- done:
		case <-l.stopped:
			return ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case err := <-done:
			if err != nil {
				return failed("report removed component IDs", err)
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (ls *listeners) close(ctx context.Context) {
	catchingUp, cancel := context.WithTimeout(ctx, listenerGrace)
	defer cancel()
	_ = ls.catchUp(catchingUp) // what is left waits in the log
	ls.cancel()

	stopping, cancel := context.WithTimeout(ctx, listenerGrace)
	defer cancel()
	for _, l := range ls.followers() {
		select {
		case <-l.stopped:
		case <-stopping.Done():
			ls.log.Warn("A removal listener was still running when the component store closed")
			return
		}
	}
}

// A follower feeds one listener from the removal log. It takes on a batch by moving the listener's
// cursor past it, which only one process can do.
type follower struct {
	*listeners
	name       string
	ordinal    int
	registered atomic.Bool
	call       func(Removal)

	nudged  chan struct{}
	asked   chan chan error
	stopped chan struct{}

	// taking is a batch whose claim may or may not have been committed.
	taking *removalRange
}

type removalRange struct {
	after    int64 // the cursor before the batch
	seqs     []int64
	removals []Removal
	token    string
}

// register gives the listener a place in the log, if it has none, and notes its position for a successor.
// Names such as #0 are of places that were kept by position alone.
func (l *follower) register() *write {
	var start int64
	for _, p := range l.places {
		if p.ordinal <= l.ordinal {
			start = p.seq
		}
	}
	job := statement(fmt.Sprintf(`INSERT INTO component_listeners (name, ordinal, seq) VALUES (%[1]s, %[2]d, %[3]d)
			ON CONFLICT (name) DO UPDATE SET ordinal = %[2]d;
		DELETE FROM component_listeners WHERE name = '#%[2]d' AND name <> %[1]s`, quote(l.name), l.ordinal, start))
	job.finished = func(err error) { l.registered.Store(err == nil) }
	return job
}

func (l *follower) loop() {
	defer close(l.stopped)
	var answer chan error
	var outage wait.Outage
	retry := wait.Backoff{First: 250 * time.Millisecond, Longest: 5 * time.Second}
	for {
		err, pause := l.deliverAll(), listenerPoll
		if err != nil {
			pause = retry.Next()
		} else {
			retry.Reset()
		}
		outage.Note(l.ctx, l.log, "Removed component IDs cannot be read; retrying", err)
		if answer != nil {
			answer <- err
			answer = nil
		}
		select {
		case answer = <-l.asked:
		case <-l.nudged:
		case <-time.After(pause):
		case <-l.ctx.Done():
			return
		}
	}
}

func (l *follower) deliverAll() error {
	if !l.registered.Load() {
		if err := l.writer.do(l.ctx, l.register()); err != nil {
			return err
		}
	}
	for l.ctx.Err() == nil {
		if l.taking == nil {
			batch, err := l.next()
			if err != nil || len(batch.removals) == 0 {
				return err
			}
			l.taking = batch
		}
		batch := l.taking
		end := batch.seqs[len(batch.seqs)-1]
		taken, err := l.moveCursor(batch.after, end, batch.token)
		if err != nil {
			return err
		}
		l.taking = nil
		if taken {
			l.deliver(batch, end)
		}
	}
	return ErrClosed
}

func (l *follower) next() (*removalRange, error) {
	batch := &removalRange{token: newUUID()}
	var (
		seq     int64
		id      string
		removal Removal
	)
	cursor := fmt.Sprintf("coalesce((SELECT seq FROM component_listeners WHERE name = %s), 0)", quote(l.name))
	query := fmt.Sprintf(`SELECT %[1]s, seq, uuid, component_id, reason FROM component_removals
		WHERE seq > %[1]s ORDER BY seq LIMIT %[2]d`, cursor, listenerBatch)
	err := eachRow(l.ctx, l.reader, query, []any{&batch.after, &seq, &removal.UUID, &id, &removal.Reason}, func() {
		removal.ComponentId = decodeID(id)
		batch.seqs, batch.removals = append(batch.seqs, seq), append(batch.removals, removal)
	})
	return batch, err
}

// moveCursor reports false if another process has moved the cursor since it was at from.
func (l *follower) moveCursor(from, to int64, token string) (bool, error) {
	var moved int64
	// Closing must not leave the outcome unknown.
	err := l.writer.do(context.WithoutCancel(l.ctx), &write{run: func(ctx context.Context, tx querier) (err error) {
		moved, err = exec(ctx, tx, fmt.Sprintf(`INSERT INTO component_listeners AS known (name, ordinal, seq, claim)
			VALUES (%[1]s, %[5]d, %[3]d, %[4]s) ON CONFLICT (name) DO UPDATE SET seq = %[3]d, claim = %[4]s
			WHERE known.seq = %[2]d OR known.claim = %[4]s`, quote(l.name), from, to, quote(token), l.ordinal))
		return err
	}})
	return err == nil && moved > 0, err
}

func (l *follower) deliver(batch *removalRange, end int64) {
	mayGiveBack := true
	for i, removal := range batch.removals {
		// On closing, leave the rest to the next process, unless one has already gone further.
		if mayGiveBack && l.ctx.Err() != nil {
			if givenBack, err := l.moveCursor(end, batch.seqs[i]-1, newUUID()); givenBack || err != nil {
				return
			}
			mayGiveBack = false
		}
		if err := wait.Contain(func() error { l.call(removal); return nil }); err != nil {
			l.log.Error("A removal listener panicked", "listener", l.name, "uuid", removal.UUID, "error", err)
		}
	}
}
