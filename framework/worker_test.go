package framework_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

// working returns a plugin with one worker, and the workers of all replicas that have been built.
func working(work framework.Work[int]) (framework.Plugin, *[]*framework.Worker[int]) {
	built := new([]*framework.Worker[int])
	work.Name = "test.work"
	return framework.Plugin{Name: "working", Options: fx.Invoke(func(background *framework.Background) {
		*built = append(*built, framework.NewWorker(background, work))
	})}, built
}

// agenda holds when each key is due, and notes when it ran.
type agenda struct {
	mu       sync.Mutex
	due, ran map[int]time.Time
}

func newAgenda() *agenda { return &agenda{due: map[int]time.Time{}, ran: map[int]time.Time{}} }

func (a *agenda) add(key int, when time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.due[key] = when
}

func (a *agenda) list(_ context.Context, now time.Time) (keys []int, next time.Time, _ error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for key, when := range a.due {
		if !when.After(now) {
			keys = append(keys, key)
		} else if next.IsZero() || when.Before(next) {
			next = when
		}
	}
	return keys, next, nil
}

func (a *agenda) done(key int, now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, due := a.due[key]; due {
		a.ran[key] = now
		delete(a.due, key)
	}
}

func TestAWorkerBoundsItsRunsAndMergesWakeUps(t *testing.T) {
	began, release := make(chan int, 100), make(chan struct{})
	plugin, built := working(framework.Work[int]{AtOnce: 2, Run: func(_ context.Context, key int) error {
		began <- key
		<-release
		return nil
	}})
	b := bottest.New(t, plugin)
	for range 10 {
		(*built)[0].Wake(1, 2, 3)
	}
	equal(t, "the sum of the first two keys", <-began+<-began, 3)
	equal(t, "further runs", len(began), 0)
	close(release)
	b.Settle()
	equal(t, "further runs", len(began), 3)
	if got := slices.Sorted(slices.Values([]int{<-began, <-began, <-began})); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("then ran %v, want each key once", got)
	}
}

func TestAFailingKeyRestsAndIsLoggedOnce(t *testing.T) {
	var runs [2]atomic.Int32
	plugin, built := working(framework.Work[int]{FirstRest: time.Hour, LongestRest: day, Run: func(_ context.Context, key int) error {
		if runs[key].Add(1) <= 2 && key == 1 {
			panic("boom")
		}
		return nil
	}})
	b := bottest.New(t, plugin)
	(*built)[0].Wake(1, 0)
	for _, step := range []struct {
		skip time.Duration
		want int32
	}{{30 * time.Minute, 1}, {30 * time.Minute, 2}, {time.Hour, 2}, {time.Hour, 3}, {day, 3}} {
		b.Skip(step.skip)
		equal(t, "runs of the failing key", runs[1].Load(), step.want)
	}
	equal(t, "runs of the other", runs[0].Load(), 1)
	b.WantError("boom")
	equal(t, "log lines", strings.Count(b.Log(), "panic: boom"), 1)
}

func TestAKeyThatStaysDueDoesNotSpinAndARefusalIsNoFault(t *testing.T) {
	var runs atomic.Int32
	plugin, _ := working(framework.Work[int]{
		Due: func(context.Context, time.Time) ([]int, time.Time, error) { return []int{0, 1}, time.Time{}, nil },
		Run: func(_ context.Context, key int) error {
			if runs.Add(1); key == 1 {
				return framework.Refuse("not now")
			}
			return nil
		},
	})
	b := bottest.New(t, plugin)
	b.Settle()
	if n := runs.Load(); n < 2 || n > 30 || !strings.Contains(b.Log(), "not now") {
		t.Errorf("%d runs, with the log:\n%s", n, b.Log())
	}
}

func TestAWakeUpOnAnyReplicaReachesTheLeader(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		a, ran := newAgenda(), make(chan int, 10)
		plugin, built := working(framework.Work[int]{LeaderOnly: true, Every: day, Due: a.list, Run: func(_ context.Context, key int) error {
			a.done(key, time.Time{})
			ran <- key
			return nil
		}})
		b := config.New(t, plugin)
		b.Settle()
		for key, worker := range *built {
			soon := b.Discord.Now().Add(20 * time.Millisecond)
			a.add(key, soon)
			worker.WakeAt(soon)
			for <-ran != key {
				t.Log("an earlier key ran again")
			}
		}
	})
}

func TestASkipStopsWhereWorkFallsDue(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		var b *bottest.Bot
		a := newAgenda()
		plugin, _ := working(framework.Work[int]{LeaderOnly: true, Due: a.list, Run: func(_ context.Context, key int) error {
			a.done(key, b.Discord.Now())
			if key == 0 {
				return framework.Refuse("it rests in the leader's memory, and the others must not wait for it")
			}
			return nil
		}})
		b = config.New(t, plugin)
		start := b.Discord.Now()
		for hours := range 4 {
			a.add(hours, start.Add(time.Duration(hours)*time.Hour))
		}
		b.Skip(400 * day)
		a.mu.Lock()
		defer a.mu.Unlock()
		for hours := range 4 {
			equal(t, "when it ran", a.ran[hours].Sub(start).Truncate(time.Hour), time.Duration(hours)*time.Hour)
		}
		equal(t, "the whole skip", b.Discord.Now().Sub(start).Truncate(time.Hour), 400*day)
	})
}

func TestAWorkerWithoutDueRunsAtItsInterval(t *testing.T) {
	var runs atomic.Int32
	plugin, _ := working(framework.Work[int]{Every: time.Hour, LeaderOnly: true, Run: func(context.Context, int) error { runs.Add(1); return nil }})
	b := bottest.New(t, plugin)
	b.Skip(time.Minute)
	equal(t, "runs at the start", runs.Load(), 1)
	b.Skip(day)
	equal(t, "runs after a day", runs.Load(), 2)
	b.Discord.Skip(-day)
	b.Skip(time.Hour)
	equal(t, "runs once the clock was put back, and an hour later", runs.Load(), 4)
}

func TestMistakesInBackgroundWorkStopTheStart(t *testing.T) {
	idle, _ := working(framework.Work[int]{})
	first, _ := working(framework.Work[int]{Run: func(context.Context, int) error { return nil }})
	second := first
	second.Name = "second"
	failing := framework.Plugin{Name: "failing", Options: fx.Invoke(func(background *framework.Background) {
		background.OnStart(func(context.Context) error { return errors.New("no luck") })
	})}
	for want, plugins := range map[string][]framework.Plugin{"needs a Name and a Run": {idle}, "two workers": {first, second}, "no luck": {failing}} {
		if err := (bottest.Config{}).StartError(t, plugins...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALongSkipEndsAlthoughWorkKeepsFallingDue(t *testing.T) {
	var stops atomic.Int32
	plugin, _ := working(framework.Work[int]{
		Due: func(_ context.Context, now time.Time) ([]int, time.Time, error) {
			stops.Add(1)
			return nil, now.Add(time.Minute), nil
		},
		Run: func(context.Context, int) error { return nil },
	})
	b := bottest.New(t, plugin)
	start := b.Discord.Now()
	b.Skip(400 * day)
	if n := stops.Load(); n < 500 || n > 5000 || b.Discord.Now().Sub(start).Truncate(day) != 400*day {
		t.Errorf("Due was asked %d times in a skip of %s", n, b.Discord.Now().Sub(start))
	}
}
