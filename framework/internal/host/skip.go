package host

import (
	"context"
	"fmt"
	"time"
)

// mostStops keeps a long skip quick although a job schedules itself again and again.
const mostStops = 500

// Settle returns once none of a bot's replicas has anything left to do.
func Settle(ctx context.Context, replicas ...*Bot) error {
	// One replica's work can give another some, so with several it takes a second round.
	for i := range 2*len(replicas) - 1 {
		if err := replicas[i%len(replicas)].Settle(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Skip has move put the replicas' clock forward in steps, stopping wherever work falls due to let it finish.
// At the end it sweeps idle IDs. The clock moves the whole way even if Skip fails.
func Skip(ctx context.Context, by time.Duration, move func(time.Duration), replicas ...*Bot) error {
	setSkipping := func(skipping bool) {
		for _, replica := range replicas {
			replica.parts.Work.SetSkipping(skipping)
		}
	}
	var settledAt time.Time
	settle := func() error {
		if len(replicas) > 0 {
			settledAt = replicas[0].services.Now()
		}
		return Settle(ctx, replicas...)
	}
	err := settle()
	setSkipping(true)
	for stops := 0; err == nil && stops < mostStops; stops++ {
		step := by
		for _, replica := range replicas {
			if next := replica.parts.Work.NextDue(settledAt); !next.IsZero() {
				step = min(step, max(next.Sub(replica.services.Now()), 0))
			}
		}
		if step == by {
			break
		}
		move(step)
		by -= step
		err = settle()
	}
	move(by)
	setSkipping(false)
	if err == nil {
		err = settle()
	}
	for _, replica := range replicas {
		if err == nil {
			_, err = replica.Store().Sweep(ctx)
		}
	}
	if err == nil {
		err = settle()
	}
	if err != nil {
		return fmt.Errorf("the clock moved, but the bot has not caught up: %w", err)
	}
	return nil
}
