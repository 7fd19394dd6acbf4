package host

import (
	"context"
	"errors"
	"time"

	"go.uber.org/fx"
	"go.uber.org/fx/fxevent"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

// ErrNoToken is for work that needs Discord when no token is set.
var ErrNoToken = errors.New("DISCORD_TOKEN is not set: put the bot's token in the environment or in .env, or try the command `playground`, which needs none")

// ErrTokenRejected is Discord's 401 on the bot's token.
var ErrTokenRejected = errors.New("the token was rejected by Discord: reset it on the Bot page of the Developer Portal, and set DISCORD_TOKEN to the new one")

func (b *Bot) openSweepingServices(ctx context.Context) error { return b.openServices(ctx, true) }

func (b *Bot) openServices(ctx context.Context, sweep bool) (err error) {
	c, s := b.config, &b.services
	*s = wiring.Services{DB: b.pools.Framework, Log: c.Log, Now: c.Now, Files: c.Files, DevGuild: c.Env.DevGuildID, DeferAfter: c.DeferAfter, Trace: b.tracer()}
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
		Token: c.Env.Token, URL: c.Env.APIURL, Log: c.Log, IDs: lastingIDs{s.Store, b.trial},
		Cluster:        s.Cluster,
		OnUnauthorized: func() { b.fail(ErrTokenRejected) }, OnRateLimited: b.metrics.RateLimited,
	})
	if err != nil {
		return err
	}
	b.shareRateLimit()
	b.onClose(func(ctx context.Context) error { s.Client.Close(ctx); return nil })
	return nil
}

// wire has fx build the plugins' services and commands.
func (b *Bot) wire(context.Context) (err error) {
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
	if b.schemaErr != nil {
		return b.schemaErr
	}
	blame := &blame{}
	options := []fx.Option{
		fx.WithLogger(func() fxevent.Logger { return blame }),
		fx.Supply(b.pools.Plugins, s.Store, s.Log),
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
