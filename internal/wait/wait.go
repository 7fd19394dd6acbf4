// Package wait has what background loops share: pausing, being woken, backing off, logging an outage once, and
// surviving a panic.
package wait

import (
	"context"
	"time"
)

// For returns after d, or sooner if ctx ends. It returns ctx's error.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

// Wake rouses the goroutine that receives from wake, which must have room for one value. It never blocks.
func Wake(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
