// Package metrics counts what a bot does, for Prometheus. Every label has a bounded set of values.
package metrics

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const (
	// noRoute labels an interaction that led nowhere, such as a click on an unknown ID.
	noRoute = "(none)"
	// otherTasks labels the tasks past maxTaskNames. Routes are declared, but a plugin may name each task anew.
	otherTasks   = "(other)"
	maxTaskNames = 200
)

// acknowledgeBuckets have edges at the automatic defer and at Discord's deadline.
var acknowledgeBuckets = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 1.5, 2, 3}

// Metrics is one bot's registry.
type Metrics struct {
	registry *prometheus.Registry

	interactions, autoDefers, tasks, rateLimited *prometheus.CounterVec
	acknowledge                                  prometheus.Histogram
	unacknowledged                               prometheus.Counter

	mu        sync.Mutex
	taskNames map[string]bool
}

// New returns metrics that have counted nothing.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), taskNames: map[string]bool{}}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registered := promauto.With(m.registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return registered.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.interactions = counter("buttonwood_interactions_total", "Interactions that have ended.", "route", "outcome")
	m.autoDefers = counter("buttonwood_auto_defers_total", "Interactions that were deferred because no answer came in time.", "route")
	m.unacknowledged = counter("buttonwood_unacknowledged_total", "Interactions for which no answer reached Discord.").WithLabelValues()
	m.tasks = counter("buttonwood_tasks_total", "Runs of listeners, and failures of background tasks.", "route", "outcome")
	m.rateLimited = counter("buttonwood_rate_limited_total", "Requests that Discord answered with 429.", "scope")
	m.acknowledge = registered.NewHistogram(prometheus.HistogramOpts{
		Name: "buttonwood_acknowledge_seconds", Help: "Time from the receipt of an interaction to its first answer.", Buckets: acknowledgeBuckets,
	})
	for _, scope := range []string{ratelimit.ScopeUser, ratelimit.ScopeShared, ratelimit.ScopeGlobal} {
		m.rateLimited.WithLabelValues(scope) // rate() sees the first 429 only if a zero came before it
	}
	return m
}

// Registerer is where plugins add metrics of their own.
func (m *Metrics) Registerer() prometheus.Registerer { return m.registry }

// Handler serves the metrics. A plugin's collector that fails costs only its own.
func (m *Metrics) Handler(log *slog.Logger) http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError,
		MaxRequestsInFlight: 8, Timeout: 10 * time.Second,
	})
}

// Trace counts a finished interaction, listener or task.
func (m *Metrics) Trace(trace wiring.Trace) {
	if trace.InteractionID == 0 {
		m.tasks.WithLabelValues(m.taskLabel(trace.Route), string(trace.Outcome)).Inc()
		return
	}
	route := cmp.Or(trace.Route, noRoute)
	m.interactions.WithLabelValues(route, string(trace.Outcome)).Inc()
	if trace.AutoDeferred {
		m.autoDefers.WithLabelValues(route).Inc()
	}
	if trace.Acknowledged > 0 {
		m.acknowledge.Observe(trace.Acknowledged.Seconds())
	} else {
		m.unacknowledged.Inc()
	}
}

func (m *Metrics) taskLabel(name string) string {
	name = strings.ToValidUTF8(name, "?") // the client panics on anything else
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.taskNames[name] {
		if len(m.taskNames) == maxTaskNames {
			return otherTasks
		}
		m.taskNames[name] = true
	}
	return name
}

// RateLimited counts a 429.
func (m *Metrics) RateLimited(scope string) { m.rateLimited.WithLabelValues(scope).Inc() }

// WatchQueues reports the workers' queues and the store's counters, which it reads at each scrape.
func (m *Metrics) WatchQueues(queued func() (interactions, events int), store func() componentstore.Stats) {
	registered := promauto.With(m.registry)
	depth := func(queue string, read func() int) {
		registered.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "buttonwood_queue_depth", Help: "Work that waits for a worker or for the database.", ConstLabels: prometheus.Labels{"queue": queue},
		}, func() float64 { return float64(read()) })
	}
	depth("interactions", func() int { n, _ := queued(); return n })
	depth("events", func() int { _, n := queued(); return n })
	depth("writes", func() int { return store().Queued })

	count := func(name, help string, read func() uint64) {
		registered.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	count("buttonwood_cache_hits_total", "Lookups of component IDs that the cache answered.", func() uint64 { return store().Hits })
	count("buttonwood_cache_misses_total", "Lookups of component IDs that the cache did not answer.", func() uint64 { return store().Misses })
	count("buttonwood_evictions_total", "Idle component IDs that this process has swept.", func() uint64 { return store().Evictions })
}

// WatchGateway reports whether the shards are ready.
func (m *Metrics) WatchGateway(ready func() bool) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "buttonwood_gateway_ready", Help: "1 if every shard that this process holds is connected.",
	}, func() float64 {
		if ready() {
			return 1
		}
		return 0
	})
}
