package app

import (
	"context"
	"errors"
	"net/http"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
)

// Bot is a bot inside a program that has a main function of its own.
type Bot struct{ host *host.Bot }

// Start starts a bot whose interactions arrive through [Bot.Handler]. It reads the same settings
// as [Main], needs DISCORD_PUBLIC_KEY, and opens the gateway only if a plugin needs events.
// [Config.Start] takes the settings from the caller instead, and can run on the gateway alone.
func Start(ctx context.Context, plugins ...framework.Plugin) (*Bot, error) {
	config, err := newProgram(plugins).connected()
	if err != nil {
		return nil, err
	}
	if config.Env.PublicKey == nil {
		return nil, errors.New("DISCORD_PUBLIC_KEY is not set: copy it from the application's page in the Developer Portal")
	}
	config.OwnServer = true
	return start(ctx, config)
}

func start(ctx context.Context, config host.Config) (*Bot, error) {
	bot, err := host.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Bot{bot}, nil
}

// Handler serves Discord's signed interaction requests, at whatever path it is mounted.
// Without a public key it refuses them all.
func (b *Bot) Handler() http.Handler { return b.host.Handler() }

// Failed yields the reason why the bot cannot go on, such as a revoked token. Stop it then.
func (b *Bot) Failed() <-chan error { return b.host.Failed() }

// Stop lets running handlers finish until ctx ends, and closes the bot. Stop the server first.
func (b *Bot) Stop(ctx context.Context) error { return b.host.Stop(ctx) }
