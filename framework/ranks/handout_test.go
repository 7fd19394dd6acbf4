package ranks_test

import (
	"errors"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

func TestVetHandout(t *testing.T) {
	var api rest.Rest
	b := bottest.Config{Options: fx.Populate(&api)}.New(t, framework.Plugin{Name: "giver", Permissions: discord.PermissionManageRoles})
	add := func(role emulator.Role) snowflake.ID {
		added, err := b.Discord.AddRole(b.GuildID, role)
		if err != nil {
			t.Fatal(err)
		}
		return snowflake.ID(added.ID)
	}
	plain, curator := add(emulator.Role{Name: "Plain", Position: 1}), add(emulator.Role{Name: "Curator", Position: 2})
	staff := add(emulator.Role{Name: "Staff", Position: 3, Permissions: emulator.ManageRoles})
	if err := b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: emulator.ID(curator), Allow: emulator.ManageMessages}); err != nil {
		t.Fatal(err)
	}
	manager, bystander, senior := member(11, staff), member(12), add(emulator.Role{Name: "Senior", Position: 4})
	cases := []struct {
		caller *discord.Member
		role   snowflake.ID
		want   ranks.Reason
	}{
		{&manager, plain, ""},
		{nil, senior, ""},
		{nil, 1, ranks.Deleted},
		{nil, snowflake.ID(b.GuildID), ranks.Everyone},
		{nil, add(emulator.Role{Name: "Booster", Managed: true}), ranks.Managed},
		{nil, staff, ranks.Powerful},
		{nil, curator, ranks.PowerfulInChannel},
		{nil, add(emulator.Role{Name: "Lofty", Position: emulator.BotRolePosition + 1}), ranks.AboveBot},
		{&bystander, plain, ranks.CallerPermission},
		{&manager, senior, ranks.AboveCaller},
	}
	client := ranks.New(api)
	guild, err := client.Guild(t.Context(), snowflake.ID(b.GuildID))
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		err := client.VetHandout(t.Context(), guild, c.caller, c.role)
		if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok && (unfit.Reason != c.want || unfit.Role.ID != c.role) || !ok && (err != nil || c.want != "") {
			t.Errorf("case %d: got %v, want %q", i, err, c.want)
		}
	}
}
