package framework

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Work declares background work that is divided by a key, such as a guild or a channel. Keep what there is to do in
// the database and have Due find it there: then it outlives a crash, and a wake-up only saves time.
type Work[K comparable] struct {
	// Name stands in the log, and names the leadership. Begin it with the plugin's.
	Name string
	// Due lists the keys that have work at now, and tells when more falls due, or the zero time if it knows of none.
	// It is asked at the start, at that time, after runs, and at least once in Every. A skip in time stops at next.
	// List all keys: with a limit, those that keep failing would hide the rest.
	Due func(ctx context.Context, now time.Time) (keys []K, next time.Time, err error)
	// Run does all that a key has due, which may turn out to be nothing. To leave some for another turn, it wakes the key.
	// If it fails or panics, the key rests and is run again until it succeeds, and only the first failure is logged:
	// as a warning if it is an outage or a [Refusal], and otherwise as a fault.
	Run func(ctx context.Context, key K) error

	// Every bounds the time for which work that nobody announced goes unnoticed: a minute, if zero.
	// Without Due, it has the zero key run at the start and then at this interval.
	Every time.Duration
	// AtOnce bounds the keys that run at one moment: 8, if zero. The others take turns.
	AtOnce int
	// FirstRest is the longest that a key rests after one failure: 5 seconds, if zero.
	// It doubles with each further one up to LongestRest: an hour, if zero.
	FirstRest, LongestRest time.Duration
	// LeaderOnly has one replica do the work for all. A wake-up on another replica makes the leader ask Due.
	LeaderOnly bool
}

// Worker does [Work], one run at a time for each key, by the [Clock]. It sleeps while nothing is due.
// bottest and the playground wait for it, and the context of a run ends when the bot stops or loses the lead.
type Worker[K comparable] struct {
	work       Work[K]
	background *Background
	// nudged rouses the loop that asks Due, and unsignalled the one that tells the leader.
	nudged, unsignalled chan struct{}
	runs                workers.Activity
	// looking lets one caller at a time ask Due, and guards the next three.
	looking sync.Mutex
	// relook spaces the runs of keys that stay due although they succeed, and lingered says that the last full look left one.
	relook   wait.Backoff
	lingered bool
	tick     time.Time

	mu sync.Mutex
	// term is nil or over unless this replica is doing the work.
	term    context.Context
	keys    map[K]*keyState
	queue   []K
	running int
	// ran holds the keys that have succeeded since the last full look, and finished counts all runs.
	ran      map[K]bool
	finished uint64
	// alarm is when to take a full look, and next is what Due last foretold.
	alarm, next time.Time
	lastFailure string
}

// NewWorker declares a worker, which begins once the bot has started. Call it in a constructor; mistakes stop the start.
func NewWorker[K comparable](background *Background, work Work[K]) *Worker[K] {
	if work.Due != nil {
		work.Every = cmp.Or(work.Every, time.Minute)
	}
	work.AtOnce, work.FirstRest = cmp.Or(work.AtOnce, 8), cmp.Or(work.FirstRest, 5*time.Second)
	work.LongestRest = cmp.Or(work.LongestRest, max(work.FirstRest, time.Hour))
	w := &Worker[K]{
		work: work, background: background, nudged: make(chan struct{}, 1), unsignalled: make(chan struct{}, 1),
		relook: wait.Backoff{First: 2 * lookGap, Longest: work.Every}, keys: map[K]*keyState{}, ran: map[K]bool{},
	}
	background.OnStart(func(context.Context) error {
		switch {
		case work.Name == "" || work.Run == nil:
			return fmt.Errorf("worker %q: it needs a Name and a Run", work.Name)
		case work.AtOnce < 0 || work.Every < 0 || work.FirstRest < 0 || work.LongestRest < work.FirstRest:
			return fmt.Errorf("worker %q: Every, AtOnce and FirstRest cannot be negative, nor LongestRest under FirstRest", work.Name)
		case !background.enlist(work.Name, w.foretold):
			return fmt.Errorf("worker %q: the bot has two workers of that name", work.Name)
		}
		w.begin()
		return nil
	})
	return w
}

// Wake makes sure that a run of each key begins after this call, even if the key is resting. It never blocks, and
// wake-ups that come close together share a run. With no keys, it has Due asked again.
func (w *Worker[K]) Wake(keys ...K) {
	if len(keys) == 0 {
		w.WakeAt(w.now())
		return
	}
	w.background.stir()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.elsewhere() {
		wait.Wake(w.unsignalled)
		return
	}
	for _, key := range keys {
		w.enqueue(key)
	}
	w.dispatch()
}

// WakeAt has Due asked at that time or sooner. Call it after storing work for later. It never blocks, and
// costs no query unless the time is near.
func (w *Worker[K]) WakeAt(when time.Time) {
	left := when.Sub(w.now())
	if left <= 0 {
		w.background.stir()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.elsewhere() {
		w.setAlarm(when)
	} else if left <= w.work.Every {
		wait.Wake(w.unsignalled)
	}
}

func (w *Worker[K]) now() time.Time { return w.background.services.Now() }

func (w *Worker[K]) foretold() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.next
}
