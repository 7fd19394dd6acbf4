package batcher_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/batcher"
)

// slow is a queue whose runs take a second each, and fail if they hold a negative item.
type slow struct {
	batcher.Queue[int]
	runs [][]int
}

func newSlow(timeout time.Duration) *slow {
	s := &slow{Queue: batcher.Queue[int]{Most: 2, AtOnce: 1, Timeout: timeout}}
	s.Run = func(ctx context.Context, items []*int) (err error) {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
		var run []int
		for _, item := range items {
			if run = append(run, *item); *item < 0 {
				err = io.EOF
			}
		}
		s.runs = append(s.runs, run)
		return err
	}
	return s
}

// add returns once the item is running or queued.
func (s *slow) add(ctx context.Context, t *testing.T, item int, want error) {
	go func() {
		if err := s.Do(ctx, &item); !errors.Is(err, want) {
			t.Errorf("item %d got %v, want %v", item, err, want)
		}
	}()
	synctest.Wait()
}

func (s *slow) wantRuns(t *testing.T, want string) {
	t.Helper()
	time.Sleep(time.Hour)
	synctest.Wait()
	if got := fmt.Sprint(s.runs); got != want {
		t.Errorf("the runs were %s, want %s", got, want)
	}
}

func TestWhatArrivesDuringARunSharesTheNextAndItsError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlow(time.Minute)
		s.add(t.Context(), t, 1, nil)
		s.add(t.Context(), t, -2, io.EOF)
		s.add(t.Context(), t, 3, io.EOF)
		s.add(t.Context(), t, 4, nil)
		s.wantRuns(t, "[[1] [-2 3] [4]]")
		s.add(t.Context(), t, 5, nil)
		s.wantRuns(t, "[[1] [-2 3] [4] [5]]")
	})
}

func TestACallerWhoLeavesWithdrawsOnlyWhatHasNotBegun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlow(time.Minute)
		leaving, leave := context.WithCancel(t.Context())
		s.add(leaving, t, 1, context.Canceled)
		s.add(leaving, t, 2, context.Canceled)
		s.add(t.Context(), t, 3, nil)
		s.add(leaving, t, 4, context.Canceled)
		leave()
		s.add(leaving, t, 5, context.Canceled)
		s.wantRuns(t, "[[1] [3]]")
	})
}

func TestTheTimeoutIncludesTheWaitForATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlow(1500 * time.Millisecond)
		s.add(t.Context(), t, 1, nil)
		s.add(t.Context(), t, 2, context.DeadlineExceeded)
		s.wantRuns(t, "[[1]]")
	})
}

func TestALateCallerGetsTheWholeTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlow(1500 * time.Millisecond)
		s.add(t.Context(), t, 1, nil)
		s.add(t.Context(), t, 2, nil)
		time.Sleep(900 * time.Millisecond)
		s.add(t.Context(), t, 3, nil)
		s.wantRuns(t, "[[1] [2 3]]")
	})
}
