// Package app runs plugins as a bot. [Main] gives a program its command line, settings, logging and orderly shutdown.
package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/redact"
)

type commandLine struct {
	Run      runCommand      `cmd:"" help:"Connect to Discord and serve until interrupted."`
	Commands commandsCommand `cmd:"" help:"Compare or sync the commands that Discord lists."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
}

// program is what every subcommand works on.
type program struct{ plugins []framework.Plugin }

// Main runs the command line of a bot that consists of the plugins, and exits.
// Settings come from the environment, .env, bot.toml and locales/ in the working directory.
//
// It replaces disgo's JSON codec with a faster one, which affects every use of disgo in the process.
func Main(plugins ...framework.Plugin) {
	codec.Install()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	if err := execute(&program{plugins}); err != nil {
		fmt.Fprintln(os.Stderr, "error:", redact.String(err.Error()))
		os.Exit(1)
	}
	os.Exit(0)
}

func execute(p *program) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command := kong.Parse(&commandLine{}, kong.Description("A Discord bot built on Buttonwood."), kong.BindTo(ctx, (*context.Context)(nil)))
	return command.Run(p)
}
