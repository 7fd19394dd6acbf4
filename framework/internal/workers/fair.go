package workers

import (
	"cmp"
	"context"
)

// A Task is work for a [Fair] pool, which calls exactly one of its methods.
type Task interface {
	// Run does the work, on one of the pool's goroutines.
	Run(Seat)
	// Shed says that the work will not be done. It is called from Submit,
	// possibly that of another task, or from Close, and must not block.
	Shed()
}

// FairConfig sizes a [Fair] pool.
type FairConfig struct {
	Workers int // tasks that may run at once; 1,024 if zero
	Queue   int // tasks that may wait; 8,192 if zero
}

// Fair runs tasks so that no guild or user can starve the rest. Guilds take
// turns, and so do the users within a guild. One guild holds at most three
// quarters of the workers and one user a quarter; what is over that waits.
// Nothing is shed until the queue is full.
type Fair struct {
	crew     crew
	queue    int
	schedule schedule
}

// NewFair returns a pool that starts goroutines only as it needs them.
func NewFair(cfg FairConfig) *Fair {
	workers := cmp.Or(cfg.Workers, 1024)
	f := &Fair{
		queue:    cmp.Or(cfg.Queue, 8192),
		schedule: newSchedule(max(1, workers*3/4), max(1, workers/4)),
	}
	f.crew.limit, f.crew.next = workers, f.schedule.next
	return f
}

// Submit takes a task from a user in a guild, or in a direct message if guild
// is zero. It never blocks. If the queue overflows, the guild with most tasks
// waiting loses the newest task of its user with most tasks waiting.
func (f *Fair) Submit(guild, user uint64, task Task) {
	if loser := f.admit(guild, user, task); loser != nil {
		loser.Shed()
	}
}

func (f *Fair) admit(guild, user uint64, task Task) (loser Task) {
	f.crew.mu.Lock()
	defer f.crew.mu.Unlock()
	if f.crew.closed() {
		return task
	}
	newcomer := f.schedule.add(guild, user, task)
	f.crew.fill()
	if f.schedule.waiting <= f.queue {
		return nil
	}
	return f.schedule.evict(newcomer)
}

// Depth returns the number of tasks that are waiting to start.
func (f *Fair) Depth() int {
	f.crew.mu.Lock()
	defer f.crew.mu.Unlock()
	return f.schedule.waiting
}

// Close sheds every later task and waits for the accepted ones. If ctx ends
// first, it sheds those that have not started.
func (f *Fair) Close(ctx context.Context) error {
	err := f.crew.close(ctx)
	f.crew.mu.Lock()
	var losers []Task
	for f.schedule.waiting > 0 {
		losers = append(losers, f.schedule.evict(nil))
	}
	f.crew.mu.Unlock()
	for _, task := range losers {
		task.Shed()
	}
	return err
}
