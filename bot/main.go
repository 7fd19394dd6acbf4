// Command bot is Buttonwood's sample bot. Run it with no arguments to see its commands.
package main

import (
	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

func main() {
	app.Main(
		ping.Plugin,
		spoiler.Plugin,
	)
}
