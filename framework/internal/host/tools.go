package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/buttonwood-go/buttonwood/internal/database"
)

// noToken has the form of a token, for a client that sends nothing.
const noToken = "MQ.no.token"

// NeverLead is the componentstore.Config.Lead of a tool, which leaves the sweep to the bot.
func NeverLead(context.Context, string, func(context.Context)) {}

// Open migrates the database and builds the bot without running it, for a command-line tool that works beside
// a running one. Without a token, every request to Discord fails unsent.
func Open(ctx context.Context, config Config) (*Bot, error) {
	return assemble(ctx, config, toolSteps(database.Creates)...)
}

func toolSteps(may database.Access) []step {
	return []step{opening(may), (*Bot).migrate, (*Bot).openToolServices, (*Bot).wire, (*Bot).keepMigrations}
}

// Inspect is Open for a tool that must not change the database. If the bot cannot be built on it without a write,
// as before its first start or after an upgrade, Inspect builds it on a temporary one.
func Inspect(ctx context.Context, config Config) (*Bot, error) {
	bot, obstacle := assemble(ctx, config, toolSteps(database.Reads)...)
	if obstacle == nil {
		return bot, nil
	}
	bot, err := assemble(ctx, config, slices.Concat([]step{(*Bot).useTemporaryDatabase}, toolSteps(database.Creates))...)
	if err == nil && !errors.Is(obstacle, database.ErrNoFile) {
		bot.config.Log.Warn("the database cannot be used as it is, so guilds that once had commands of their own are not checked", "reason", obstacle)
	}
	return bot, err
}

func (b *Bot) useTemporaryDatabase(context.Context) error {
	dir, err := os.MkdirTemp("", "buttonwood-")
	if err == nil {
		b.onStop(func(context.Context) error { return os.RemoveAll(dir) })
		b.config.Env.DatabaseURL = filepath.Join(dir, "bot.db")
	}
	return err
}

func (b *Bot) openToolServices(ctx context.Context) error {
	offline := b.config.Env.Token == ""
	if offline {
		b.config.Env.Token = noToken
	}
	err := b.openServices(ctx, false)
	if err == nil && offline {
		b.services.Client.Close(ctx)
	}
	return err
}
