// Command ticket shows a form: a permanent button opens it, and what members write goes to a staff channel.
package main

import (
	"context"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

func main() { app.Main(plugin) }

var plugin = framework.Plugin{
	Name: "ticket", Commands: []any{newDesk},
	Permissions: discord.PermissionViewChannel | discord.PermissionSendMessages | discord.PermissionEmbedLinks,
}

type desk struct {
	rest rest.Rest
	ids  framework.ComponentIdGenerator
}

func newDesk(client rest.Rest) *desk { return &desk{rest: client} }

type options struct {
	Inbox discord.ResolvedChannel `desc:"Where tickets go" channels:"text"`
}

type opener struct {
	Inbox snowflake.ID `json:"inbox"`
}

func (opener) Kind() string { return "ticket.open" }

// form is a modal. A field with a label is an input, and Inbox is state that the user never sees.
type form struct {
	Inbox   snowflake.ID `json:"inbox"`
	Subject string       `label:"Subject" max:"100"`
	Details string       `label:"What happened?" style:"paragraph" max:"2000"`
	Urgent  bool         `label:"Is it urgent?"`
}

func (form) Kind() string { return "ticket.form" }

type closer struct{}

func (closer) Kind() string { return "ticket.close" }

func (d *desk) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	d.ids = ids.With(framework.Policy{Lifespan: framework.Permanent()})
	return []framework.Route{
		framework.Slash("tickets", "Post a button that opens a ticket", d.post).Require(discord.PermissionManageGuild),
		framework.Button(d.open),
		framework.Modal(d.submit).Ephemeral(),
		framework.Button(d.close).Require(discord.PermissionManageMessages),
	}
}

func (d *desk) post(ctx context.Context, e *framework.SlashEvent, o options) error {
	button := discord.NewPrimaryButton("Open a ticket", d.ids.Generate(opener{Inbox: o.Inbox.ID}))
	return e.Reply(ctx, discord.MessageCreate{Content: "Need help?"}.AddActionRow(button))
}

func (d *desk) open(ctx context.Context, e *framework.ComponentEvent, o opener) error {
	return e.OpenModal(ctx, "New ticket", form{Inbox: o.Inbox})
}

func (d *desk) submit(ctx context.Context, e *framework.ModalEvent, f form) error {
	ticket := discord.MessageCreate{Content: "From " + e.User().Mention(), Embeds: []discord.Embed{{Title: f.Subject, Description: f.Details}}}
	if f.Urgent {
		ticket.Content += " (urgent)"
	}
	ticket = ticket.AddActionRow(discord.NewSecondaryButton("Close", d.ids.Generate(closer{})))
	if _, err := d.rest.CreateMessage(f.Inbox, ticket, rest.WithCtx(ctx)); err != nil {
		return err
	}
	return e.Say(ctx, "Thank you. The staff have your ticket.")
}

func (d *desk) close(ctx context.Context, e *framework.ComponentEvent, _ closer) error {
	ticket, err := e.Message()
	if err != nil {
		return err
	}
	if err := e.Finish(ctx, ticket.Content+", closed by "+e.User().Mention()); err != nil {
		return err
	}
	return d.ids.Revoke(ctx, e.CustomID()) // a permanent ID would otherwise last as long as its message
}
