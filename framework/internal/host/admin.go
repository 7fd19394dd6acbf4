package host

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/admin"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// gatewayGap is how long a replica that takes interactions over HTTP stays ready without its shards. In a rolling
// restart the shards move to the very replica that must serve alone, which cannot drop out while it connects them.
const gatewayGap = 30 * time.Second

// writeCheckTimeout leaves time to say why, before the probe is told only that the checks were slow.
const writeCheckTimeout = 1800 * time.Millisecond

var errGatewayDown = errors.New("the gateway is not connected")

// serveAdmin comes first, so that a long migration does not look like a dead process.
func (b *Bot) serveAdmin(ctx context.Context) error {
	if b.config.Env.AdminAddr == "" {
		return nil
	}
	return b.serve(ctx, "ADMIN_ADDR", b.config.Env.AdminAddr, admin.Handler(&b.health, b.metrics.Handler(b.config.Log)))
}

// tracer leaves out the metrics where nobody could read them.
func (b *Bot) tracer() func(wiring.Trace) {
	given := b.config.Trace
	if b.config.Env.AdminAddr == "" {
		return given
	}
	return func(trace wiring.Trace) {
		b.metrics.Trace(trace)
		if given != nil {
			given(trace)
		}
	}
}

func (b *Bot) reportHealth(context.Context) error {
	b.run(b.logDatabaseTrouble)
	checks := []admin.Check{b.checkDatabase, b.services.Client.Banned}
	b.metrics.WatchQueues(b.parts.Intake.Queued, b.services.Store.Stats)
	if b.shards != nil {
		b.metrics.WatchGateway(b.shards.Ready)
		gateway := admin.Check(b.checkGateway)
		if b.overHTTP() {
			gateway = admin.Tolerate(gatewayGap, gateway)
		}
		checks = append(checks, gateway)
	}
	b.health.Start(checks...)
	return nil
}

// checkDatabase really writes, since nothing else fails on a full disk.
func (b *Bot) checkDatabase(ctx context.Context) error {
	if trouble := b.pools.Trouble(); trouble != nil {
		return trouble
	}
	ctx, cancel := context.WithTimeout(ctx, writeCheckTimeout)
	defer cancel()
	_, err := b.services.DB.ExecContext(ctx, `DELETE FROM component_ids WHERE 1 = 0;
		INSERT INTO cluster_signals (topic, version) VALUES ('buttonwood.readiness', 1)
		ON CONFLICT (topic) DO UPDATE SET version = cluster_signals.version + 1`)
	if err != nil {
		return errors.Join(b.pools.Trouble(), fmt.Errorf("the database cannot be written: %w", err))
	}
	return nil
}

// logDatabaseTrouble makes no query: it looks at what the pools already know.
func (b *Bot) logDatabaseTrouble(ctx context.Context) {
	var outage wait.Outage
	for wait.For(ctx, time.Second) == nil {
		outage.Note(ctx, b.config.Log, "the database is holding up the bot", b.pools.Trouble())
	}
}

func (b *Bot) checkGateway(context.Context) error {
	if !b.shards.Ready() {
		return errGatewayDown
	}
	return nil
}
