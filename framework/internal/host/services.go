package host

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"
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

// ErrNoToken is for work that needs Discord when no token is set.
var ErrNoToken = errors.New("DISCORD_TOKEN is not set: put the bot's token in the environment or in .env, or try the command `playground`, which needs none")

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

// opening returns the step that opens the database and brings the core schema up to date.
func opening(open func(context.Context, string) (*bun.DB, error)) step {
	return func(b *Bot, ctx context.Context) error {
		db, err := open(ctx, b.config.Env.DatabaseURL)
		if err != nil {
			return err
		}
		b.services.DB = db
		b.onStop(func(context.Context) error { return db.Close() })
		// The plugins' migrations wait until the plugins have been checked, and so do errors in them.
		// But a newer version of a plugin must keep the core schema and the sweep from writing, too.
		states, _ := migrations.Status(ctx, db, MigrationSets(b.config.Plugins)...)
		if err := migrations.RefuseNewer(states); err != nil {
			return err
		}
		return migrations.Apply(ctx, db, migrations.Core)
	}
}

func (b *Bot) openSweepingServices(ctx context.Context) error { return b.openServices(ctx, true) }

func (b *Bot) openServices(ctx context.Context, sweep bool) (err error) {
	c, s := b.config, &b.services
	*s = wiring.Services{DB: s.DB, Log: c.Log, Now: c.Now, Files: c.Files, DevGuild: c.Env.DevGuildID, DeferAfter: c.DeferAfter, Trace: b.tracer()}
	if s.Now == nil {
		s.Now = time.Now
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
		store.Lead = NeverLead
	}
	if s.Store, err = componentstore.New(ctx, s.DB, store); err != nil {
		return err
	}
	b.onClose(s.Store.Close)

	s.Client, err = restclient.New(restclient.Config{
		Token: c.Env.Token, URL: c.Env.APIURL, Log: c.Log, IDs: s.Store,
		Cluster:        s.Cluster,
		OnUnauthorized: func() { b.fail(ErrTokenRejected) }, OnRateLimited: b.metrics.RateLimited,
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
	if b.parts, err = wiring.Assemble(s, b.config.Plugins); err != nil {
		return err
	}
	b.onClose(func(ctx context.Context) error {
		if b.app == nil {
			return nil
		}
		return b.app.Stop(ctx) // only the hooks that were started
	})
	b.onStop(b.parts.Work.Stop)
	if err := migrations.Apply(ctx, s.DB, MigrationSets(b.config.Plugins)...); err != nil {
		return err
	}
	blame := &blame{}
	options := []fx.Option{
		fx.WithLogger(func() fxevent.Logger { return blame }),
		fx.Supply(s.DB, s.Store, s.Log),
		fx.Provide(s.Client.Rest, b.metrics.Registerer),
		b.parts.Plugins,
	}
	if b.config.Options != nil {
		options = append(options, b.config.Options)
	}
	b.app = fx.New(options...)
	return blame.explain(b.app.Err())
}

func (b *Bot) start(ctx context.Context) error {
	if err := b.parts.Work.Start(ctx); err != nil {
		return err
	}
	return b.app.Start(ctx)
}
