package workers

import (
	"context"
	"sync"
)

// Activity counts work in progress, so that a shutdown or a test can wait for it to end.
// It is like a sync.WaitGroup that may be added to during a wait, and waited for with a context.
type Activity struct {
	// Within, if set, counts this work too.
	Within *Activity

	mu      sync.Mutex
	running int
	begun   uint64
	idle    chan struct{}
}

// Begin counts one piece of work.
func (a *Activity) Begin() {
	if a.Within != nil {
		a.Within.Begin()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running++
	a.begun++
}

// End ends one piece of work.
func (a *Activity) End() {
	if a.Within != nil {
		defer a.Within.End()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running--; a.running == 0 && a.idle != nil {
		close(a.idle)
		a.idle = nil
	}
}

// Wait returns when nothing runs, with the number of pieces begun so far.
func (a *Activity) Wait(ctx context.Context) (begun uint64, err error) {
	for {
		a.mu.Lock()
		if a.running == 0 {
			defer a.mu.Unlock()
			return a.begun, nil
		}
		if a.idle == nil {
			a.idle = make(chan struct{})
		}
		idle := a.idle
		a.mu.Unlock()
		select {
		case <-idle:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}
