package app

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/settings"
)

var errNoToken = errors.New("DISCORD_TOKEN is not set: put the bot's token in the environment or in .env, or try the command `playground`, which needs none")

// Bot is a bot inside a program that has an HTTP server of its own.
type Bot struct{ host *host.Bot }

// Start starts a bot whose interactions arrive through [Bot.Handler]. It reads the same settings
// as [Main], needs DISCORD_PUBLIC_KEY, and opens the gateway only if a plugin needs events.
func Start(ctx context.Context, plugins ...framework.Plugin) (*Bot, error) {
	config, err := (&program{plugins}).connected()
	if err != nil {
		return nil, err
	}
	if config.Env.PublicKey == nil {
		return nil, errors.New("DISCORD_PUBLIC_KEY is not set: copy it from the application's page in the Developer Portal")
	}
	config.OwnServer = true
	bot, err := host.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Bot{bot}, nil
}

// Handler serves Discord's signed interaction requests, at whatever path it is mounted.
func (b *Bot) Handler() http.Handler { return b.host.Handler() }

// Failed yields the reason why the bot cannot go on, such as a revoked token. Stop it then.
func (b *Bot) Failed() <-chan error { return b.host.Failed() }

// Stop lets running handlers finish until ctx ends, and closes the bot. Stop the server first.
func (b *Bot) Stop(ctx context.Context) error { return b.host.Stop(ctx) }

// configured reads the settings of the working directory.
func (p *program) configured() (host.Config, error) {
	env, err := settings.LoadEnv(".", os.Environ())
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: env.LogLevel}))
	return host.Config{Plugins: p.plugins, Env: env, Files: os.DirFS("."), Log: log}, err
}

// connected is configured for a subcommand that talks to Discord.
func (p *program) connected() (host.Config, error) {
	config, err := p.configured()
	if err == nil && config.Env.Token == "" {
		err = errNoToken
	}
	return config, err
}
