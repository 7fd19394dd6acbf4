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
	"path/filepath"
	"sync"
	"time"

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
	// World describes the guild. The zero value is a small one for any bot.
	World World
	// Watch rebuilds this program whenever its source is saved, and swaps the bot. Each build is run with the
	// arguments of this process, and must reach [Run] again.
	Watch bool
	// Keep names a folder that holds the world and its database across runs. It must be new, empty or a playground's.
	Keep string
	// Files holds bot.toml and locales/; nil means neither.
	Files fs.FS
	// Log is the bot's logger; nil means [slog.Default].
	Log *slog.Logger
	// Out is told the page's URL once it is ready; nil means [os.Stdout].
	Out io.Writer
}

// Run serves the playground until ctx ends, and then returns nil.
// The bot gets the emulator's token and a database of its own, which Run removes unless [Config.Keep] is set.
func Run(ctx context.Context, config Config) error {
	err := run(ctx, config)
	if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return fmt.Errorf("playground: %w", err)
}

func run(ctx context.Context, config Config) (err error) {
	if parent := os.Getenv(peerVariable); parent != "" {
		return errors.Join(os.Unsetenv(peerVariable), serveAsChild(ctx, config, peer(parent)))
	}
	if config.Watch && config.NoBot {
		return errors.New("with no bot there is nothing to watch")
	}
	config.Out, config.Log = cmp.Or[io.Writer](config.Out, os.Stdout), cmp.Or(config.Log, slog.Default())
	listener, err := listen(ctx, config.Addr)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // serving closes it too

	discord, err := emulator.Start(emulator.Config{BotName: "Buttonwood", StableIDs: true})
	if err != nil {
		return err
	}
	defer discord.Close()

	s := &server{discord: discord, world: config.World, began: time.Now()}
	defer discord.Subscribe(s.changes.announce)()
	defer func() { err = errors.Join(err, s.folders.close()) }()
	if err := s.folders.open(config.Keep); err != nil {
		return err
	}
	if err := s.openWorld(); err != nil {
		return s.folders.explain(err)
	}
	defer func() { err = errors.Join(err, s.save()) }()

	if config.NoBot {
		err = s.furnisher.furnish(s.world)
	} else {
		s.bot = &bot{discord: discord, furnisher: &s.furnisher, changes: &s.changes, database: s.folders.database()}
		s.bot.become(botState{})
		defer func() { err = errors.Join(err, s.bot.close(ctx)) }()
		err = s.startBot(ctx, config)
	}
	if err == nil {
		err = s.greet(config.Out, listener.Addr())
	}
	if err != nil {
		return err
	}

	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if s.folders.kept() {
		chores.Go(func() { s.saveChanges(ctx, func(err error) { config.Log.Error(err.Error()) }) })
	}
	if s.rebuilder != nil {
		chores.Go(func() { s.rebuilder.watch(ctx) })
	}
	return s.serve(ctx, listener)
}

func (s *server) openWorld() error {
	guild, err := s.discord.AddGuild(emulator.Guild{Name: "Playground"})
	if err != nil {
		return err
	}
	s.guildID, s.furnisher.guildID, s.furnisher.discord = guild.ID, guild.ID, s.discord
	return s.load()
}

func (s *server) startBot(ctx context.Context, config Config) (err error) {
	b := s.bot
	if !config.Watch {
		b.next = func(context.Context) (program, error) { return &local{config: config, around: b.surroundings()}, nil }
		return s.folders.explain(b.restart(ctx, patience, nil))
	}
	if s.rebuilder, err = newRebuilder(ctx, b, s.folders.scratch, config.Out); err != nil {
		return err
	}
	b.next, b.lastGood = s.rebuilder.launch, &goodFiles{config.Files, filepath.Join(s.folders.scratch, "good")}
	if err := b.restart(ctx, patience, nil); err != nil && ctx.Err() == nil {
		s.rebuilder.say("The bot has a problem: %v", err) // and the next save may mend it
	}
	return ctx.Err()
}

func (s *server) greet(out io.Writer, addr net.Addr) error {
	greeting := fmt.Sprintf("The playground is at http://%s (Ctrl+C stops it)\n", addr)
	if s.folders.kept() {
		greeting += "The world and its database are kept in " + s.folders.home + "\n"
	}
	if s.rebuilder != nil {
		greeting += "Save a file to rebuild the bot\n"
	}
	if s.bot == nil {
		greeting += "Start your bot with these settings:\n" + s.connectionSettings() + "\n"
	}
	_, err := io.WriteString(out, greeting)
	return err
}

func (s *server) connectionSettings() string {
	return fmt.Sprintf("DISCORD_TOKEN=%s\nDISCORD_API_URL=%s\nDISCORD_GATEWAY_URL=%s", s.discord.Token(), s.discord.URL(), s.discord.GatewayURL())
}
