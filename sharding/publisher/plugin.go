// Package publisher delivers logs that people read to Discord channels, in order and without loss.
//
// A log has a name and some channels. Each of its streams goes to one of them, chosen by [sharding.ChannelShard],
// and keeps its order through rate limits, outages, crashes and changes of channel. Entries wait in an outbox table,
// and leave packed into as few messages as Discord's limits allow.
//
// Add [Plugin] to the bot, and ask for a [*Publisher] in a constructor.
package publisher

import (
	"context"
	"embed"
	"fmt"
	"log/slog"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/internal/batcher"
)

// Permissions are those that the bot should have in a log's channels. Plain text needs only the first two.
const Permissions = discord.PermissionViewChannel | discord.PermissionSendMessages |
	discord.PermissionReadMessageHistory | discord.PermissionEmbedLinks | discord.PermissionAttachFiles

//go:embed migrations
var migrations embed.FS

// Plugin provides the [*Publisher], and delivers its outbox.
var Plugin = framework.Plugin{
	Name:        "publisher",
	Description: "Delivers logs to channels in order.",
	Essential:   true,
	Services:    []any{newPublisher},
	Options:     fx.Invoke(func(*Publisher) {}), // the outbox drains even if no plugin publishes any more
	Permissions: Permissions,
	Migrations:  migrations,
	Settings:    framework.SettingsFrom(func() settings { return settings{MaxBacklog: 10_000} }),
}

// settings is the table [publisher] in bot.toml.
type settings struct {
	// MaxBacklog is how many entries may wait for one channel.
	MaxBacklog int `toml:"max_backlog"`
}

func (s settings) Validate() error {
	if s.MaxBacklog < 1 {
		return fmt.Errorf("max_backlog is %d; it must be at least 1", s.MaxBacklog)
	}
	return nil
}

// Publisher accepts entries for delivery. It is safe for concurrent use.
type Publisher struct {
	db    *bun.DB
	clock framework.Clock

	quota      quota
	queue      batcher.Queue[submission]
	background *framework.Background
	dispatcher *dispatcher
}

type dependencies struct {
	fx.In

	DB         *bun.DB
	Rest       rest.Rest
	Log        *slog.Logger
	Clock      framework.Clock
	Background *framework.Background
	Lifecycle  fx.Lifecycle
	Settings   framework.Settings[settings]
	Metrics    prometheus.Registerer `optional:"true"`
}

func newPublisher(in dependencies) *Publisher {
	log := in.Log.With("plugin", "publisher")
	d := newDispatcher(&courier{db: in.DB, rest: in.Rest, clock: in.Clock, log: log}, in.Background)
	p := &Publisher{db: in.DB, clock: in.Clock, dispatcher: d, background: in.Background}
	p.quota.settings = in.Settings
	p.queue = batcher.Queue[submission]{Run: p.write, Most: maxWrite, AtOnce: 1, Timeout: writeTimeout}

	if in.Metrics != nil {
		metrics := &collector{db: in.DB, clock: in.Clock, log: log}
		in.Lifecycle.Append(fx.Hook{
			OnStart: func(context.Context) error { return in.Metrics.Register(metrics) },
			OnStop:  func(context.Context) error { in.Metrics.Unregister(metrics); return nil },
		})
	}
	return p
}
