package framework

import (
	"io/fs"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"go.uber.org/fx"
)

// Plugin is a feature that a bot adds with one line. Only Name is required.
//
// Its constructors may ask for any plugin's services, and for rest.Rest, *bun.DB, *slog.Logger,
// *componentstore.Store, prometheus.Registerer, fx.Lifecycle, [*CommandSystem], [*Background], [Cluster], [Clock], [Settings] and [ServerSettings].
type Plugin struct {
	// Name identifies the plugin in bot.toml, in its migration history and to users:
	// up to 32 lower-case letters, digits, - and _.
	Name string
	// Description is one sentence for a guild's managers.
	Description string
	// Requires names the plugins that the bot must also have.
	Requires []string
	// Essential keeps guilds from switching the plugin off.
	Essential bool

	// Commands are constructors, each returning a [Command] and perhaps an error.
	Commands []any
	// Services are constructors of things that other constructors ask for.
	Services []any
	// Subcommands are added to the bot's command line.
	Subcommands []Subcommand
	// Options is for whatever else fx can do.
	Options fx.Option
	// Middleware wraps all of this plugin's interactions.
	Middleware []Middleware

	// Intents are those that the plugin's listeners need.
	Intents gateway.Intents
	// Permissions are those that the invite link should ask for, besides those of [Route.RequireBot].
	Permissions discord.Permissions

	// Migrations holds files named like 0001_tickets.sql, for both databases or in the folders sqlite and postgres.
	// They may sit in a folder called migrations.
	Migrations fs.FS
	// Translations holds files named like en-US.toml. They may sit in a folder called locales.
	Translations fs.FS
	// Settings declares the plugin's table in bot.toml; see [SettingsFrom].
	Settings SettingsDeclaration
	// ServerSettings declares what each server's managers can set; see [ServerSettingsOf].
	ServerSettings ServerSettingsDeclaration
}

// Command is a unit of a plugin: some routes and the state that their handlers share.
type Command interface {
	// Setup is called once, before any handler. A command that makes components keeps ids.
	Setup(ids ComponentIdGenerator) []Route
}

// Clock tells the time. Use it instead of time.Now, so that tests and the playground can skip ahead.
type Clock interface {
	Now() time.Time
}

type clockFunc func() time.Time

func (f clockFunc) Now() time.Time { return f() }
