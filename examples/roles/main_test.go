package main

import (
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestTheButtonWorksAYearLater(t *testing.T) {
	b := bottest.New(t, plugin)
	red, ann := b.Role("Red"), b.User("ann")
	panel := b.Owner().Slash("rolebutton", bottest.Options{"role": red}).WantPublic()
	b.Skip(365 * 24 * time.Hour)
	b.Restart()
	for _, want := range []bool{true, false} {
		ann.Click(panel, "Take or drop").WantPrivate()
		if ann.HasRole(red) != want {
			t.Errorf("ann has the role: %v, want %v", !want, want)
		}
	}
}

func TestARoleWithPowerIsRefused(t *testing.T) {
	b := bottest.New(t, plugin)
	red, ann := b.Role("Red"), b.User("ann")
	b.Owner().Slash("rolebutton", bottest.Options{"role": b.Role("Mod", discord.PermissionBanMembers)}).WantPrivate().WantContains("powerful")

	panel := b.Owner().Slash("rolebutton", bottest.Options{"role": red})
	if err := b.Discord.UpdateRole(b.GuildID, red.ID, func(r *emulator.Role) { r.Permissions = emulator.KickMembers }); err != nil {
		t.Fatal(err)
	}
	ann.Click(panel, "Take or drop").WantContains("powerful")
	if ann.HasRole(red) {
		t.Error("ann got the role")
	}
}
