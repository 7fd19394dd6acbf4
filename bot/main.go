// Command bot is Buttonwood's sample bot. Run it with no arguments to see its commands.
package main

import (
	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/commands/help"
	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/plugins"
	"github.com/buttonwood-go/buttonwood/commands/reload"
	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/commands/settings"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func main() {
	app.Main(
		ping.Plugin,
		spoiler.Plugin,
		reload.Plugin,
		plugins.Plugin,
		settings.Plugin,
		help.Plugin,
		publisher.Plugin,
		auditlog.Plugin,
		roles.Plugin,
	)
}
