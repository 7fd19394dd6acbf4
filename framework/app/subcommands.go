package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
)

// pluginCommand is a [framework.Subcommand] on the command line.
type pluginCommand struct {
	Args []string `arg:"" optional:"" passthrough:"all"`

	declared framework.Subcommand
}

func (c *pluginCommand) Run(ctx context.Context, p *program) error {
	config, err := p.configured()
	if err != nil {
		return err
	}
	var run framework.SubcommandFunc
	config.Options = fx.Module("subcommand "+c.declared.Name, fx.Provide(c.declared.New), fx.Populate(&run))
	bot, err := host.Open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(run(ctx, c.Args), bot.Stop(context.WithoutCancel(ctx)))
}

// pluginCommands refuses a name that is taken, which kong would let one of the two hide.
func (p *program) pluginCommands() (options []kong.Option, err error) {
	if !slices.ContainsFunc(p.plugins, func(plugin framework.Plugin) bool { return len(plugin.Subcommands) > 0 }) {
		return nil, nil // most bots, whose start need not build the command line twice
	}
	owners := map[string]string{}
	for _, own := range kong.Must(&commandLine{}).Model.Children {
		owners[own.Name] = "the framework"
	}
	for _, plugin := range p.plugins {
		for _, declared := range plugin.Subcommands {
			if declared.Name == "" || declared.New == nil {
				return nil, fmt.Errorf("plugin %s: a Subcommand needs a Name and a constructor in New", plugin.Name)
			}
			if owner, taken := owners[declared.Name]; taken {
				return nil, fmt.Errorf("plugin %s: %s already has the subcommand %s", plugin.Name, owner, declared.Name)
			}
			owners[declared.Name] = "plugin " + plugin.Name
			options = append(options, kong.DynamicCommand(declared.Name, declared.Help, "", &pluginCommand{declared: declared}))
		}
	}
	return options, nil
}
