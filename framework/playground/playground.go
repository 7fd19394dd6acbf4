// Package playground runs a bot against the emulator and serves a chat page on which to try it.
// It needs no token, no Discord and no database of the caller's.
//
// Every bot built on app.Main has it as the playground command; docs/playground.md describes the page.
package playground

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// Config says which bot to run, and where to serve the page.
type Config struct {
	// Addr is where the page listens, and must be on loopback.
	// If it is empty that is 127.0.0.1:8080, or a free port if 8080 is taken.
	Addr string
	// NoBot runs only the emulator and the page, for a bot in another process.
	NoBot   bool
	Plugins []framework.Plugin
	// Files holds bot.toml and locales/; nil means neither.
	Files fs.FS
	// Log is the bot's logger; nil means [slog.Default].
	Log *slog.Logger
	// Out is told the page's URL once it is ready; nil means [os.Stdout].
	Out io.Writer
}

// Run serves the playground until ctx ends, and then returns nil.
// The bot gets the emulator's token and a throwaway database, which Run removes.
func Run(ctx context.Context, config Config) error {
	err := run(ctx, config)
	if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return fmt.Errorf("playground: %w", err)
}

func run(ctx context.Context, config Config) (err error) {
	listener, err := listen(ctx, config.Addr)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // serving closes it too

	discord, err := emulator.Start(emulator.Config{BotName: "Buttonwood"})
	if err != nil {
		return err
	}
	defer discord.Close()

	s := &server{discord: discord}
	if s.guildID, err = furnish(discord); err != nil {
		return err
	}
	defer discord.Subscribe(s.changes.announce)()

	if !config.NoBot {
		if s.bot, err = startBot(ctx, config, discord, &s.changes); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.bot.close(ctx)) }()
	}
	if err := s.greet(cmp.Or[io.Writer](config.Out, os.Stdout), listener.Addr()); err != nil {
		return err
	}
	return s.serve(ctx, listener)
}

func (s *server) greet(out io.Writer, addr net.Addr) error {
	greeting := fmt.Sprintf("The playground is at http://%s (Ctrl+C stops it)\n", addr)
	if s.bot == nil {
		greeting += "Start your bot with these settings:\n" + s.connectionSettings() + "\n"
	}
	_, err := io.WriteString(out, greeting)
	return err
}

func (s *server) connectionSettings() string {
	return fmt.Sprintf("DISCORD_TOKEN=%s\nDISCORD_API_URL=%s\nDISCORD_GATEWAY_URL=%s", s.discord.Token(), s.discord.URL(), s.discord.GatewayURL())
}
