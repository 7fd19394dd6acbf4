// Package app runs plugins as a bot. [Main] gives a program its command line, settings, logging and orderly shutdown.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

type commandLine struct {
	Run        runCommand        `cmd:"" help:"Connect to Discord and serve until interrupted."`
	Playground playgroundCommand `cmd:"" help:"Try the bot in a browser, with no token and no Discord."`
	Doctor     doctorCommand     `cmd:"" help:"Check the setup, change nothing, and print the invite link."`
	Commands   commandsCommand   `cmd:"" help:"Compare or sync the commands that Discord lists."`
	IDs        idsCommand        `cmd:"" name:"ids" help:"Inspect or revoke stored component IDs."`
	Migrate    migrateCommand    `cmd:"" help:"Inspect the database's migrations."`
	DB         dbCommand         `cmd:"" help:"Move the database."`
	Version    versionCommand    `cmd:"" help:"Print the version."`
}

// The exit statuses, apart from 0.
const (
	exitFailure = 1
	exitUsage   = 2
	// exitRefused is sysexits.h's EX_CONFIG. It tells a service manager that Discord would refuse a restart too.
	exitRefused = 78
)

// Main runs the command line of a bot that consists of the plugins, and exits.
// Settings come from the environment, .env, bot.toml and locales/ in the working directory.
//
// It replaces disgo's JSON codec with a faster one, which affects every use of disgo in the process,
// and while the bot runs, [log/slog.Default] is the bot's logger. Unless GOGC is set, a busy bot collects garbage less often.
func Main(plugins ...framework.Plugin) {
	codec.Install()
	status, err := execute(newProgram(plugins), os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", redact.String(err.Error()))
	}
	os.Exit(status)
}

func execute(p *program, args []string) (status int, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	if len(args) == 0 {
		args = []string{"--help"}
	}
	options, err := p.pluginCommands()
	if err != nil {
		return exitFailure, err
	}
	parser := kong.Must(&commandLine{}, append(options, kong.Description("A Discord bot built on Buttonwood."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.BindTo(ctx, (*context.Context)(nil)))...)
	command, err := parser.Parse(args)
	if err != nil {
		return exitUsage, fmt.Errorf("%w (see --help)", err)
	}
	err = command.Run(p)
	if _, fatal := errors.AsType[*shards.FatalError](err); fatal || errors.Is(err, host.ErrTokenRejected) {
		return exitRefused, err
	}
	if err != nil {
		return exitFailure, err
	}
	return 0, nil
}
