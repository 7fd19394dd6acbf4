package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

type commandsCommand struct {
	Diff diffCommand `cmd:"" help:"Show how Discord's commands differ from the bot's, and change nothing."`
	Sync syncCommand `cmd:"" help:"Make Discord's commands match the bot's."`
}

type diffCommand struct{}

func (diffCommand) Run(ctx context.Context, p *program) error {
	return p.printChanges(ctx, host.Inspect, wiring.Commands.Diff)
}

type syncCommand struct{}

func (syncCommand) Run(ctx context.Context, p *program) error {
	return p.printChanges(ctx, host.Open, wiring.Commands.Sync)
}

func (p *program) printChanges(
	ctx context.Context,
	open func(context.Context, host.Config) (*host.Bot, error),
	find func(wiring.Commands, context.Context) ([]commandset.Change, error),
) error {
	config, err := p.connected()
	if err != nil {
		return err
	}
	bot, err := open(ctx, config)
	if err != nil {
		return err
	}
	changes, err := find(bot.Commands(), ctx)
	for _, change := range changes {
		fmt.Println(change)
	}
	if err == nil && len(changes) == 0 {
		fmt.Println("Discord's commands match the bot's.")
	}
	select {
	case err = <-bot.Failed():
	default:
	}
	return errors.Join(err, bot.Stop(context.WithoutCancel(ctx)))
}
