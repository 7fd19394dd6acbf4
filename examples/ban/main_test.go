package main

import (
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBanAfterARestart(t *testing.T) {
	b := bottest.New(t, plugin)
	mod, troll := b.User("mod", discord.PermissionBanMembers), b.User("troll")
	dialog := mod.Slash("ban", bottest.Options{"user": troll, "reason": "spam"}).WantPrivate()
	b.Restart()
	mod.Click(dialog, "Ban").WantText("Banned.")
	if reason, banned := b.Discord.Banned(b.GuildID, troll.ID); !banned || reason != "mod: spam" {
		t.Errorf("banned: %v, for %q", banned, reason)
	}
}

func TestLeavingIsNoEscape(t *testing.T) {
	b := bottest.New(t, plugin)
	mod, troll := b.User("mod", discord.PermissionBanMembers), b.User("troll")
	dialog := mod.Slash("ban", bottest.Options{"user": troll})
	must(t, b.Discord.RemoveMember(b.GuildID, troll.ID))
	mod.Click(dialog, "Ban").WantText("Banned.")
}

func TestBothRanksAreCheckedAndAgainOnTheClick(t *testing.T) {
	b := bottest.New(t, plugin)
	mod, owner, ann := b.User("mod", discord.PermissionBanMembers), b.Owner(), b.User("ann")
	mod.Slash("ban", bottest.Options{"user": mod}).WantContains("You don't rank above")
	mod.Slash("ban", bottest.Options{"user": owner}).WantContains("You don't rank above")

	byMod, byOwner := mod.Slash("ban", bottest.Options{"user": ann}), owner.Slash("ban", bottest.Options{"user": ann})
	top, err := b.Discord.AddRole(b.GuildID, emulator.Role{Name: "top", Position: emulator.BotRolePosition + 1})
	must(t, err)
	must(t, b.Discord.GrantRole(b.GuildID, ann.ID, top.ID))
	mod.Click(byMod, "Ban").WantContains("You don't rank above")
	owner.Click(byOwner, "Ban").WantContains("I don't rank above")
	if _, banned := b.Discord.Banned(b.GuildID, ann.ID); banned {
		t.Error("ann was banned")
	}
}
