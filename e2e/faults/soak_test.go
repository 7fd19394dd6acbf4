package faults_test

import (
	"cmp"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestSoak(t *testing.T) {
	t.Parallel()
	length, err := time.ParseDuration(cmp.Or(os.Getenv("SOAK_DURATION"), "6s"))
	if err != nil {
		t.Fatalf("SOAK_DURATION: %v", err)
	}
	// The gauges' floors are compared, since a leak raises those and a burst does not.
	// The slack is for pools of connections and for what is bounded but takes long to fill.
	gauges := []struct {
		name  string
		slack float64
	}{
		{"go_goroutines", 48},
		{"go_memstats_heap_alloc_bytes", 8 << 20},
		{"go_memstats_sys_bytes", 24 << 20},
	}
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		w := newWorldWith(t, botproc.Sample, url, emulator.Config{SkipOpenAPI: true})
		p := w.overGateway()
		l := w.startLoad(4, 80*time.Millisecond)
		const periods, samples = 5, 6 // the first period warms up
		floors := make([][periods]float64, len(gauges))
		pace := time.Tick(length / periods / samples)
		for period := range periods {
			readings := make([][]float64, len(gauges))
			for range samples {
				<-pace
				l.await(&l.revealed, 6)
				for i, gauge := range gauges {
					readings[i] = append(readings[i], w.metric(p, gauge.name))
				}
			}
			for i := range gauges {
				floors[i][period] = slices.Min(readings[i])
			}
		}
		l.finish()
		t.Logf("%d spoilers posted and revealed, %d refusals", l.revealed.Load(), l.refused.Load())
		for i, gauge := range gauges {
			t.Logf("%s by period: %.0f", gauge.name, floors[i])
			if growth := floors[i][periods-1] - floors[i][1]; growth > gauge.slack {
				t.Errorf("%s grew by %.0f", gauge.name, growth)
			}
		}
		p.Stop()
	})
}
