package playground

import (
	"slices"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const keptTraces = 1000

// trace is the bot's own account of an interaction, or of other work that failed.
type trace struct {
	wiring.Trace
	finished time.Time
}

// traces keeps the latest ones, across restarts.
type traces struct {
	mu     sync.Mutex
	latest []trace
}

func (t *traces) add(finished wiring.Trace) {
	if finished.InteractionID == 0 && finished.Err == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = append(t.latest[max(0, len(t.latest)-keptTraces+1):], trace{finished, time.Now()})
}

// otherFailures returns those of listeners, jobs and tasks.
func (t *traces) otherFailures() []trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.latest), func(t trace) bool { return t.InteractionID != 0 })
}

// newest returns the most recent trace that matches.
func (t *traces) newest(matches func(trace) bool) (trace, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, candidate := range slices.Backward(t.latest) {
		if matches(candidate) {
			return candidate, true
		}
	}
	return trace{}, false
}
