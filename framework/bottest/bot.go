// Package bottest tests plugins as users meet them: a real bot, on a real database, against a local Discord.
//
// Every action returns once the bot has settled, so tests need no sleeps. A handler's error or a breach of
// Discord's protocol fails the test, and a failed test prints what happened. Tests may run in parallel.
package bottest

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/settings"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// patience is how long anything may take before the test is failed as stuck.
const patience = 2 * time.Minute

// TB is the part of testing.TB that the kit uses.
type TB interface {
	Helper()
	Cleanup(func())
	TempDir() string
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Failed() bool
}

// Config adjusts a bot under test. The zero value is what [New] uses.
type Config struct {
	// Database is a DATABASE_URL. The default is a new SQLite file.
	Database string
	// Files holds bot.toml and locales/.
	Files fs.FS
	// HTTP delivers interactions as signed requests instead of gateway events.
	HTTP bool
	// Replicas, above one, runs that many bots on one PostgreSQL database. They take interactions in turn, over HTTP.
	Replicas int
	// DeferAfter replaces the 1.5 seconds after which a slow handler is deferred.
	DeferAfter time.Duration
	// StopGrace is how long Stop lets handlers finish before it cancels them. The default is two minutes.
	StopGrace time.Duration
	// DevGuild registers the commands in the test's guild only, as DEV_GUILD_ID does.
	DevGuild bool
	// Permissions are given to the bot besides those that its invite link asks for, as a guild's admin might.
	Permissions discord.Permissions
	// Options goes to fx at each start: fx.Populate to reach a service, fx.Replace or fx.Decorate to fake one.
	Options fx.Option
	// Discord configures the emulator. Its Deadline defaults to a minute here, so that a busy machine fails no test.
	Discord emulator.Config
}

// Bot is a running bot with a Discord of its own, which has one guild.
type Bot struct {
	// Discord is the emulator, for all that the kit has no method for. Call Settle after acting on it.
	Discord *emulator.Discord
	// GuildID is the guild, and ChannelID its channel "general", where users act.
	GuildID, ChannelID emulator.ID

	t       TB
	config  Config
	plugins []framework.Plugin
	invited *emulator.Permissions    // what the bot asked for when it last started
	system  *framework.CommandSystem // the last replica's
	journal journal
	turn    atomic.Uint64

	mu        sync.Mutex
	replicas  []*host.Bot
	unsettled []*emulator.Interaction
}

// New starts a bot with the plugins, and stops it when the test ends.
func New(t TB, plugins ...framework.Plugin) *Bot {
	t.Helper()
	return Config{}.New(t, plugins...)
}

// New is like the function [New], with this configuration.
func (c Config) New(t TB, plugins ...framework.Plugin) *Bot {
	t.Helper()
	b := c.prepare(t, plugins)
	b.Start()
	return b
}

// StartError returns what keeps the plugins from starting, such as mistakes in their declarations, or nil.
func (c Config) StartError(t TB, plugins ...framework.Plugin) error {
	t.Helper()
	return c.prepare(t, plugins).start()
}

func (c Config) prepare(t TB, plugins []framework.Plugin) *Bot {
	t.Helper()
	c.Discord.Deadline = cmp.Or(c.Discord.Deadline, time.Minute)
	b := &Bot{t: t, config: c, plugins: plugins}
	var err error
	if c.Database == "" {
		b.config.Database, err = newSQLite(t.TempDir())
		b.must(err, "make a database")
	}
	b.Discord, err = emulator.Start(c.Discord)
	b.must(err, "start the emulator")
	t.Cleanup(b.Discord.Close)
	guild, err := b.Discord.AddGuild(emulator.Guild{Name: "Test"})
	b.must(err, "add a guild")
	b.GuildID, b.ChannelID = guild.ID, guild.Channels[0].ID
	if c.HTTP || c.Replicas > 1 {
		server := httptest.NewServer(http.HandlerFunc(b.balance))
		t.Cleanup(server.Close)
		b.Discord.SetInteractionsURL(server.URL)
	}
	t.Cleanup(func() {
		t.Helper()
		b.Stop()
		b.judge()
	})
	return b
}

