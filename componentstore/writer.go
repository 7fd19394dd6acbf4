package componentstore

import (
	"context"
	"database/sql"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// linger is how long a write that nobody waits for stays queued, for others to join its commit.
	linger = 50 * time.Millisecond

	// Writes are weighed in bytes, with a flat charge for the bookkeeping of each row.
	rowWeight      = 512
	maxBatchWeight = 1 << 20
	maxQueueWeight = 32 << 20
)

// A write is one caller's share of a commit. Its work must be safe to repeat, because a commit whose
// outcome is unknown is tried again.
type write struct {
	insert *entry
	heats  []heat
	run    func(context.Context, querier) error

	weight int
	// background writes stay queued while the database is away; the others fail.
	background bool
	// finished, if set, is called once the write is committed or rejected, without the writer's lock.
	finished func(error)

	tried bool // the writer has sent it before

	// Guarded by the writer's lock.
	waiters   []chan<- error
	abandoned bool
}

// statement is a write of SQL that returns nothing.
func statement(query string) *write {
	return &write{run: func(ctx context.Context, tx querier) error {
		_, err := tx.ExecContext(ctx, query)
		return err
	}}
}

// tell answers those who wait. Each waiter's channel has room for all its answers.
func (w *write) tell(err error) {
	for _, waiter := range w.waiters {
		waiter <- err
	}
	w.waiters = nil
}

// The writer commits writes in the order of arrival, as many together as came during the last commit.
// It is no batcher.Queue, because a write may have no caller who waits, or gain one later, and outlasts a failed commit.
type writer struct {
	db      *sql.DB
	dialect dialect
	cache   *cache
	log     *slog.Logger

	wake    chan struct{}
	timer   *time.Timer
	cancel  context.CancelFunc
	stopped chan struct{}

	mu       sync.Mutex
	queue    []*write // a write stays here while it is being committed
	weight   int
	inserts  map[string]*write // the queued IDs
	failures failures
	timerSet bool
	closed   bool
}

func newWriter(db *sql.DB, dialect dialect, cache *cache, log *slog.Logger) *writer {
	ctx, cancel := context.WithCancel(context.Background())
	w := &writer{
		db: db, dialect: dialect, cache: cache, log: log,
		wake: make(chan struct{}, 1), timer: time.NewTimer(linger), cancel: cancel, stopped: make(chan struct{}),
		inserts: map[string]*write{},
	}
	go w.loop(ctx)
	return w
}

// later queues a background write.
func (w *writer) later(job *write) error {
	job.background = true
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.enqueue(job); err != nil {
		return err
	}
	if w.weight >= maxBatchWeight && w.weight-job.weight < maxBatchWeight {
		wait.Wake(w.wake)
	} else if !w.timerSet {
		w.setTimer(linger)
	}
	return nil
}

// do commits job and waits. After an error, the job may still be running.
func (w *writer) do(ctx context.Context, job *write) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	job.waiters = append(job.waiters, done)
	w.mu.Lock()
	err := w.enqueue(job)
	w.mu.Unlock()
	if err != nil {
		return err
	}
	if err = w.await(ctx, done, 1); err != nil {
		w.mu.Lock()
		job.abandoned = true
		w.mu.Unlock()
	}
	return err
}

// commit waits for those of ids that are queued, and reports those that failed earlier.
func (w *writer) commit(ctx context.Context, ids []string) error {
	var done chan error
	waiting := 0
	w.mu.Lock()
	for _, id := range ids {
		if job, queued := w.inserts[id]; queued {
			if done == nil {
				done = make(chan error, len(ids))
			}
			job.waiters = append(job.waiters, done)
			waiting++
		} else if err, failed := w.failures.recent.get(id); failed {
			w.mu.Unlock()
			return err
		}
	}
	w.mu.Unlock()
	return w.await(ctx, done, waiting)
}

// drain waits for everything that is queued now.
func (w *writer) drain(ctx context.Context) error {
	w.mu.Lock()
	idle := len(w.queue) == 0
	w.mu.Unlock()
	if idle {
		return nil
	}
	return w.do(ctx, &write{})
}

