package app

import (
	"context"
	"errors"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/host"
)

// shutdownGrace is the time that handlers get to finish. With the flush after it,
// a shutdown fits the 30 seconds that service managers commonly allow.
const shutdownGrace = 20 * time.Second

type runCommand struct{}

func (runCommand) Run(ctx context.Context, p *program) error {
	config, err := p.connected()
	if err != nil {
		return err
	}
	bot, err := host.Start(ctx, config)
	if err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being told to stop is no failure
		}
		return err
	}
	config.Log.Info("started", "version", version(), "plugins", len(p.plugins))
	select {
	case <-ctx.Done():
		config.Log.Info("stopping")
	case err = <-bot.Failed():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	return errors.Join(err, bot.Stop(ctx))
}
