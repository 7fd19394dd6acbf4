// Package host builds one bot from its plugins and settings, and runs it. Packages app, bottest and playground share it.
package host

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/endpoint"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/admin"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/metrics"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// closeTimeout bounds each step of a shutdown that must be tried even when the time for handlers is up.
const closeTimeout = 5 * time.Second

// Config says which bot to run, and where.
type Config struct {
	Plugins []framework.Plugin
	Env     settings.Env
	// Files holds bot.toml and locales/; nil means neither.
	Files fs.FS
	// Now is the bot's clock; nil means the real one.
	Now func() time.Time
	Log *slog.Logger
	// Attach, if set, replaces the gateway socket.
	Attach shards.Attach
	// Invite, if set, is told what the invite link asks for, before the bot connects.
	Invite func(discord.Permissions) error
	// OwnServer says that the caller mounts Handler, so that interactions need no gateway.
	OwnServer  bool
	DeferAfter time.Duration
	Trace      func(wiring.Trace)
	Options    fx.Option
}

// Bot is one bot: its database, its command system and its connections to Discord.
type Bot struct {
	config   Config
	services wiring.Services
	parts    wiring.Parts
	app      *fx.App
	shards   *shards.Manager
	metrics  *metrics.Metrics
	health   admin.Health
	// draining asks HTTP clients to take their connections elsewhere.
	draining atomic.Bool

	pools *database.Pools
	// schema is how far the database had come before this start, unless schemaErr says why that is unknown.
	schema    []migrations.State
	schemaErr error
	trial     *database.Trial // nil if there was nothing to migrate

	// stops undo the start, last first.
	stops   []func(context.Context) error
	stopped sync.Once
	failed  chan error
}

// Start builds the bot, registers its commands and connects it. ctx only limits the start.
//
// The interactions port and the gateway open only when all that answers a request is running, and do not wait
// for the sync of commands: buttons on show must work while Discord's API is slow.
func Start(ctx context.Context, config Config) (*Bot, error) {
	return assemble(ctx, config,
		(*Bot).lockProcess, (*Bot).serveAdmin, opening(database.Creates), (*Bot).preflight,
		(*Bot).migrate, (*Bot).openSweepingServices, (*Bot).wire, (*Bot).start, (*Bot).keepMigrations,
		(*Bot).invite, (*Bot).connect, (*Bot).serveInteractions, (*Bot).syncCommands, (*Bot).claimDatabase, (*Bot).reportHealth)
}

func (b *Bot) invite(context.Context) error {
	if b.config.Invite == nil {
		return nil
	}
	return b.config.Invite(b.Permissions())
}

// A step is one part of a start. It registers how to undo itself.
type step func(*Bot, context.Context) error

func assemble(ctx context.Context, config Config, steps ...step) (*Bot, error) {
	if config.Files == nil {
		config.Files = embed.FS{} // empty
	}
	config.Log = slog.New(redact.Handler(cmp.Or(config.Log, slog.Default()).Handler(), config.Env.Token))
	b := &Bot{config: config, metrics: metrics.New(), failed: make(chan error, 1)}
	for _, step := range steps {
		if err := step(b, ctx); err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
			_ = b.Stop(ctx) // the first error is the one to act on
			cancel()
			return nil, err
		}
	}
	return b, nil
}

// Drain turns the bot unready but leaves it serving, so that a load balancer can stop sending to it.
func (b *Bot) Drain() {
	b.health.Stop()
	b.draining.Store(true)
}

// Stop ends the intake, lets handlers finish until ctx ends, and then flushes and closes everything.
func (b *Bot) Stop(ctx context.Context) (err error) {
	b.stopped.Do(func() {
		b.Drain()
		for _, stop := range slices.Backward(b.stops) {
			err = errors.Join(err, stop(ctx))
		}
	})
	return err
}

func (b *Bot) onStop(stop func(context.Context) error) { b.stops = append(b.stops, stop) }

// onClose is onStop for a step that gets time of its own.
func (b *Bot) onClose(closer func(context.Context) error) {
	b.onStop(func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
		defer cancel()
		return closer(ctx)
	})
}

// Failed yields the reason why the bot cannot go on, such as a revoked token. The caller should then Stop it.
func (b *Bot) Failed() <-chan error { return b.failed }

func (b *Bot) fail(err error) {
	b.health.Fail()
	select {
	case b.failed <- err:
	default:
	}
}

// Settle does all that is due, and returns when the bot is idle.
func (b *Bot) Settle(ctx context.Context) error { return b.parts.Work.Settle(ctx) }

// Store returns the bot's component store.
func (b *Bot) Store() *componentstore.Store { return b.services.Store }

// Permissions returns what the invite link asks for.
func (b *Bot) Permissions() discord.Permissions { return b.parts.Permissions() }

// Commands returns the commands that the bot declares.
func (b *Bot) Commands() wiring.Commands { return b.parts.Commands }

// Handler serves Discord's signed interaction requests, at whatever path it is mounted.
func (b *Bot) Handler() http.Handler {
	return endpoint.New(b.config.Env.PublicKey, b.config.Now, b.parts.Intake.Serve)
}
