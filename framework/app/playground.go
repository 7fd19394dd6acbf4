package app

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

type playgroundCommand struct {
	Addr  string `placeholder:"HOST:PORT" help:"Where on loopback to serve the page. The default is 127.0.0.1:8080, or a free port if that is taken."`
	NoBot bool   `help:"Run only the emulator and the page, and print the settings for a bot in another process."`
	Watch bool   `help:"Rebuild the bot whenever its source is saved, and swap it under the open page."`
	Keep  bool   `help:"Hold the world and its database across runs, under .playground/."`
}

// World gives the playground a guild that suits the bot. Pass it to [Main] with the plugins; nothing else reads it.
func World(world playground.World) framework.Plugin {
	return framework.Plugin{Name: "playground-world", Essential: true, Options: worldCarrier{fx.Options(), world}}
}

type worldCarrier struct {
	fx.Option
	world playground.World
}

// Run reads no .env: nothing in it may reach the playground, or keep it from starting.
func (c playgroundCommand) Run(ctx context.Context, p *program) error {
	var level slog.Level
	_ = level.UnmarshalText([]byte(os.Getenv("LOG_LEVEL"))) // anything else leaves it at info
	log := newLogger(level)
	slog.SetDefault(log)
	return playground.Run(ctx, playground.Config{
		Addr: c.Addr, NoBot: c.NoBot, Watch: c.Watch, Keep: c.folder(), Plugins: p.plugins, World: p.world, Files: os.DirFS("."), Log: log,
	})
}

// folder is named after the program, since several may be run from one place.
func (c playgroundCommand) folder() string {
	switch {
	case !c.Keep:
		return ""
	case c.NoBot:
		return filepath.Join(".playground", "no-bot")
	}
	return filepath.Join(".playground", strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
}
