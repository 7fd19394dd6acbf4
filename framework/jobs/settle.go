package jobs

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// recheckAfter is how soon settle looks again at work that it cannot hurry: another replica's.
const recheckAfter = 50 * time.Millisecond

// progress follows what River has fetched and not yet worked.
type progress struct {
	unfinished        atomic.Int64
	fetched, finished chan struct{}
}

func newProgress() *progress {
	return &progress{fetched: make(chan struct{}, 1), finished: make(chan struct{}, 1)}
}

func (p *progress) noteFetch(_ context.Context, emitted *rivertype.HookMetricEmitParams) {
	if fetch, ok := emitted.Metric.(*rivertype.JobGetAvailableCountMetric); ok {
		p.unfinished.Add(int64(fetch.Count))
		wait.Wake(p.fetched)
	}
}

func (p *progress) noteFinish() {
	if p.unfinished.Add(-1) == 0 {
		wait.Wake(p.finished)
	}
}

// settle returns once every routine has its row, and all that is due has run here or on the leading replica.
func (r *runner) settle(ctx context.Context) error {
	kinds, done := slices.Collect(maps.Keys(r.declared)), make(chan error, 1)
	for {
		unplanted, _, err := surveyRoutines(ctx, r.queue.db, r.declared)
		if err != nil {
			return err
		}
		if due, err := anyDue(ctx, r.queue.db, kinds, r.queue.clock.Now()); err != nil || len(unplanted) == 0 && !due {
			return err
		}
		select {
		case r.hurry <- done:
			select {
			case err = <-done:
			case <-ctx.Done():
				err = ctx.Err()
			}
		case <-time.After(recheckAfter):
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

// runDue gets ahead of River's timers by restarting it: it writes all results when it stops, and fetches when it starts.
// While a job runs it leaves River alone, since a stop would hold all other jobs back until that one ends.
func (r *runner) runDue(ctx context.Context) (started bool, err error) {
	next := r.progress.finished
	if r.progress.unfinished.Load() == 0 {
		if err := r.client.Stop(ctx); err != nil {
			return false, err
		}
		next = r.progress.fetched
		select {
		case <-next:
		default:
		}
		if err := r.start(ctx); err != nil {
			return false, err
		}
	}
	select {
	case <-next:
	case <-time.After(pollInterval):
	case <-ctx.Done():
	}
	return true, nil
}
