// Command community is the bot of a large programming server. Each feature is a plugin in a file of its own.
package main

import (
	"cmp"
	"embed"
	"io/fs"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/commands/help"
	"github.com/buttonwood-go/buttonwood/commands/plugins"
	"github.com/buttonwood-go/buttonwood/commands/settings"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func main() { app.Main(append(everything, app.World(world))...) }

var everything = []framework.Plugin{
	jobs.Plugin, publisher.Plugin, settings.Plugin, plugins.Plugin, help.Plugin, framework.TextPrefix("!"),
	forumPlugin, idlePlugin, moderationPlugin, mutePlugin, scamsPlugin, editsPlugin,
	tagsPlugin, welcomePlugin, statusPlugin, roomsPlugin, quotesPlugin,
}

//go:embed migrations
var migrations embed.FS

// migrationsOf returns one plugin's folder. A plugin that is a package of its own embeds just its own.
func migrationsOf(plugin string) fs.FS {
	folder, err := fs.Sub(migrations, "migrations/"+plugin)
	if err != nil {
		panic(err)
	}
	return folder
}

// withheld stands in a log for text that would reach new readers there.
const withheld = "(Not shown, since some who can read this log cannot read that channel.)"

// textOf includes what the message forwards.
func textOf(m discord.Message) string {
	text := m.Content
	for _, forwarded := range m.MessageSnapshots {
		text += "\n" + forwarded.Message.Content
	}
	return text
}

// quote shows a message's text and its files' names just as they were written.
func quote(m discord.Message) string {
	text := textOf(m)
	for _, file := range m.Attachments {
		text += "\n📎 " + file.Filename
	}
	return "> " + strings.ReplaceAll(framework.Escape(cmp.Or(strings.TrimSpace(text), "(no text)")), "\n", "\n> ")
}
