package app

import (
	"log/slog"
	"os"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

// program is what every subcommand works on.
type program struct {
	plugins []framework.Plugin
	world   playground.World
}

// newProgram sets aside what [World] returned, which is no part of the bot.
func newProgram(plugins []framework.Plugin) *program {
	p := new(program)
	for _, plugin := range plugins {
		if carrier, ok := plugin.Options.(worldCarrier); ok {
			p.world = carrier.world
		} else {
			p.plugins = append(p.plugins, plugin)
		}
	}
	return p
}

// configured reads the settings of the working directory. Overrides have the form NAME=value.
func (p *program) configured(overrides ...string) (host.Config, error) {
	env, err := settings.LoadEnv(".", append(os.Environ(), overrides...))
	return host.Config{Plugins: p.plugins, Env: env, Files: os.DirFS("."), Log: newLogger(env.LogLevel, env.Token)}, err
}

// connected is configured for a subcommand that talks to Discord.
func (p *program) connected() (host.Config, error) {
	config, err := p.configured()
	if err == nil && config.Env.Token == "" {
		err = host.ErrNoToken
	}
	return config, err
}

func newLogger(level slog.Level, secrets ...string) *slog.Logger {
	return slog.New(redact.Handler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}), secrets...))
}
