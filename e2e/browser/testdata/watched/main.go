// Command watched is the bot whose source the tests of --watch edit.
package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

//go:embed migrations
var migrations embed.FS

func main() {
	app.Main(framework.Plugin{Name: "hello", Commands: []any{newHello}, Migrations: migrations},
		app.World(playground.World{Channels: []playground.Channel{{Name: "lobby"}}}))
}

type hello struct {
	ids   framework.ComponentIdGenerator
	clock framework.Clock
}

func newHello(clock framework.Clock) *hello { return &hello{clock: clock} }

type wave struct {
	At string `json:"at"`
}

func (wave) Kind() string { return "hello.wave" }

func (h *hello) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	h.ids = ids
	return []framework.Route{framework.Slash("hello", "Say hello", h.greet), framework.Slash("quit", "Exit", h.quit), framework.Button(h.wave)}
}

func (h *hello) greet(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	fmt.Println("printed by the bot")
	return e.Reply(ctx, discord.MessageCreate{Content: "Hello"}.AddActionRow(discord.NewPrimaryButton("Wave", h.ids.Generate(wave{"ann"}))))
}

func (h *hello) quit(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	defer os.Exit(3)
	return e.Say(ctx, "Bye")
}

func (h *hello) wave(ctx context.Context, e *framework.ComponentEvent, w wave) error {
	return e.Say(ctx, fmt.Sprintf("old wave at %s, %.0f h ahead", w.At, time.Until(h.clock.Now()).Abs().Hours()))
}
