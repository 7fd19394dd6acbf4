package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/disgoorg/disgo/rest"
	"go.uber.org/fx"
	"go.uber.org/fx/fxevent"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

// ErrTokenRejected is Discord's 401 on the bot's token.
var ErrTokenRejected = errors.New("the token was rejected by Discord: reset it on the Bot page of the Developer Portal, and set DISCORD_TOKEN to the new one")

// MigrationSets returns the core schema and those of the plugins.
func MigrationSets(plugins []framework.Plugin) []migrations.Set {
	sets := []migrations.Set{migrations.Core}
	for _, plugin := range plugins {
		if plugin.Migrations != nil {
			sets = append(sets, migrations.Set{Name: plugin.Name, FS: plugin.Migrations})
		}
	}
	return sets
}

func (b *Bot) lockProcess(context.Context) error {
	unlock, err := database.LockProcess(b.config.Env.DatabaseURL)
	if err == nil {
		b.onStop(func(context.Context) error { unlock(); return nil })
	}
	return err
}

func (b *Bot) openServices(ctx context.Context) error { return b.open(ctx, true) }

func (b *Bot) openToolServices(ctx context.Context) error { return b.open(ctx, false) }

func (b *Bot) open(ctx context.Context, sweep bool) (err error) {
	c, s := b.config, &b.services
	*s = wiring.Services{Log: c.Log, Now: c.Now, Files: c.Files, DevGuild: c.Env.DevGuildID, DeferAfter: c.DeferAfter, Trace: c.Trace}

	if s.DB, err = database.Open(ctx, c.Env.DatabaseURL); err != nil {
		return err
	}
	b.onStop(func(context.Context) error { return s.DB.Close() })
	// Plugins' migrations wait until the plugins have been checked.
	if err := migrations.Apply(ctx, s.DB, migrations.Core); err != nil {
		return err
	}

	if s.Cluster, err = cluster.New(ctx, s.DB, c.Log); err != nil {
		return err
	}
	b.onStop(func(context.Context) error { s.Cluster.Close(); return nil })

	store := componentstore.Config{
		SweepInterval: c.Env.SweepInterval, IdleLimit: c.Env.IdleLimit, CacheSize: c.Env.CacheSize,
		Now: c.Now, Logger: c.Log, Lead: s.Cluster.Lead,
	}
	if !sweep {
		store.Lead = func(context.Context, string, func(context.Context)) {}
	}
	if s.Store, err = componentstore.New(ctx, s.DB, store); err != nil {
		return err
	}
	b.onClose(s.Store.Close)

	s.Client, err = restclient.New(restclient.Config{
		Token: c.Env.Token, URL: c.Env.APIURL, Log: c.Log, IDs: wiring.Gate{Store: s.Store},
		OnUnauthorized: func() { b.fail(ErrTokenRejected) },
	})
	if err != nil {
		return err
	}
	b.onClose(func(ctx context.Context) error { s.Client.Close(ctx); return nil })
	return nil
}

// wire has fx build the plugins' services and commands.
func (b *Bot) wire(ctx context.Context) (err error) {
	s := b.services
	if b.engine, err = framework.NewEngine(s, b.config.Plugins); err != nil {
		return err
	}
	b.onClose(func(ctx context.Context) error {
		if b.app == nil {
			return nil
		}
		return b.app.Stop(ctx) // only the hooks that were started
	})
	b.onStop(b.engine.Stop)
	if err := migrations.Apply(ctx, s.DB, MigrationSets(b.config.Plugins)...); err != nil {
		return err
	}
	blame := &blame{}
	options := []fx.Option{
		fx.WithLogger(func() fxevent.Logger { return blame }),
		fx.Supply(s.DB, s.Store, s.Log),
		fx.Provide(func() rest.Rest { return s.Client.Rest() }),
		b.engine.Options(),
	}
	if b.config.Options != nil {
		options = append(options, b.config.Options)
	}
	b.app = fx.New(options...)
	if err = b.app.Err(); err != nil && blame.module != "" {
		return fmt.Errorf("%s: %w", blame.module, err)
	}
	return err
}

func (b *Bot) start(ctx context.Context) error {
	if err := b.engine.Start(ctx); err != nil {
		return err
	}
	return b.app.Start(ctx)
}

// blame notes in which plugin fx first failed, which fx's own errors leave out.
type blame struct{ module string }

func (b *blame) LogEvent(event fxevent.Event) {
	if b.module != "" {
		return
	}
	if provided, ok := event.(*fxevent.Provided); ok && provided.Err != nil {
		b.module = provided.ModuleName
	}
	if invoked, ok := event.(*fxevent.Invoked); ok && invoked.Err != nil {
		b.module = invoked.ModuleName
	}
}
