// Command roles shows a permanent button that gives and takes a role, and the checks that make that safe.
package main

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func main() { app.Main(plugin) }

var plugin = framework.Plugin{Name: "rolebutton", Commands: []any{newRoles}, Permissions: discord.PermissionManageRoles}

type roles struct {
	rest  rest.Rest
	ranks *ranks.Client
	ids   framework.ComponentIdGenerator
}

func newRoles(client rest.Rest, guilds *state.State) *roles {
	return &roles{rest: client, ranks: ranks.From(guilds)}
}

type options struct {
	Role discord.Role `desc:"The role that members may take"`
}

type roleButton struct {
	Role snowflake.ID `json:"role"`
}

func (roleButton) Kind() string { return "rolebutton.toggle" }

func (r *roles) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	r.ids = ids.With(framework.Policy{Lifespan: framework.Permanent()})
	return []framework.Route{
		framework.Slash("rolebutton", "Post a button for a role", r.post).Require(discord.PermissionManageRoles),
		framework.Button(r.toggle).GuildOnly().Ephemeral(),
	}
}

func (r *roles) post(ctx context.Context, e *framework.SlashEvent, o options) error {
	if err := r.vet(ctx, e.GuildID(), &e.Member().Member, o.Role.ID); err != nil {
		return err
	}
	button := discord.NewPrimaryButton("Take or drop", r.ids.Generate(roleButton{o.Role.ID}))
	return e.Reply(ctx, discord.MessageCreate{
		Content:    "Click for " + o.Role.Mention() + ".",
		Components: []discord.LayoutComponent{discord.NewActionRow(button)},
	})
}

func (r *roles) toggle(ctx context.Context, e *framework.ComponentEvent, b roleButton) error {
	if err := r.vet(ctx, e.GuildID(), nil, b.Role); err != nil { // the role may have gained power since it was posted
		return err
	}
	change, answer := r.rest.AddMemberRole, "Added "
	if slices.Contains(e.Member().RoleIDs, b.Role) {
		change, answer = r.rest.RemoveMemberRole, "Removed "
	}
	if err := change(e.GuildID(), e.User().ID, b.Role, rest.WithCtx(ctx)); err != nil {
		return err
	}
	return e.Say(ctx, answer+discord.RoleMention(b.Role)+".")
}

// vet refuses a role that has power, or is beyond the bot or the caller. Over the gateway it makes no request.
func (r *roles) vet(ctx context.Context, id snowflake.ID, caller *discord.Member, role snowflake.ID) error {
	guild, err := r.ranks.Guild(ctx, id)
	if err != nil {
		return err
	}
	err = r.ranks.VetHandout(ctx, guild, caller, role)
	if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok {
		return framework.Refusef("I can't hand out %s (`%s`).", discord.RoleMention(role), unfit.Reason)
	}
	return err
}
