package publisher

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

const scrapeTimeout = 2 * time.Second

var (
	backlogGauge  = gauge("backlog_entries", "Entries that wait in the outbox.")
	oldestGauge   = gauge("oldest_entry_age_seconds", "How long the oldest entry in the outbox has waited; zero if it is empty.")
	failingGauge  = gauge("failing_channels", "Channels that have entries waiting and whose last attempt failed.")
	setAsideGauge = gauge("set_aside_entries", "Entries kept aside because Discord will never accept them.")
)

func gauge(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("buttonwood_publisher_"+name, help, nil, nil)
}

// collector reads the database at each scrape, so every replica reports the whole bot's figures.
type collector struct {
	db    *bun.DB
	clock framework.Clock
	log   *slog.Logger
}

func (c *collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{backlogGauge, oldestGauge, failingGauge, setAsideGauge} {
		out <- desc
	}
}

func (c *collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	now := c.clock.Now().UnixMilli()
	var backlog, oldest, failing, setAside int64
	err := c.db.NewRaw(`SELECT count(*), coalesce(min(published_at), ?),
		(SELECT count(*) FROM publisher_channels c WHERE problem <> ''
			AND EXISTS (SELECT 1 FROM publisher_entries e WHERE e.channel_id = c.channel_id)),
		(SELECT count(*) FROM publisher_set_aside) FROM publisher_entries`, now).Scan(ctx, &backlog, &oldest, &failing, &setAside)
	if err != nil {
		// An invalid metric would fail the whole scrape, just when the other metrics are most wanted.
		c.log.WarnContext(ctx, "cannot measure the outbox", "error", err)
		return
	}
	out <- prometheus.MustNewConstMetric(backlogGauge, prometheus.GaugeValue, float64(backlog))
	out <- prometheus.MustNewConstMetric(oldestGauge, prometheus.GaugeValue, float64(max(now-oldest, 0))/1000)
	out <- prometheus.MustNewConstMetric(failingGauge, prometheus.GaugeValue, float64(failing))
	out <- prometheus.MustNewConstMetric(setAsideGauge, prometheus.GaugeValue, float64(setAside))
}
