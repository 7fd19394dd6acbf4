package app

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
)

// Config starts a bot inside a program that has a set-up of its own. Neither the environment nor .env is read.
type Config struct {
	// Token is the bot's token. It is required.
	Token string
	// Database is the path of a SQLite file, or a postgres:// URL. The default is data/bot.db.
	Database string
	// Log gets the bot's log, with tokens removed. The default is [slog.Default].
	Log *slog.Logger
	// Files holds bot.toml and locales/, and may be nil.
	Files fs.FS
	// PublicKey is the application's key, in hexadecimal. With it, interactions arrive through [Bot.Handler];
	// without it, over the gateway.
	PublicKey string
	// Settings holds any of the other settings of .env by name, such as "SHARD_COUNT".
	Settings map[string]string
}

// Start starts a bot with the plugins. ctx only limits the start.
func (c Config) Start(ctx context.Context, plugins ...framework.Plugin) (*Bot, error) {
	env, err := settings.FromValues("app.Config", c.Settings, map[string]string{
		"DISCORD_TOKEN": c.Token, "DATABASE_URL": c.Database, "DISCORD_PUBLIC_KEY": c.PublicKey,
	})
	if err != nil {
		return nil, err
	}
	if env.Token == "" {
		return nil, errors.New("app.Config has no Token")
	}
	return start(ctx, host.Config{Plugins: plugins, Env: env, Files: c.Files, Log: c.Log, OwnServer: env.PublicKey != nil})
}
