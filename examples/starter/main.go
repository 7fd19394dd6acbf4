// Command starter is a whole bot to copy: /hello posts a button that works across restarts.
package main

import (
	"context"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

func main() { app.Main(plugin) }

var plugin = framework.Plugin{Name: "hello", Commands: []any{newHello}}

type hello struct {
	ids framework.ComponentIdGenerator
}

func newHello() *hello { return &hello{} }

type options struct {
	To string `desc:"Whom to greet" max:"100"`
}

// wave is what the button remembers.
type wave struct {
	At string `json:"at"`
}

func (wave) Kind() string { return "hello.wave" }

func (h *hello) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	h.ids = ids
	return []framework.Route{framework.Slash("hello", "Say hello", h.greet), framework.Button(h.wave)}
}

func (h *hello) greet(ctx context.Context, e *framework.SlashEvent, o options) error {
	button := discord.NewPrimaryButton("Wave", h.ids.Generate(wave{At: o.To}))
	return e.Reply(ctx, discord.MessageCreate{Content: "Hello, " + framework.Escape(o.To) + "!"}.AddActionRow(button))
}

func (h *hello) wave(ctx context.Context, e *framework.ComponentEvent, w wave) error {
	return e.Say(ctx, framework.Escape(e.User().Username)+" waves at "+framework.Escape(w.At)+".")
}
