package componentstore

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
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
	// listenerPoll is how soon a listener learns of a removal by another process.
	listenerPoll = time.Second
	// listenerGrace is how long Close waits for listeners to catch up, and then for them to stop.
	listenerGrace = time.Second
)

// OnRemoval calls listener for each removed ID, in order, on a goroutine of its own. Removals wait
// in the database, so a slow listener holds up nothing and misses nothing. A panic is logged.
//
// Processes that share a database share the work: the first listener that each registers is taken
// to be the same one, as is the second, and so on, and each removal reaches it in one process only.
// If that process crashes, up to 100 removals that it had taken on are not reported.
func (s *Store) OnRemoval(listener func(Removal)) {
	ls := s.listeners
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.ctx.Err() != nil {
		return
	}
	l := &follower{
		listeners: ls, position: len(ls.all), call: listener,
		nudged: make(chan struct{}, 1), asked: make(chan chan error), stopped: make(chan struct{}),
	}
	ls.all = append(ls.all, l)
	go l.loop()
}

type listeners struct {
	reader *sql.DB
	writer *writer
	log    *slog.Logger

	ctx    context.Context // ends when the store closes
	cancel context.CancelFunc

	mu  sync.Mutex
	all []*follower
}

func newListeners(reader *sql.DB, w *writer, log *slog.Logger) *listeners {
	ctx, cancel := context.WithCancel(context.Background())
	return &listeners{reader: reader, writer: w, log: log, ctx: ctx, cancel: cancel}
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
	position int
	call     func(Removal)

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

func (l *follower) loop() {
	defer close(l.stopped)
	ticker := time.NewTicker(listenerPoll)
	defer ticker.Stop()
	answer, failing := make(chan error, 1), false
	for {
		err := l.deliverAll()
		if err != nil && !failing && l.ctx.Err() == nil {
			l.log.Warn("Removed component IDs cannot be read; retrying", "error", err)
		}
		failing = err != nil
		if answer != nil {
			answer <- err
			answer = nil
		}
		select {
		case answer = <-l.asked:
		case <-l.nudged:
		case <-ticker.C:
		case <-l.ctx.Done():
			return
		}
	}
}

func (l *follower) deliverAll() error {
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
	cursor := fmt.Sprintf("coalesce((SELECT seq FROM component_listeners WHERE listener = %d), 0)", l.position)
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
		moved, err = exec(ctx, tx, fmt.Sprintf(`INSERT INTO component_listeners AS known (listener, seq, claim)
			VALUES (%[1]d, %[3]d, %[4]s) ON CONFLICT (listener) DO UPDATE SET seq = %[3]d, claim = %[4]s
			WHERE known.seq = %[2]d OR known.claim = %[4]s`, l.position, from, to, quote(token)))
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
		l.callSafely(removal)
	}
}

func (l *follower) callSafely(removal Removal) {
	defer func() {
		if cause := recover(); cause != nil {
			l.log.Error("A removal listener panicked", "uuid", removal.UUID, "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	l.call(removal)
}
