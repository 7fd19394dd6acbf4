package app_test

import (
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

// The playground opens on a guild that suits the bot.
func ExampleWorld() {
	app.Main(spoiler.Plugin, app.World(playground.World{
		Roles: []emulator.Role{{Name: "Critic", Permissions: emulator.ManageThreads}},
		Users: []playground.User{{Name: "ann", Roles: []string{"Critic"}, Locale: "de"}},
		Channels: []playground.Channel{
			{Name: "reviews", Type: emulator.ChannelForum, Tags: []string{"Film", "Book"}},
			{Name: "Cinema", Type: emulator.ChannelVoice},
			{Name: "jury", VisibleTo: []string{"Critic"}},
		},
		Setup: []playground.Command{{Name: "spoiler", Options: playground.Values{"text": "It was a sled."}, In: "jury"}},
	}))
}
