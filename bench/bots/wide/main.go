// Command wide is a Buttonwood bot with the kinds of interaction that the sample bot lacks, and 100 commands.
package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/reload"
	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

// ownCommands makes 100 with /ping and /reload.
const ownCommands = 98

func main() {
	app.Main(ping.Plugin, reload.Plugin, framework.Plugin{Name: "wide", Commands: []any{func() *command { return &command{} }}})
}

type command struct {
	ids framework.ComponentIdGenerator
}

type options struct {
	Text string `desc:"What the answer is to repeat"`
}

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	routes := []framework.Route{
		framework.Slash("menu", "Post a menu of 25 options", c.menu),
		framework.Slash("form", "Open a modal", openForm),
		framework.Slash("panel", "Post 40 components", c.panel),
		framework.Slash("page", "Post a button that updates its message", c.page),
		framework.Slash("large", "Post a button with the largest payload", c.large),
	}
	for name := "search"; len(routes) < ownCommands; name = fmt.Sprint("search", len(routes)) {
		routes = append(routes, framework.Slash(name, "Repeat a text", repeat, framework.Autocomplete("text", suggest)))
	}
	return append(routes, framework.Button(turn), framework.Button(press).Ephemeral(), framework.Select(pick).Ephemeral(), framework.Modal(submit).Ephemeral())
}

type button struct {
	Text    string `json:"text"`
	Index   int    `json:"index"`
	Padding string `json:"padding,omitempty"`
}

func (button) Kind() string { return "wide.button" }

func press(ctx context.Context, e *framework.ComponentEvent, b button) error {
	return e.Say(ctx, fmt.Sprint(b.Text, " ", b.Index))
}

func (c *command) panel(ctx context.Context, e *framework.SlashEvent, o options) error {
	parts := []discord.ContainerSubComponent{discord.NewTextDisplay("## A panel"), discord.NewTextDisplay("Take your pick."), discord.NewSmallSeparator()}
	for first := 0; first < 30; first += 5 {
		var buttons []discord.InteractiveComponent
		for i := first; i < first+5; i++ {
			buttons = append(buttons, discord.NewSecondaryButton(fmt.Sprint("Button ", i), c.ids.Generate(button{Text: o.Text, Index: i})))
		}
		parts = append(parts, discord.NewActionRow(buttons...))
	}
	return e.Reply(ctx, discord.NewMessageCreateV2(discord.NewContainer(parts...)))
}

// padding leaves room for the payload's other fields.
var padding = strings.Repeat("x", componentstore.MaxPayload-64)

func (c *command) large(ctx context.Context, e *framework.SlashEvent, o options) error {
	id := c.ids.Generate(button{Text: o.Text, Padding: padding})
	return e.Reply(ctx, discord.MessageCreate{Content: "A large payload"}.AddActionRow(discord.NewPrimaryButton("Open", id)))
}

type page struct {
	Text string `json:"text"`
}

func (page) Kind() string { return "wide.page" }

func (c *command) page(ctx context.Context, e *framework.SlashEvent, o options) error {
	return e.Reply(ctx, discord.MessageCreate{Content: "A page"}.AddActionRow(discord.NewPrimaryButton("Turn", c.ids.Generate(page(o)))))
}

func turn(ctx context.Context, e *framework.ComponentEvent, p page) error {
	return e.Update(ctx, discord.MessageUpdate{Content: &p.Text})
}

type menu struct {
	Text string `json:"text"`
}

func (menu) Kind() string { return "wide.menu" }

func (c *command) menu(ctx context.Context, e *framework.SlashEvent, o options) error {
	choices := make([]discord.StringSelectMenuOption, 25)
	for i := range choices {
		choices[i] = discord.NewStringSelectMenuOption(fmt.Sprint("Option ", i), strconv.Itoa(i)).WithDescription("One of many to choose from")
	}
	list := discord.NewStringSelectMenu(c.ids.Generate(menu(o)), "Choose", choices...).WithMaxValues(3)
	return e.Reply(ctx, discord.MessageCreate{Content: "A menu"}.AddActionRow(list))
}

func pick(ctx context.Context, e *framework.ComponentEvent, m menu, picked []int) error {
	return e.Say(ctx, fmt.Sprint(m.Text, " ", picked))
}

type form struct {
	Text    string `json:"text"`
	Subject string `label:"Subject" max:"80"`
	Details string `label:"Details" style:"paragraph"`
}

func (form) Kind() string { return "wide.form" }

func openForm(ctx context.Context, e *framework.SlashEvent, o options) error {
	return e.OpenModal(ctx, "A form", form{Text: o.Text})
}

func submit(ctx context.Context, e *framework.ModalEvent, f form) error {
	return e.Say(ctx, f.Text+" "+f.Subject+" "+f.Details)
}

func repeat(ctx context.Context, e *framework.SlashEvent, o options) error { return e.Say(ctx, o.Text) }

func suggest(_ context.Context, e *framework.AutocompleteEvent, _ options) ([]framework.Choice[string], error) {
	choices := make([]framework.Choice[string], 25)
	for i := range choices {
		text := e.Text() + " " + strconv.Itoa(i)
		choices[i] = framework.Choice[string]{Name: text, Value: text}
	}
	return choices, nil
}
