package wait_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

func TestPausesDoubleUpToTheLongest(t *testing.T) {
	varied, exact := wait.Backoff{First: time.Second, Longest: 5 * time.Second}, wait.Backoff{First: time.Second, Longest: 5 * time.Second, Exact: true}
	for range 100 {
		for _, seconds := range []int{1, 2, 4, 5, 5} {
			want := time.Duration(seconds) * time.Second
			if got := exact.Next(); got != want {
				t.Fatalf("an exact pause is %v, want %v", got, want)
			}
			if got := varied.Next(); got > want || got < want*3/5 {
				t.Fatalf("a pause of up to %v is %v", want, got)
			}
		}
		varied.Reset()
		exact.Reset()
	}
}

func TestStoredFailuresGiveTheSamePauses(t *testing.T) {
	pauses := wait.Backoff{First: 16 * time.Second, Longest: 30 * time.Second, Growth: 1.25, Exact: true}
	var failing time.Duration
	for i, seconds := range []int{16, 20, 25, 30, 30} {
		want := time.Duration(seconds) * time.Second
		if byCount, byTime := pauses.Next(), pauses.AfterFailingFor(failing); byCount != want || byTime != want {
			t.Errorf("pause %d is %v by count and %v by time, want %v", i+1, byCount, byTime, want)
		}
		failing += want
	}
	if got := pauses.AfterFailingFor(-time.Hour); got != pauses.First {
		t.Errorf("after the clock was set back, the pause is %v", got)
	}
}

func TestAnOutageIsLoggedOnce(t *testing.T) {
	var out strings.Builder
	log := slog.New(slog.NewTextHandler(&out, nil))
	var outage wait.Outage
	for _, err := range []error{nil, io.EOF, io.EOF, nil, io.EOF, nil} {
		outage.Note(t.Context(), log, "it broke", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	outage.Note(ended, log, "it broke", ended.Err())
	if got := strings.Count(out.String(), "it broke"); got != 2 {
		t.Errorf("two outages and a shutdown were logged %d times:\n%s", got, &out)
	}
}

func TestAPanicBecomesAnErrorWithItsStack(t *testing.T) {
	stopped, ok := errors.AsType[*wait.Panic](wait.Contain(func() error { panic("boom") }))
	if !ok || stopped.Value != "boom" || !strings.Contains(stopped.Error(), "failure_test.go") {
		t.Errorf("got %v", stopped)
	}
}
