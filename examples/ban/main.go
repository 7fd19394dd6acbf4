// Command ban shows a confirm dialog, and the check of ranks that Discord leaves to the bot.
package main

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

func main() { app.Main(plugin) }

var plugin = framework.Plugin{Name: "ban", Commands: []any{newBan}, Permissions: discord.PermissionBanMembers}

type ban struct {
	rest   rest.Rest
	ranks  *ranks.Client
	dialog widgets.Confirm[target]
}

func newBan(client rest.Rest) *ban { return &ban{rest: client, ranks: ranks.New(client)} }

type options struct {
	User   discord.User `desc:"Who to ban"`
	Reason string       `desc:"Why" max:"400" default:"No reason given"`
}

type target struct {
	User   snowflake.ID `json:"user"`
	Reason string       `json:"reason"`
}

func (target) Kind() string { return "ban.answer" }

func (b *ban) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	const banning = discord.PermissionBanMembers
	return []framework.Route{
		framework.Slash("ban", "Ban a member", b.ask).Require(banning).RequireBot(banning).Ephemeral(),
		b.dialog.Route(ids, b.confirmed).Require(banning).RequireBot(banning),
	}
}

func (b *ban) ask(ctx context.Context, e *framework.SlashEvent, o options) error {
	if err := b.checkRanks(ctx, e.Event, o.User.ID); err != nil {
		return err
	}
	question := widgets.Question{Text: "Ban " + o.User.Mention() + "?", Label: "Ban", Danger: true}
	return b.dialog.Ask(ctx, e.Event, question, target{User: o.User.ID, Reason: o.Reason})
}

func (b *ban) confirmed(ctx context.Context, e *framework.ComponentEvent, t target) error {
	if err := b.checkRanks(ctx, e.Event, t.User); err != nil { // roles may have changed since the question
		return err
	}
	reason := rest.WithReason(fmt.Sprintf("%s: %s", e.User().Username, t.Reason))
	if err := b.rest.AddBan(e.GuildID(), t.User, 0, reason, rest.WithCtx(ctx)); err != nil {
		return err
	}
	return e.Finish(ctx, "Banned.")
}

func (b *ban) checkRanks(ctx context.Context, e *framework.Event, user snowflake.ID) error {
	member, err := b.rest.GetMember(e.GuildID(), user, rest.WithCtx(ctx))
	if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMember) {
		return nil // someone who has left has no rank, and can still be banned
	} else if err != nil {
		return err
	}
	switch guild, err := b.ranks.Guild(ctx, e.GuildID()); {
	case err != nil:
		return err
	case !guild.Outranks(e.Member().Member, *member):
		return framework.Refusef("You don't rank above %s.", member.Mention())
	case !guild.Outranks(guild.Bot, *member):
		return framework.Refusef("I don't rank above %s. Move my role above theirs.", member.Mention())
	}
	return nil
}
