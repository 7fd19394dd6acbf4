package roles_test

import (
	"strings"
	"testing"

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
