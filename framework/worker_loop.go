package framework

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// lookGap keeps a busy worker from asking Due, or signalling its leader, without pause.
	lookGap = 50 * time.Millisecond
	// clockCheck is how soon a sleeping worker notices that the clock has jumped. It costs no query.
	clockCheck = time.Second
	// never stands for no alarm.
	never = 100 * 365 * 24 * time.Hour
)

func (w *Worker[K]) begin() {
	b, name := w.background, w.work.Name
	b.OnSettle(w.settle)
	if !w.work.LeaderOnly {
		w.setTerm(b.ctx)
		b.Serve(name, func(ctx context.Context) error { w.serve(ctx); return nil })
		return
	}
	cluster := b.cluster
	b.Serve(name, func(ctx context.Context) error {
		cluster.Lead(ctx, name, func(term context.Context) {
			w.setTerm(term)
			defer cluster.Watch(name, w.signalled)()
			defer cluster.Watch(name+" settle", w.settleForOthers)()
			w.serve(term)
		})
		return nil
	})
	b.Serve(name, func(ctx context.Context) error {
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-w.unsignalled:
				_ = cluster.Signal(ctx, name) // the cluster reports and repeats a signal that fails
				_ = wait.For(ctx, lookGap)
			}
		}
	})
}

func (w *Worker[K]) signalled(context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.setAlarm(time.Time{})
	return nil
}

func (w *Worker[K]) setTerm(term context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.term, w.alarm = term, time.Time{}
	w.dispatch()
}

// serve looks for work whenever there is cause to, until ctx ends and all runs have.
func (w *Worker[K]) serve(ctx context.Context) {
	var outage wait.Outage
	retry := wait.Backoff{First: 250 * time.Millisecond, Longest: 5 * time.Second}
	var lookedAt time.Time
	var seen uint64
	for ctx.Err() == nil {
		now := w.now()
		w.mu.Lock()
		left, finished := w.alarm.Sub(now), w.finished
		w.mu.Unlock()
		full := left <= 0 || now.Before(lookedAt)
		if !full && finished == seen {
			select {
			case <-ctx.Done():
			case <-w.nudged:
			case <-time.After(min(left, clockCheck)):
			}
			continue
		}
		lookedAt, seen = now, finished
		err := w.look(ctx, full)
		outage.Note(ctx, w.background.services.Log, "cannot look for due work; retrying", err, "worker", w.work.Name)
		if err != nil {
			_ = retry.Wait(ctx)
		} else {
			retry.Reset()
			_ = wait.For(ctx, lookGap)
		}
	}
	w.mu.Lock() // no run begins after this
	w.term = nil
	w.mu.Unlock()
	_, _ = w.runs.Wait(context.WithoutCancel(ctx))
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.keys) // the next leader learns them from Due
	w.queue = nil
}

// look starts the keys that are due or have rested, and sets the alarm. A look that only follows runs is not full:
// it leaves the keys that have just run for later, so that one which stays due cannot spin.
func (w *Worker[K]) look(ctx context.Context, full bool) error {
	w.looking.Lock()
	defer w.looking.Unlock()
	if full {
		w.mu.Lock()
		w.alarm = w.now().Add(never)
		clear(w.ran)
		w.mu.Unlock()
		if !w.lingered {
			w.relook.Reset()
		}
		w.lingered = false
	}
	now := w.now()
	due, next, err := w.ask(ctx, now)

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next = next; !w.working() {
		return err
	}
	lingering := !next.IsZero() && !next.After(now)
	for _, key := range due {
		state := w.keys[key]
		switch {
		case state != nil && (!state.restsUntil.IsZero() || !full):
		case !full && w.ran[key]:
			lingering = true
		default:
			w.enqueue(key)
		}
	}
	if full {
		w.rouse(now)
	}
	w.dispatch()

	switch {
	case err != nil:
		w.setAlarm(now)
	case lingering && !w.lingered:
		w.lingered = true
		w.setAlarm(now.Add(w.relook.Next()))
	}
	if next.After(now) {
		w.setAlarm(next)
	}
	if w.work.Every > 0 {
		w.setAlarm(w.tick)
	}
	return err
}

// ask returns what is due, and moves tick to when it should be called again at the latest.
func (w *Worker[K]) ask(ctx context.Context, now time.Time) (due []K, next time.Time, err error) {
	if w.work.Due != nil {
		w.tick = now.Add(w.work.Every)
		err = wait.Contain(func() (err error) {
			due, next, err = w.work.Due(ctx, now)
			return err
		})
	} else if left := w.tick.Sub(now); w.work.Every > 0 && (left <= 0 || left > w.work.Every) {
		w.tick, due = now.Add(w.work.Every), make([]K, 1)
	}
	return due, next, err
}

// rouse queues the keys whose rest is over, or was set by a clock that was ahead.
func (w *Worker[K]) rouse(now time.Time) {
	for key, state := range w.keys {
		switch {
		case state.running || state.wanted:
		case !state.restsUntil.After(now) || state.restsUntil.Sub(w.now()) > w.work.LongestRest:
			w.enqueue(key)
		default:
			w.setAlarm(state.restsUntil)
		}
	}
}

// settle returns once all that is due has run, on whichever replica leads.
func (w *Worker[K]) settle(ctx context.Context) error {
	for {
		w.mu.Lock()
		settle := w.settleHere
		if w.elsewhere() {
			settle = w.settleElsewhere
		}
		w.mu.Unlock()
		if settled, err := settle(ctx); settled || err != nil {
			return err
		}
	}
}

// settleHere reports false if the lead was lost meanwhile, since runs that this cut short are still due.
func (w *Worker[K]) settleHere(ctx context.Context) (settled bool, err error) {
	w.mu.Lock()
	term := w.term
	w.mu.Unlock()
	before, err := w.runs.Wait(ctx)
	for full := true; err == nil; full = false {
		if err := w.look(ctx, full); err != nil {
			return false, err
		}
		var after uint64
		if after, err = w.runs.Wait(ctx); after == before {
			break
		}
		before = after
	}
	return !w.work.LeaderOnly || term != nil && term.Err() == nil, err
}

// settleElsewhere asks the leader, which alone knows what is resting. There may be none yet, and so no answer.
func (w *Worker[K]) settleElsewhere(ctx context.Context) (settled bool, err error) {
	if w.work.Due != nil {
		w.looking.Lock()
		due, next, err := w.ask(ctx, w.now())
		w.mu.Lock()
		w.next = next
		w.mu.Unlock()
		w.looking.Unlock()
		if err != nil || len(due) == 0 {
			return true, err
		}
	}
	cluster, answered := w.background.cluster, make(chan struct{}, 1)
	defer cluster.Watch(w.work.Name+" settled", func(context.Context) error { wait.Wake(answered); return nil })()
	if err := cluster.Signal(ctx, w.work.Name+" settle"); err != nil {
		return false, err
	}
	select {
	case <-answered:
		return true, nil
	case <-time.After(lookGap):
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (w *Worker[K]) settleForOthers(ctx context.Context) error {
	if settled, err := w.settleHere(ctx); !settled || err != nil {
		return err
	}
	return w.background.cluster.Signal(ctx, w.work.Name+" settled")
}
