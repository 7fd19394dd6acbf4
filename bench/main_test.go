package main

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// TestTheHarness runs one of each kind of row, too briefly for the figures to mean anything.
func TestTheHarness(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the benchmark needs /proc")
	}
	t.Setenv("TEST_DATABASE_URL", "")
	rows := []string{
		"chat/Buttonwood", "listener/Buttonwood", "cache/Buttonwood", "http/Buttonwood", "http/disgo", "compression/Chat/zstd-stream",
		"stored/SQLite/20,000/Cold, long idle", "start/Buttonwood/SQLite, new", "guild/Role click/SQLite/Buttonwood",
	}
	var out strings.Builder
	args := []string{"-rounds=1", "-duration=40ms", "-in-flight=2", "-stored=20000", "-run=^(" + strings.Join(rows, "|") + ")$"}
	if err := run(t.Context(), args, &out, t.Output()); err != nil {
		t.Fatal(err)
	}
	for _, name := range rows {
		labels := strings.Join(strings.Split(name, "/")[1:], " | ")
		if !regexp.MustCompile(`(?m)^\| ` + labels + ` \|( [\d.,]+ \|){2,}$`).MatchString(out.String()) {
			t.Errorf("no figures for %s in:\n%s", name, &out)
		}
	}
	if !strings.Contains(out.String(), "| Clicks over HTTP per CPU second | 3.5 times |") {
		t.Errorf("no target in:\n%s", &out)
	}
}

func TestAStallIsChargedToEveryArrivalThatItDelays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalled := make(chan struct{})
		time.AfterFunc(time.Second, func() { close(stalled) })
		g := &generator{work: func(context.Context, uint64) error { <-stalled; return nil }}
		l, err := g.pace(t.Context(), 100, lasting(time.Second))
		if p50, p99 := l.percentile(50), l.percentile(99); err != nil || p50 != 510 || p99 != 1000 {
			t.Errorf("p50 %v, p99 %v, error %v; want 510 and 1000", p50, p99, err)
		}
	})
}

func TestOneWrongAnswerFailsTheMeasurement(t *testing.T) {
	wrong := errors.New("wrong")
	var once sync.Once
	_, err := plan{duration: time.Millisecond, inFlight: 4}.measure(t.Context(), nil, func(context.Context, uint64) (err error) {
		once.Do(func() { err = wrong })
		return err
	})
	if !errors.Is(err, wrong) {
		t.Errorf("got %v", err)
	}
}
