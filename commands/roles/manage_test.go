package roles_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestCreatePostsAnOrdinaryMessage(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		channel := s.Channel("roles")
		s.create("reactions", bottest.Options{"channel": channel, "description": `Hello @everyone\nPick away`}).WantContains(channel.ID.String())
		panel := s.LastMessage(channel.ID).WantPublic().WantContains("Colours", "Hello @everyone\nPick away", "🟢 "+mention(s.green))
		if message := panel.Now(); message.Pings() || message.Origin != nil {
			t.Errorf("the panel pings, or is a reply: %+v", message)
		}
		s.wantReactions(panel, s.Discord.Bot().ID, "🔴 🟢 🔵")
		if grants := s.Discord.RequestCount(emulator.RouteAddMemberRole); grants != 0 {
			t.Errorf("seeding made %d grants", grants)
		}
	})
}

func TestSetupRefusals(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	for _, role := range []emulator.Role{{Name: "Senior", Position: 99}, {Name: "Lofty", Position: 101}, {Name: "Booster", Managed: true}} {
		_, err := s.Discord.AddRole(s.GuildID, role)
		s.act(err)
	}
	s.Role("Admin", discord.PermissionAdministrator)
	s.Role("Usher", discord.PermissionMoveMembers)
	s.act(s.Discord.SetOverwrite(s.Channel("art").ID, emulator.Overwrite{ID: s.Role("Curator").ID, Allow: emulator.ManageMessages}))
	var many []string
	for i := range 21 {
		many = append(many, s.Role(fmt.Sprint("Team ", i)).Name)
	}
	top, err := s.Discord.AddRole(s.GuildID, emulator.Role{Name: "Peer", Position: 98})
	s.act(err)
	s.act(s.Discord.GrantRole(s.GuildID, s.manager.ID, top.ID))
	for list, want := range map[string][]string{
		"Red Senior":            {"Senior", "your highest"},
		"Peer":                  {"Peer", "your highest"},
		"Lofty":                 {"Lofty", "move my role"},
		"Booster":               {"Booster", "managed"},
		"@everyone":             {"@everyone", "Leave it out"},
		"Admin":                 {"Admin", "Administrator", "remove them"},
		"Usher":                 {"Usher", "Move Members"},
		"Curator":               {"Curator", "Manage Messages", "channel's settings"},
		"Red, Purple, Blue":     {"“Purple”"},
		"🔴 Red 🔴 Blue":          {"🔴", "its own emoji"},
		"<:lost:123456> Red":    {"<:lost:123456>", "react"},
		strings.Join(many, ","): {"21", "20"},
	} {
		s.create("reactions", bottest.Options{"roles": list}).WantContains(want...)
	}
	s.create("buttons", bottest.Options{"title": " "}).WantContains("title")
	s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageMessages })
	s.create("reactions", bottest.Options{"mode": "one"}).WantContains("Manage Messages")
	s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageRoles })
	s.create("buttons", nil).WantContains("Red", "Manage Roles")
	s.wantNothingPosted()
}

func TestSetupNeedsPermissionsInTheRightPlaces(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	hidden, quiet := s.Channel("hidden"), s.Channel("quiet")
	s.act(s.Discord.SetOverwrite(hidden.ID, emulator.Overwrite{ID: s.Discord.Bot().ID, Deny: emulator.ViewChannel}))
	s.create("buttons", bottest.Options{"channel": hidden}).WantContains("I need", "View Channel")
	s.act(s.Discord.SetOverwrite(quiet.ID, emulator.Overwrite{ID: s.manager.ID, Deny: emulator.SendMessages}))
	s.create("buttons", bottest.Options{"channel": quiet}).WantContains("You can't post")

	s.post("buttons", "any")
	s.act(s.Discord.SetOverwrite(s.ChannelID, emulator.Overwrite{ID: s.ann.ID, Allow: emulator.ManageRoles}))
	s.ann.Slash("roles create", bottest.Options{"title": "Mine", "roles": "Red", "style": "menu"}).WantContains("Manage Roles", "whole server")
	s.ann.Slash("roles delete", bottest.Options{"panel": "Colours"}).WantContains("whole server")
}

func TestFullPanelsFitDiscordsLimits(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	var ids []string
	for i := range 25 {
		ids = append(ids, s.Role(fmt.Sprintf("%03d%s", i, strings.Repeat("é", 97))).ID.String())
	}
	for style, count := range map[string]int{"buttons": 25, "menu": 25, "reactions": 20} {
		s.create(style, bottest.Options{
			"roles": strings.Join(ids[:count], " "), "title": strings.Repeat("é", 256), "description": strings.Repeat("é", 2000),
		}).WantContains("The panel is up")
	}
	if choices := s.manager.Autocomplete("roles edit", "panel", nil); len(choices) != 3 {
		t.Errorf("suggested %v", choices)
	}
	var listed string
	for _, page := range s.manager.Slash("roles list").Interaction.Messages() {
		listed += page.Text()
	}
	if got := strings.Count(listed, ids[0]); got != 3 {
		t.Errorf("%d of 3 panels are listed", got)
	}
}

func TestEditListAndDelete(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		s.manager.Slash("roles list").WantContains("no role panels")
		panel := s.post("buttons", "any")
		red := panel.Component("Red").CustomID
		s.edit(panel, bottest.Options{"title": "Shades", "roles": "Red Blue", "mode": "one"}).WantContains("updated")
		s.wantLabels(panel.WantContains("Shades"), "Red Blue")
		if panel.Component("Red").CustomID != red {
			t.Error("an edit replaced the ID of a button that stayed")
		}
		s.manager.Slash("roles list").WantPrivate().WantContains("Shades", "buttons, pick one", panel.ID().String(), mention(s.blue))

		s.edit(panel, bottest.Options{"style": "reactions"})
		s.wantLabels(panel, "")
		s.wantReactions(panel, s.Discord.Bot().ID, "1️⃣ 2️⃣")
		s.ann.React(panel, "2️⃣")
		s.edit(panel, bottest.Options{"style": "menu"})
		s.wantReactions(panel, s.ann.ID, "")

		choices := s.manager.Autocomplete("roles delete", "panel", bottest.Options{"panel": "SHA"})
		if len(choices) != 1 || choices[0].Name != "Shades (menu, 2 roles)" {
			t.Fatalf("suggested %v", choices)
		}
		s.manager.Slash("roles delete", bottest.Options{"panel": "nonsense"}).WantContains("can't find")
		s.manager.Slash("roles delete", bottest.Options{"panel": choices[0].Value}).WantContains("Deleted")
		s.wantNothingPosted()
		s.wantColours(s.ann, "Blue")
	})
}

func TestEditVetsTheWholePanelForTheEditor(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	s.changeRole(s.blue, func(r *emulator.Role) { r.Position = 99 })
	s.Owner().Slash("roles create", bottest.Options{"title": "Colours", "roles": colours, "style": "buttons"})
	panel := s.LastMessage(s.ChannelID)
	s.edit(panel, bottest.Options{"mode": "add"}).WantContains("Blue", "your highest")
	s.edit(panel, bottest.Options{}).WantContains("at least one")
	s.manager.Slash("roles list").WantContains("buttons, any")
}

func TestPanelsOfOtherGuildsAreOutOfReach(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	other, err := s.Discord.AddGuild(emulator.Guild{Name: "Other"})
	s.act(err)
	s.Owner().In(other.Channels[0].ID).Slash("roles delete", bottest.Options{"panel": panel.ID().String()}).WantContains("can't find")
	s.wantLabels(panel, "Red Green Blue")
}
