// Package spoiler hides text behind a button. The text lives only in the button's payload.
package spoiler

import (
	"context"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Plugin adds /spoiler.
var Plugin = framework.Plugin{Name: "spoiler", Description: "Hides text behind a button.", Commands: []any{newCommand}}

type command struct {
	ids framework.ComponentIdGenerator
}

func newCommand() *command { return &command{} }

type options struct {
	Text string `desc:"What to hide" max:"2000"`
}

type secret struct {
	Text string `json:"text"`
}

func (secret) Kind() string { return "spoiler.reveal" }

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	return []framework.Route{
		framework.Slash("spoiler", "Hide text behind a button", c.post),
		framework.Button(c.reveal).Ephemeral(),
	}
}

func (c *command) post(ctx context.Context, e *framework.SlashEvent, o options) error {
	reveal := discord.NewPrimaryButton("Reveal", c.ids.Generate(secret(o)))
	return e.Reply(ctx, discord.MessageCreate{Content: e.User().Mention() + " posted a spoiler."}.AddActionRow(reveal))
}

func (c *command) reveal(ctx context.Context, e *framework.ComponentEvent, s secret) error {
	return e.Say(ctx, s.Text)
}
