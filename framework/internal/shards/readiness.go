package shards

import (
	"sync"
	"sync/atomic"
)

// readiness counts the reasons why a Manager is not ready.
type readiness struct {
	running atomic.Bool
	mu      sync.Mutex
	holds   int
}

// A hold is one such reason, which comes and goes.
type hold struct {
	readiness *readiness
	active    bool
}

func (r *readiness) ready() bool {
	if !r.running.Load() {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.holds == 0
}

// hold returns a new hold that is active.
func (r *readiness) hold() *hold {
	h := &hold{readiness: r}
	h.set(true)
	return h
}

func (h *hold) set(active bool) {
	r := h.readiness
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case active && !h.active:
		r.holds++
	case !active && h.active:
		r.holds--
	}
	h.active = active
}
