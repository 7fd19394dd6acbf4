package wait

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// Backoff gives the pauses after failures in a row, which grow from First up to Longest. It is for one goroutine.
type Backoff struct {
	First, Longest time.Duration
	// Growth is how many times longer each pause is than the last: 2, if zero.
	Growth float64
	// Exact turns off the jitter, which cuts each pause by up to two fifths so that those who failed together spread out.
	Exact bool

	steps *backoff.ExponentialBackOff
}

// Next returns the pause after one more failure.
func (b *Backoff) Next() time.Duration {
	if b.steps == nil {
		b.steps = &backoff.ExponentialBackOff{InitialInterval: b.First, MaxInterval: b.Longest, Multiplier: cmp.Or(b.Growth, 2)}
		if !b.Exact {
			// The library varies a pause both ways, and ours are upper bounds.
			b.steps.InitialInterval, b.steps.MaxInterval, b.steps.RandomizationFactor = b.First/5*4, b.Longest/5*4, 0.25
		}
	}
	return b.steps.NextBackOff()
}

// AfterFailingFor is Next for a caller that stores only when the failures began, and so the sum of the pauses.
func (b *Backoff) AfterFailingFor(sum time.Duration) time.Duration {
	grown := b.First + time.Duration(float64(max(sum, 0))*(cmp.Or(b.Growth, 2)-1))
	return (&Backoff{First: min(grown, b.Longest), Longest: b.Longest, Exact: b.Exact}).Next()
}

// Wait sleeps for the next pause, as [For] does.
func (b *Backoff) Wait(ctx context.Context) error { return For(ctx, b.Next()) }

// Reset starts again from First, after a success.
func (b *Backoff) Reset() { b.steps = nil }

// Outage logs only the first of a run of failures. The zero value is ready, and safe for concurrent use.
type Outage struct{ ongoing atomic.Bool }

// Note takes the outcome of each attempt, and warns if err begins a run. A nil err ends the run.
// An error after ctx has ended is taken for a shutdown, and ignored.
func (o *Outage) Note(ctx context.Context, log *slog.Logger, message string, err error, args ...any) {
	if ctx.Err() == nil && !o.ongoing.Swap(err != nil) && err != nil {
		log.WarnContext(ctx, message, append([]any{"error", err}, args...)...)
	}
}

// End ends the run of failures, as a success does.
func (o *Outage) End() { o.ongoing.Store(false) }

// Panic is a panic that [Contain] has stopped.
type Panic struct {
	Value any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n%s", p.Value, p.Stack) }

// Contain calls run, and turns its panic into a [*Panic].
func Contain(run func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Panic{value, debug.Stack()}
		}
	}()
	return run()
}
