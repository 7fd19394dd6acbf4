package metrics_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/metrics"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

var click = wiring.Trace{InteractionID: 1, Route: "spoiler.reveal", Outcome: wiring.OK, Acknowledged: 3 * time.Millisecond}

func scrape(t *testing.T, m *metrics.Metrics, want ...string) string {
	t.Helper()
	response := httptest.NewRecorder()
	m.Handler(slog.New(slog.DiscardHandler)).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for _, series := range want {
		if !strings.Contains(response.Body.String(), "\nbuttonwood_"+series+"\n") {
			t.Errorf("no %s in:\n%s", series, response.Body)
		}
	}
	return response.Body.String()
}

func TestEachFigureHasItsSeries(t *testing.T) {
	m := metrics.New()
	m.WatchQueues(func() (int, int) { return 1, 2 }, func() componentstore.Stats {
		return componentstore.Stats{Queued: 3, Hits: 4, Misses: 5, Evictions: 6}
	})
	m.Trace(click)
	m.Trace(wiring.Trace{InteractionID: 2, Outcome: wiring.Shed})
	scrape(t, m,
		`queue_depth{queue="interactions"} 1`, `queue_depth{queue="events"} 2`, `queue_depth{queue="writes"} 3`,
		"cache_hits_total 4", "cache_misses_total 5", "evictions_total 6",
		`acknowledge_seconds_bucket{le="0.0025"} 0`, `acknowledge_seconds_bucket{le="0.005"} 1`, "acknowledge_seconds_count 1",
		"unacknowledged_total 1", `interactions_total{outcome="shed",route="(none)"} 1`)
}

func TestTaskNamesAreBounded(t *testing.T) {
	m := metrics.New()
	for i := range 1000 {
		m.Trace(wiring.Trace{Route: fmt.Sprintf("task \xff%d", i), Outcome: wiring.Failed})
	}
	m.Trace(click)
	page := scrape(t, m, `tasks_total{outcome="error",route="(other)"} 800`, `interactions_total{outcome="ok",route="spoiler.reveal"} 1`)
	if series := strings.Count(page, "\nbuttonwood_tasks_total"); series != 201 {
		t.Errorf("%d series, want 201", series)
	}
}

func TestABrokenCollectorCostsOnlyItsOwnMetric(t *testing.T) {
	m := metrics.New()
	m.Registerer().MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		out <- prometheus.NewInvalidMetric(prometheus.NewDesc("plugin_size", "A size.", nil, nil), errors.New("no database"))
	}))
	scrape(t, m, "unacknowledged_total 0")
}

func BenchmarkClick(b *testing.B) {
	m := metrics.New()
	b.ReportAllocs()
	for b.Loop() {
		m.Trace(click)
	}
}
