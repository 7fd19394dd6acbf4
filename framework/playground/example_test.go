package playground_test

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

// A program that does not use app.Main can still offer the playground.
func ExampleRun() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := playground.Run(ctx, playground.Config{Plugins: []framework.Plugin{spoiler.Plugin}, Files: os.DirFS(".")}); err != nil {
		fmt.Println(err)
	}
}