// Start starts a bot that has been stopped. If plugins are given, they replace the ones it had.
func (b *Bot) Start(plugins ...framework.Plugin) {
	b.t.Helper()
	if len(b.running()) > 0 {
		b.t.Fatalf("the bot is running already; use Stop first, or Restart")
	}
	if len(plugins) > 0 {
		b.plugins = plugins
	}
	b.must(b.start(), "start the bot")
	b.Settle()
}

func (b *Bot) start() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	config := host.Config{
		Plugins: b.plugins, Files: b.config.Files, Now: b.Discord.Now, Options: fx.Populate(&b.system), DeferAfter: b.config.DeferAfter,
		OwnServer: b.config.HTTP || b.config.Replicas > 1, Trace: b.journal.trace, Invite: b.invite,
		Log: slog.New(slog.NewTextHandler(&b.journal, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Env: settings.Env{
			Token: b.Discord.Token(), APIURL: b.Discord.URL(), PublicKey: b.Discord.PublicKey(), DatabaseURL: b.config.Database, SyncCommands: true,
		},
		Attach: shards.Attach{Command: b.Discord.Command, Listen: func(intents gateway.Intents, deliver func(string, []byte)) func() {
			return b.Discord.Attach(emulator.Intents(intents), deliver)
		}},
	}
	if b.config.Options != nil {
		config.Options = fx.Options(config.Options, b.config.Options)
	}
	if b.config.DevGuild {
		config.Env.DevGuildID = snowflake.ID(b.GuildID)
	}
	for range max(1, b.config.Replicas) {
		replica, err := host.Start(ctx, config)
		if err != nil {
			return err
		}
		b.mu.Lock()
		b.replicas = append(b.replicas, replica)
		b.mu.Unlock()
		// As in production, only one replica holds the gateway.
		config.Attach.Listen = func(gateway.Intents, func(string, []byte)) func() { return func() {} }
	}
	return nil
}

// Stop shuts the bot down in good order. Discord goes on without it.
func (b *Bot) Stop() {
	b.t.Helper()
	b.mu.Lock()
	replicas := b.replicas
	b.replicas = nil
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(b.config.StopGrace, patience))
	defer cancel()
	for _, replica := range replicas {
		if err := replica.Stop(ctx); err != nil {
			b.t.Errorf("stop the bot: %v", err)
		}
	}
}

// Restart stops the bot and starts it with nothing in memory. If plugins are given, they replace the ones it had.
func (b *Bot) Restart(plugins ...framework.Plugin) {
	b.t.Helper()
	b.Stop()
	b.Start(plugins...)
}

// Skip moves the clock of both the bot and Discord forward. It stops at each deadline and job on its way, up to 500,
// and at the end runs the routines that fell due and sweeps idle IDs.
func (b *Bot) Skip(by time.Duration) {
	b.t.Helper()
	b.Settle()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b.must(host.Skip(ctx, by, b.Discord.Skip, b.running()...), "skip")
}

// Inject makes Discord's REST API go wrong; see [emulator.Fault].
func (b *Bot) Inject(fault emulator.Fault) *emulator.Injection {
	injection := b.Discord.Inject(fault)
	b.t.Cleanup(injection.Remove) // a request on hold would keep the bot from stopping
	return injection
}

// Settle returns once the bot has nothing left to do. Actions call it themselves.
func (b *Bot) Settle() {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b.mu.Lock()
	unsettled := b.unsettled
	b.unsettled = nil
	b.mu.Unlock()
	if len(b.running()) == 0 {
		return
	}
	for _, interaction := range unsettled {
		<-interaction.Done() // over HTTP, only this shows that the bot has it
	}
	b.must(host.Settle(ctx, b.running()...), "wait for the bot to settle")
}

func (b *Bot) running() []*host.Bot {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.replicas[:len(b.replicas):len(b.replicas)]
}

func (b *Bot) balance(w http.ResponseWriter, r *http.Request) {
	replicas := b.running()
	if len(replicas) == 0 {
		http.Error(w, "the bot is stopped", http.StatusServiceUnavailable)
		return
	}
	replicas[b.turn.Add(1)%uint64(len(replicas))].Handler().ServeHTTP(w, r)
}

func (b *Bot) must(err error, what string) {
	b.t.Helper()
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
}
