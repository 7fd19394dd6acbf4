package roles_test

import (
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// guildRequests counts the requests about the guild that an action causes.
func (s *server) guildRequests(action func()) (count int) {
	before := len(s.Discord.Requests())
	action()
	for _, request := range s.Discord.Requests()[before:] {
		if strings.HasPrefix(request.Path, "/guilds") {
			count++
		}
	}
	return count
}

func TestOverTheGatewayAClickReadsNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		buttons, menu, reactions := s.post("buttons", "any"), s.post("menu", "one"), s.post("reactions", "any")
		got := s.guildRequests(func() {
			for range 20 {
				s.ann.Click(buttons, "Red")
			}
			s.ann.Select(menu, "Green")
			s.ann.React(reactions, "🔵")
		})
		if got != 22 {
			t.Errorf("22 changes took %d requests", got)
		}

		// Nothing waits for the bot to hear of the change.
		if err := s.Discord.UpdateRole(s.GuildID, s.red.ID, func(r *emulator.Role) { r.Permissions = emulator.KickMembers }); err != nil {
			t.Fatal(err)
		}
		if got := s.guildRequests(func() { s.ann.Click(buttons, "Red").WantContains("Kick Members") }); got != 0 {
			t.Errorf("the refusal took %d requests", got)
		}
		s.wantColours(s.ann, "Green Blue")
	})
}

func TestPowerThroughAChannelIsNoticed(t *testing.T) {
	deployments(t, func(_ *testing.T, s *server) {
		panel := s.post("buttons", "any")
		s.manager.Click(panel, "Green")
		curator := emulator.Overwrite{ID: s.red.ID, Allow: emulator.ManageMessages}
		s.act(s.Discord.SetOverwrite(s.ChannelID, curator))
		s.ann.Click(panel, "Green").WantContains("Added")
		for range 3 {
			s.ann.Click(panel, "Red").WantContains("Manage Messages")
		}
		s.act(s.Discord.SetOverwrite(s.ChannelID, emulator.Overwrite{ID: s.red.ID}))
		s.ann.Click(panel, "Red").WantContains("Added")

		art, err := s.Discord.AddChannel(s.GuildID, emulator.Channel{Name: "art", Overwrites: []emulator.Overwrite{curator}})
		s.act(err)
		s.manager.Click(panel, "Red").WantContains("Manage Messages")
		s.act(s.Discord.DeleteChannel(art.ID))
		s.manager.Click(panel, "Blue").WantContains("Added")

		s.Stop()
		s.act(s.Discord.SetOverwrite(s.ChannelID, curator))
		s.Start()
		s.manager.Click(panel, "Red").WantContains("Manage Messages")
	})
}

// down makes requests fail at once: the wait that it names outlasts any click.
func down(route string) emulator.Fault {
	return emulator.Fault{Route: route, Status: 429, RetryAfter: time.Hour}
}

func TestAClickGoesAheadWhileDiscordAnswersNoRead(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	high, err := s.Discord.AddRole(s.GuildID, emulator.Role{Name: "High", Position: 150})
	s.act(err)
	s.act(s.Discord.GrantRole(s.GuildID, s.Discord.Bot().ID, high.ID))
	s.changeRole(s.red, func(r *emulator.Role) { r.Position = 120 })
	s.changeRole(s.green, func(r *emulator.Role) { r.Position = 160 })
	for _, route := range []string{routeGuild, routeChannels, emulator.RouteGetMember} {
		s.Inject(down(route))
	}
	s.ann.Click(panel, "Red").WantContains("Added")
	s.ann.Click(panel, "Green").WantContains("my highest", "Green")
	s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.red.ID))
	s.ann.Click(panel, "Blue").WantContains("Added")
	s.wantColours(s.ann, "Blue")
}

func TestWithoutTheStateAClickThatCannotBeVettedChangesNothing(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	s.act(s.Discord.Dispatch(s.GuildID, "GUILD_DELETE", []byte(`{"id":"`+s.GuildID.String()+`","unavailable":true}`)))
	s.Inject(down(routeChannels))
	s.ann.Click(panel, "Red").WantContains("try again")
	s.WantError("channels")
	s.wantColours(s.ann, "")
}

func TestAClickHeedsWhatAModeratorHasUndone(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "one")
	s.ann.Click(panel, "Red")
	s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.red.ID))
	s.ann.Click(panel, "Red").WantText("Added " + mention(s.red) + ".")

	s.changeRole(s.blue, func(r *emulator.Role) { r.Position = 200 })
	s.ann.Click(panel, "Blue").WantContains("my highest")
	s.wantColours(s.ann, "Red")
}
