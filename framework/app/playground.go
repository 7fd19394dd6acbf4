package app

import (
	"context"
	"log/slog"
	"os"

	"github.com/buttonwood-go/buttonwood/framework/playground"
)

type playgroundCommand struct {
	Addr  string `placeholder:"HOST:PORT" help:"Where on loopback to serve the page. The default is 127.0.0.1:8080, or a free port if that is taken."`
	NoBot bool   `help:"Run only the emulator and the page, and print the settings for a bot in another process."`
}

// Run reads no .env: nothing in it may reach the playground, or keep it from starting.
func (c playgroundCommand) Run(ctx context.Context, p *program) error {
	var level slog.Level
	_ = level.UnmarshalText([]byte(os.Getenv("LOG_LEVEL"))) // anything else leaves it at info
	log := newLogger(level)
	slog.SetDefault(log)
	return playground.Run(ctx, playground.Config{Addr: c.Addr, NoBot: c.NoBot, Plugins: p.plugins, Files: os.DirFS("."), Log: log})
}
