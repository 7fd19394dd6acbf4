package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/collector"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/doctor"
)

// With the flush after them, the drain and the handlers' grace fit the 30 seconds that service managers commonly allow.
const (
	defaultDrain  = 5 * time.Second
	shutdownGrace = 20 * time.Second
)

// adviceTimeout is all that a start may spend on a warning.
const adviceTimeout = 2 * time.Second

type runCommand struct{}

func (runCommand) Run(ctx context.Context, p *program) error {
	config, err := p.connected()
	if err != nil {
		return err
	}
	slog.SetDefault(config.Log)
	collector.Pace()
	bot, err := host.Start(ctx, config)
	if err != nil {
		if ctx.Err() != nil {
			return nil // being told to stop is no failure
		}
		return err
	}
	warnIfUndeliverable(ctx, config)
	config.Log.Info("started", "version", version(), "plugins", len(p.plugins))
	select {
	case <-ctx.Done():
		drain(bot, config)
		config.Log.Info("stopping")
	case err = <-bot.Failed():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	return errors.Join(err, bot.Stop(ctx))
}

// warnIfUndeliverable does not stop the bot: Discord accepts an endpoint URL only while something answers there.
func warnIfUndeliverable(ctx context.Context, config host.Config) {
	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	if reason := doctor.Undeliverable(ctx, config); reason != "" {
		config.Log.Warn(reason)
	}
}

// drain serves on for a while if there may be a load balancer, and a /readyz to tell it.
func drain(bot *host.Bot, config host.Config) {
	if config.Env.AdminAddr == "" || config.Env.InteractionsAddr == "" {
		return
	}
	pause := cmp.Or(config.Env.ShutdownDrain, defaultDrain)
	bot.Drain()
	config.Log.Info("draining", "for", pause)
	time.Sleep(pause)
}