func (w *writer) await(ctx context.Context, done <-chan error, answers int) error {
	if answers > 0 {
		wait.Wake(w.wake)
	}
	for range answers {
		select {
		case err := <-done:
			if err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (w *writer) enqueue(job *write) error {
	if job.run != nil {
		job.weight += 16 * rowWeight // a statement of its own
	}
	job.weight += len(job.heats) * rowWeight
	if w.closed {
		return ErrClosed
	}
	if job.weight > 0 && w.weight+job.weight > maxQueueWeight {
		return ErrBusy
	}
	w.queue = append(w.queue, job)
	w.weight += job.weight
	if job.insert != nil {
		w.inserts[job.insert.record.UUID] = job
	}
	return nil
}

func (w *writer) setTimer(after time.Duration) {
	w.timerSet = true
	w.timer.Reset(after)
}

func (w *writer) queued() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.queue)
}

// stop fails what is still queued. The stopped channel closes once the database is no longer in use.
func (w *writer) stop() {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.cancel()
}

func (w *writer) loop(ctx context.Context) {
	defer close(w.stopped)
	defer w.timer.Stop()
	var outage wait.Outage
	retry := wait.Backoff{First: 100 * time.Millisecond, Longest: time.Second} // a caller who waits cuts it short
	for {
		select {
		case <-w.wake:
		case <-w.timer.C:
			w.mu.Lock()
			w.timerSet = false
			w.mu.Unlock()
		case <-ctx.Done():
			w.finish(w.queued(), ErrClosed)
			return
		}
		runtime.Gosched() // writers that are ready to run join first
		batch := w.nextBatch()
		if len(batch) == 0 {
			continue
		}
		err := w.commitBatch(ctx, batch)
		outage.Note(ctx, w.log, "Component IDs cannot be written; retrying", err)
		if err != nil {
			if ctx.Err() == nil {
				w.postpone(err, retry.Next())
			}
		} else if retry.Reset(); w.urgent() {
			wait.Wake(w.wake)
		}
	}
}

// urgent reports whether the next commit should start now. If not, it makes sure that one will.
func (w *writer) urgent() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.weight >= maxBatchWeight || slices.ContainsFunc(w.queue, func(job *write) bool { return len(job.waiters) > 0 }) {
		return true
	}
	if len(w.queue) > 0 && !w.timerSet {
		w.setTimer(linger)
	}
	return false
}

// nextBatch returns the front of the queue, with nil in place of each write whose caller has left.
func (w *writer) nextBatch() []*write {
	w.mu.Lock()
	defer w.mu.Unlock()
	batch := make([]*write, 0, min(len(w.queue), maxBatchWeight/rowWeight))
	weight := 0
	for _, job := range w.queue {
		if weight >= maxBatchWeight {
			break
		}
		weight += job.weight
		if job.abandoned {
			job = nil
		}
		batch = append(batch, job)
	}
	return batch
}

// finish takes the first n writes off the queue with the given outcome.
func (w *writer) finish(n int, err error) {
	w.mu.Lock()
	jobs := w.queue[:n:n] // only this goroutine changes the front of the queue
	w.mu.Unlock()
	for _, job := range jobs {
		if job.finished != nil {
			job.finished(err)
		}
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	for _, job := range jobs {
		w.release(job, err)
	}
	w.queue = slices.Delete(w.queue, 0, n)
}

func (w *writer) release(job *write, err error) {
	w.weight -= job.weight
	if e := job.insert; e != nil {
		delete(w.inserts, e.record.UUID)
		if err == nil && !job.abandoned {
			e.stored.Store(e.record.LastUsed.UnixMilli())
		} else {
			w.cache.drop(e.record.UUID)
		}
		if err != nil && job.background {
			w.failures.add(e.record.UUID, err)
		}
	}
	job.tell(err)
}

// postpone tells everyone who waits that the database is away, and keeps the background writes.
func (w *writer) postpone(err error, pause time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.queue = slices.DeleteFunc(w.queue, func(job *write) bool {
		if job.background {
			job.tell(err)
		} else {
			w.release(job, err)
		}
		return !job.background
	})
	w.setTimer(pause)
}
