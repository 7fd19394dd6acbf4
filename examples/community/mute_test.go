package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAMuteSurvivesARestartAndARejoin(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		mod, ann, role := b.User("mod", moderating), b.User("ann"), b.Role("Muted")
		order := options{"member": ann, "for": "1h", "reason": "100% Lärm"}
		mod.Slash("mute", order).WantContains("settings")
		b.Set("mute", options{"role": role})
		mod.Slash("mute", order).WantContains("was muted until")
		want(t, "muted", ann.HasRole(role), true)
		b.LastMessage(ann.InDM().Client().ChannelID).WantContains("you were muted until", "100% Lärm")
		mod.Slash("history", options{"user": ann}).WantContains("muted until")

		b.Restart()
		ann.Leave()
		ann.Join()
		want(t, "muted after a rejoin", ann.HasRole(role), true)
		b.Stop()
		ann.Leave()
		ann.Join()
		b.Start()
		want(t, "muted after a rejoin that the bot missed", ann.HasRole(role), true)

		b.Skip(59 * time.Minute)
		want(t, "muted just before the end", ann.HasRole(role), true)
		b.Skip(time.Minute)
		want(t, "muted after it", ann.HasRole(role), false)

		var reasons []string
		for _, entry := range b.Discord.AuditLog(b.GuildID) {
			if entry.TargetID == ann.ID {
				reasons = append(reasons, entry.Reason)
			}
		}
		slices.Sort(reasons)
		want(t, "the audit log", strings.Join(reasons, "|"), "Still muted|Still muted|The mute is over|mod: 100% Lärm")
	})
}

func TestAMuteIsExtendedAndEndsWhileItsMemberIsAway(t *testing.T) {
	b := start(t)
	mod, ann, role := b.User("mod", moderating), b.User("ann"), b.Role("Muted")
	b.Set("mute", options{"role": role})
	for _, length := range []string{"1h", "3h"} {
		mod.Slash("mute", options{"member": ann, "for": length, "reason": "noise"})
	}
	b.Skip(2 * time.Hour)
	want(t, "muted after the first end", ann.HasRole(role), true)
	ann.Leave()
	b.Skip(2 * time.Hour)
	ann.Join()
	want(t, "muted after the second", ann.HasRole(role), false)

	mod.Slash("mute", options{"member": ann, "for": "1h", "reason": "noise"})
	ann.Leave()
	must(t, b.Discord.UpdateRole(b.GuildID, role.ID, func(r *emulator.Role) { r.Permissions = emulator.BanMembers }))
	ann.Join()
	b.WantError("cannot be handed out")
	want(t, "given a role that has gained power", ann.HasRole(role), false)
	mod.Slash("mute", options{"member": ann, "for": "1h", "reason": "noise"}).WantContains("has become too powerful")
}

func TestAMuteThatFailsIsNotClaimed(t *testing.T) {
	b := start(t)
	mod, ann, role := b.User("mod", moderating), b.User("ann"), b.Role("Muted")
	b.Set("mute", options{"role": role})
	order := options{"member": ann, "for": "1h", "reason": "noise"}
	b.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Times: 1, Status: 403, Code: 50013})
	want(t, "claimed in spite of Discord", strings.Contains(mod.Slash("mute", order).Text(), "was muted"), false)
	ann.Leave()
	ann.Join()
	want(t, "muted after a rejoin", ann.HasRole(role), false)

	must(t, b.Discord.UpdateRole(b.GuildID, role.ID, func(r *emulator.Role) { r.Position = 1000 }))
	b.Settle()
	mod.Slash("mute", order).WantContains("<@&"+role.ID.String()+">", "my highest role")
	mod.Slash("history", options{"user": ann}).WantText("There is nothing to show.")
}

func TestAMuteThatCouldNotBeLiftedIsTriedAgainAtTheNextStart(t *testing.T) {
	b := start(t)
	mod, ann, role := b.User("mod", moderating), b.User("ann"), b.Role("Muted")
	b.Set("mute", options{"role": role})
	mod.Slash("mute", options{"member": ann, "for": "1h", "reason": "noise"})
	refusing := b.Inject(emulator.Fault{Route: emulator.RouteRemoveMemberRole, Status: 403, Code: 50013})
	b.Skip(time.Hour)
	refusing.Remove()
	b.WantError("50013")
	b.Stop()
	b.Start()
	want(t, "muted", ann.HasRole(role), false)
}
