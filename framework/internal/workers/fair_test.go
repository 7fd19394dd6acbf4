package workers_test

import (
	"context"
	"errors"
	"flag"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

// The property test is seeded; -rapid.seed overrides that.
func init() { _ = flag.Set("rapid.seed", "1") }

type state = int32

const (
	waiting state = iota
	running
	finished
	shed
)

// A task runs until it is told to finish.
type task struct {
	guild, user uint64
	state       atomic.Int32
	calls       atomic.Int32
	release     chan struct{}
}

func (t *task) Run(workers.Seat) {
	t.calls.Add(1)
	t.state.Store(running)
	<-t.release
	t.state.Store(finished)
}
func (t *task) Shed() { t.calls.Add(1); t.state.Store(shed) }

// A rig is a pool inside a synctest bubble. Its methods return once the pool has settled.
type rig struct {
	*workers.Fair
	tasks []*task
}

func newRig(size, queue int) *rig {
	return &rig{Fair: workers.NewFair(workers.FairConfig{Workers: size, Queue: queue})}
}

func (r *rig) submit(guild, user uint64) *task {
	t := &task{guild: guild, user: user, release: make(chan struct{})}
	r.tasks = append(r.tasks, t)
	r.Submit(guild, user, t)
	synctest.Wait()
	return t
}

func (r *rig) in(s state) []*task {
	return slices.DeleteFunc(slices.Clone(r.tasks), func(t *task) bool { return t.state.Load() != s })
}

func (r *rig) finish(t *task) {
	close(t.release)
	synctest.Wait()
}

// drain finishes every task, closes the pool and returns the users in the order served.
func (r *rig) drain() (users []uint64) {
	for busy := r.in(running); len(busy) > 0; busy = r.in(running) {
		users = append(users, busy[0].user)
		r.finish(busy[0])
	}
	_ = r.Close(context.Background())
	return users
}

func count(tasks []*task, match func(*task) bool) int {
	return len(slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return !match(t) }))
}

func (t *task) sameUser(o *task) bool { return t.user == o.user }
func (t *task) sameGuild(o *task) bool {
	return t.guild == o.guild && (t.guild != 0 || t.user == o.user)
}

func TestFairTakesTurnsByGuildAndThenByUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(1, 100)
		r.submit(9, 90)
		for _, user := range []uint64{11, 11, 11, 12, 12, 21, 21} {
			r.submit(user/10, user)
		}
		if got, want := r.drain(), []uint64{90, 11, 21, 12, 21, 11, 12, 11}; !slices.Equal(got, want) {
			t.Errorf("served %v, want %v", got, want)
		}
	})
}

func TestFairKeepsItsPromisesUnderAnyLoad(t *testing.T) {
	const size, guildLimit, userLimit, queue = 8, 6, 2, 7
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			r := newRig(size, queue)
			defer r.drain()
			submit := func(t *rapid.T) {
				queued := r.in(waiting)
				guild := rapid.SampledFrom([]uint64{1, 1, 1, 2, 3, 0}).Draw(t, "guild")
				queued = append(queued, r.submit(guild, rapid.Uint64Range(1, 6).Draw(t, "user")))
				for _, loser := range queued {
					if loser.state.Load() == shed {
						checkLoser(t, loser, queued, queue)
					}
				}
			}
			t.Repeat(map[string]func(*rapid.T){
				"submit": submit,
				"burst": func(t *rapid.T) {
					for range 3 {
						submit(t)
					}
				},
				"finish": func(t *rapid.T) {
					if busy := r.in(running); len(busy) > 0 {
						r.finish(busy[rapid.IntRange(0, len(busy)-1).Draw(t, "task")])
					}
				},
				"": func(t *rapid.T) {
					busy, queued := r.in(running), r.in(waiting)
					if len(busy) > size || len(queued) > queue || r.Depth() != len(queued) {
						t.Fatalf("%d running, %d waiting, depth %d", len(busy), len(queued), r.Depth())
					}
					for _, k := range busy {
						if count(busy, k.sameGuild) > guildLimit || count(busy, k.sameUser) > userLimit {
							t.Fatalf("guild %d or user %d is over the limit", k.guild, k.user)
						}
					}
					for _, k := range queued {
						if len(busy) < size && count(busy, k.sameGuild) < guildLimit && count(busy, k.sameUser) < userLimit {
							t.Fatalf("user %d in guild %d waits for no reason", k.user, k.guild)
						}
					}
				},
			})
			r.drain()
			if n := count(r.tasks, func(k *task) bool { return k.calls.Load() != 1 }); n > 0 {
				t.Fatalf("%d tasks were not run or shed exactly once", n)
			}
		})
	})
}

