package framework

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

// CommandSystem routes every interaction to its handler. A plugin asks for it
// to reload the bot, to switch plugins, to list the commands, or to translate outside a handler.
type CommandSystem struct {
	services wiring.Services
	plugins  []Plugin
	parser   ComponentIdParser
	table    atomic.Pointer[table]

	files    *reloader
	switches *switchboard
	chat     *chat
	settings *serverSettings
	offers   *offers
	report   reporter
	activity *workers.Activity

	seen       recentIDs
	handlers   *workers.Fair
	apologies  *workers.Fair
	stuckHooks stuckRuns
	parked     parking[*exchange]
	doorway    sync.Mutex // held to park, and to open a door
	// handling is the parent of every handler's context.
	handling context.Context
}

// Plugins returns the bot's plugins, in the order in which it lists them.
func (s *CommandSystem) Plugins() []Plugin { return slices.Clone(s.plugins) }

// Enabled reports whether the plugin is switched on in the guild. Outside a guild, all are.
func (s *CommandSystem) Enabled(guild snowflake.ID, plugin string) bool {
	return s.switches.on(guild, plugin)
}

// SetEnabled switches a plugin on or off in a guild, on every replica. While it is off its commands and
// components say so, and its listeners do not hear of that guild. None of its data is touched.
func (s *CommandSystem) SetEnabled(ctx context.Context, guild snowflake.ID, plugin string, on bool) error {
	return s.switches.set(ctx, guild, plugin, on)
}

// Translate returns the translation of key, for text that is not a reply; see [Interaction.T].
func (s *CommandSystem) Translate(language discord.Locale, key string, args ...Args) string {
	return s.files.current().translate(language, key, args)
}

// PreviewReload returns what [CommandSystem.Reload] would change, and writes nothing.
func (s *CommandSystem) PreviewReload(ctx context.Context) (Changes, error) {
	return s.files.preview(ctx)
}

// Reload rereads bot.toml and the translations, makes Discord's commands match the bot's, and puts the files in
// force all at once. Every other replica then rereads its own copy. A bad file gives a [*FileError] and changes nothing.
func (s *CommandSystem) Reload(ctx context.Context) (Changes, error) { return s.files.reload(ctx, nil) }

// ReloadVersion is Reload for the files that a preview saw, whose [Changes.Version] it takes.
// If they have been edited since, it gives [ErrFilesChanged] and changes nothing.
func (s *CommandSystem) ReloadVersion(ctx context.Context, version string) (Changes, error) {
	return s.files.reload(ctx, &version)
}
