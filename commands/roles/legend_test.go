package roles_test

import (
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestARoleKeepsItsEmojiThroughAnEdit(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	s.create("reactions", bottest.Options{"roles": "Green and Blue"})
	panel := s.LastMessage(s.ChannelID)
	s.ann.React(panel, "1️⃣")
	s.ann.React(panel, "2️⃣")
	s.edit(panel, bottest.Options{"roles": "Red Blue"}).WantContains("updated")
	panel.WantContains("3️⃣ " + mention(s.red) + "\n2️⃣ " + mention(s.blue))
	s.ann.Unreact(panel, "2️⃣")
	s.wantColours(s.ann, "Green")
}

func TestAnEmojiThatChangesItsMeaningLosesItsReactions(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.ann.React(panel, "🔴")
		s.ann.React(panel, "🔵")
		swap := func() *bottest.Message { return s.edit(panel, bottest.Options{"roles": "🟢 Red, 🔴 Green, Blue"}) }

		s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageMessages })
		swap().WantContains("I need Manage Messages")
		panel.WantContains("🔴 " + mention(s.red))

		s.changeBotRole(func(r *emulator.Role) { r.Permissions |= emulator.ManageMessages })
		swap().WantContains("I cleared the reactions under 🔴,")
		s.wantReactions(panel, s.ann.ID, "🔵")
		s.wantColours(s.ann, "Red Blue")
		s.ann.React(panel, "🔴")
		s.wantColours(s.ann, "Red Green Blue")
	})
}

func TestAReactionLeftFromAnEarlierEditMeansNothingForTheNextRole(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any")
	s.ann.React(panel, "🎉")
	s.edit(panel, bottest.Options{"roles": "🔴 Red, 🟢 Green, 🎉 Blue"}).WantContains("I cleared the reactions under 🎉,")
	s.wantColours(s.ann, "")

	s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageMessages }) // so members' reactions stay
	s.ann.React(panel, "🔴")
	s.act(s.Discord.GrantRole(s.GuildID, s.ann.ID, s.blue.ID))
	s.edit(panel, bottest.Options{"roles": "🍎 Red"})
	s.edit(panel, bottest.Options{"roles": "🍎 Red, 🔴 Blue"}).WantContains("updated")
	s.ann.Unreact(panel, "🔴")
	s.wantColours(s.ann, "Red Blue")
}

func TestARemovalThatStillWaitsTakesNothingFromTheNextRole(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any")
	s.ann.React(panel, "🔴")
	s.act(s.Discord.GrantRole(s.GuildID, s.ann.ID, s.green.ID))
	down := s.Inject(emulator.Fault{Route: emulator.RouteRemoveMemberRole, Status: 503})
	s.ann.Unreact(panel, "🔴")
	s.edit(panel, bottest.Options{"roles": "🟢 Red, 🔴 Green, Blue"}).WantContains("updated")
	down.Remove()
	s.Skip(time.Hour)
	s.wantColours(s.ann, "Red Green")
}

func TestAStrayReactionThatCannotBeClearedAsksForNothing(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageMessages })
		panel, bob := s.post("reactions", "any"), s.User("bob")
		s.ann.React(panel, "🎉")
		s.act(bob.Client().SuperReact(panel.ID(), "🎉"))
		s.edit(panel, bottest.Options{"roles": "🔴 Red, 🟢 Green, 🎉 Blue"}).WantContains("updated")
		s.Stop()
		s.Start()
		s.wantColours(s.ann, "")
		s.wantColours(bob, "")

		s.ann.Unreact(panel, "🎉")
		s.ann.React(panel, "🎉")
		s.wantColours(s.ann, "Blue")
	})
}

func TestAStrayReactionAsksForNothingWhenADeletedEmojiIsReplaced(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	custom, err := s.Discord.AddEmoji(s.GuildID, emulator.Emoji{Name: "party"})
	s.act(err)
	s.create("reactions", bottest.Options{"roles": "🔴 Red :party: Blue"})
	panel := s.LastMessage(s.ChannelID)
	s.Stop()
	s.act(s.Discord.DeleteEmoji(s.GuildID, custom.ID))
	s.act(s.Discord.ClearReactions(panel.ID(), ""))
	s.ann.React(panel, "1️⃣")
	s.Start()
	panel.WantContains("2️⃣ " + mention(s.blue))
	s.wantColours(s.ann, "")
}

func TestAPanelSaysWhyAReactionWasRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.act(s.Discord.UpdateGuild(s.GuildID, func(g *emulator.Guild) { g.RequiresTwoFactor = true }))
		s.ann.React(panel, "🔴")
		panel.WantContains("two-factor authentication")

		s.Discord.SetOwnerTwoFactor(true)
		s.changeRole(s.green, func(r *emulator.Role) { r.Permissions |= emulator.KickMembers })
		s.ann.React(panel, "🟢")
		panel.WantContains("**Green** has moderation")

		s.ann.React(panel, "🔵")
		s.wantColours(s.ann, "Blue")
		if notice := panel.Now().Content; notice != "" {
			t.Errorf("the panel still says %q", notice)
		}
	})
}

func TestPanelsWithOneTitleAreToldApart(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	title := strings.Repeat("Writer's ", 20)
	for range 2 {
		s.create("buttons", bottest.Options{"title": title})
	}
	newest := s.LastMessage(s.ChannelID)
	choices := s.manager.Autocomplete("roles edit", "panel", bottest.Options{"panel": "writer’s"})
	if len(choices) != 2 || choices[0].Name == choices[1].Name {
		t.Fatalf("suggested %v", choices)
	}
	s.Restart()
	s.manager.Slash("roles edit", bottest.Options{"panel": choices[0].Name, "title": "||New||"}).WantContains(newest.ID().String())
	s.manager.Slash("roles list").WantContains(`**\|\|New\|\|**`)
}

func TestRefusalsQuoteNamesAsText(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	crew := s.Role("||Crew||", discord.PermissionKickMembers)
	s.create("buttons", bottest.Options{"roles": mention(crew)}).WantContains(`**\|\|Crew\|\|**`)
	s.create("buttons", bottest.Options{"roles": "*Nobody*"}).WantContains(`“\*Nobody\*”`)
	s.create("buttons", bottest.Options{"roles": "everyone"}).WantContains("Everyone already has")
}
