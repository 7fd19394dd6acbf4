package wait_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

func TestForEndsWithItsTimeOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		if err := wait.For(ctx, time.Minute); err != nil || time.Since(start) != time.Minute {
			t.Errorf("the first wait ended after %v with %v", time.Since(start), err)
		}
		if err := wait.For(ctx, time.Minute); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != 90*time.Second {
			t.Errorf("the second wait ended after %v with %v", time.Since(start), err)
		}
	})
}

func TestWakesMergeWithoutBlocking(t *testing.T) {
	wake := make(chan struct{}, 1)
	wait.Wake(wake)
	wait.Wake(wake)
	if len(wake) != 1 {
		t.Errorf("%d wakes are pending, want 1", len(wake))
	}
}