func checkLoser(t *rapid.T, loser *task, queued []*task, queue int) {
	if len(queued) <= queue {
		t.Fatalf("shed a task with only %d waiting", len(queued))
	}
	guild := slices.DeleteFunc(slices.Clone(queued), func(k *task) bool { return !loser.sameGuild(k) })
	for _, k := range queued {
		if count(queued, k.sameGuild) > len(guild) || count(guild, k.sameUser) > count(guild, loser.sameUser) {
			t.Fatalf("shed from user %d in guild %d, who is not the biggest hog", loser.user, loser.guild)
		}
	}
}

func TestFairShedsTheNewcomerWhenNobodyIsAHog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(1, 3)
		defer r.drain()
		for guild := range uint64(5) {
			r.submit(guild, guild)
		}
		if lost := r.in(shed); !slices.Equal(lost, r.tasks[4:]) {
			t.Errorf("shed %v, want only the last task", lost)
		}
	})
}

func TestFairCloseWaitsForTheQueueUntilTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(1, 10)
		first, second, third := r.submit(1, 1), r.submit(1, 1), r.submit(1, 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		closed := make(chan error)
		go func() { closed <- r.Close(ctx) }()
		synctest.Wait()
		if r.submit(2, 2).state.Load() != shed {
			t.Error("a closed pool took a task")
		}
		r.finish(first)
		if err := <-closed; !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Close = %v", err)
		}
		if second.state.Load() != running || third.state.Load() != shed {
			t.Errorf("states are %d and %d, want running and shed", second.state.Load(), third.state.Load())
		}
		r.drain()
	})
}

type taskFunc func()

func (f taskFunc) Run(workers.Seat) { f() }
func (f taskFunc) Shed()            { panic("shed") }

// The bubble fails the test if a goroutine outlives it, and the pool is never closed.
func TestIdleGoroutinesExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := workers.NewFair(workers.FairConfig{})
		var ran atomic.Int32
		for range 2 {
			for user := range uint64(50) {
				pool.Submit(1, user, taskFunc(func() { <-time.After(time.Second); ran.Add(1) }))
			}
			<-time.After(2 * time.Minute)
		}
		if ran.Load() != 100 {
			t.Errorf("%d tasks ran, want 100", ran.Load())
		}
	})
}

func TestATaskThatEndsItsGoroutineFreesItsWorker(t *testing.T) {
	pool := workers.NewFair(workers.FairConfig{Workers: 1})
	ran := false
	pool.Submit(1, 1, taskFunc(runtime.Goexit))
	pool.Submit(1, 1, taskFunc(func() { ran = true }))
	if err := pool.Close(t.Context()); err != nil || !ran {
		t.Errorf("Close = %v, second task ran = %v", err, ran)
	}
}

func BenchmarkFair(b *testing.B) {
	pool := workers.NewFair(workers.FairConfig{})
	var done sync.WaitGroup
	work := taskFunc(done.Done)
	for i := uint64(1); b.Loop(); i++ {
		done.Add(1)
		pool.Submit(i%7, i, work)
		if i%64 == 0 {
			done.Wait()
		}
	}
	if err := pool.Close(b.Context()); err != nil {
		b.Fatal(err)
	}
}
