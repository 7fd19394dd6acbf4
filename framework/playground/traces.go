package playground

import (
	"slices"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const keptTraces = 1000

// trace is the bot's own account of an interaction, or of other work that failed.
type trace struct {
	Interaction  emulator.ID
	Route, Error string
	Outcome      wiring.Outcome
	AutoDeferred bool
	CustomID     string
	CacheHit     bool
	// Kind and Payload are what the custom ID stood for.
	Kind, Payload string

	finished time.Time
}

func traceFrom(t wiring.Trace) trace {
	out := trace{
		Interaction: emulator.ID(t.InteractionID), Route: t.Route, Outcome: t.Outcome, AutoDeferred: t.AutoDeferred,
		CustomID: t.CustomID, CacheHit: t.CacheHit, Kind: t.Kind, Payload: shortPayload(t.Payload),
	}
	if t.Err != nil {
		out.Error = t.Err.Error()
	}
	return out
}

// traces keeps the latest ones, across restarts.
type traces struct {
	mu     sync.Mutex
	latest []trace
}

func (t *traces) add(done trace) {
	if done.Interaction == 0 && done.Error == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	done.finished = time.Now()
	t.latest = append(t.latest[max(0, len(t.latest)-keptTraces+1):], done)
}

func (t *traces) clear() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest = nil
}

// otherFailures returns those of listeners, jobs and tasks.
func (t *traces) otherFailures() []trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.latest), func(t trace) bool { return t.Interaction != 0 })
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
