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

func TestALoneUseTakesTwoRequests(t *testing.T) {
	deployments(t, func(t *testing.T, s *server) {
		buttons, reactions := s.post("buttons", "any"), s.post("reactions", "any")
		s.manager.Click(buttons, "Red")
		s.manager.React(reactions, "🔵")
		got := s.guildRequests(func() {
			s.ann.Click(buttons, "Red")
			s.ann.Click(buttons, "Green")
			s.ann.Click(buttons, "Red")
			s.ann.React(reactions, "🔵")
		})
		if got != 8 {
			t.Errorf("four uses took %d requests", got)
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

func TestPowerOfWhichNoEventToldIsNoticedInTheEnd(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	s.ann.Click(panel, "Green")
	s.act(s.Discord.SetOverwrite(s.ChannelID, emulator.Overwrite{ID: s.red.ID, Allow: emulator.ManageMessages}))
	_, err := s.db.ExecContext(t.Context(), "UPDATE role_panels SET doubted = 0")
	s.act(err)
	s.Skip(10 * time.Minute)
	s.ann.Click(panel, "Red").WantContains("Manage Messages")
	s.ann.Click(panel, "Red").WantContains("Manage Messages")
}

// down makes requests fail at once: the wait that it names outlasts any click.
func down(route string) emulator.Fault {
	return emulator.Fault{Route: route, Status: 429, RetryAfter: time.Hour}
}

func TestAClickNeedsOnlyTheRoles(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "any")
	high, err := s.Discord.AddRole(s.GuildID, emulator.Role{Name: "High", Position: 150})
	s.act(err)
	s.act(s.Discord.GrantRole(s.GuildID, s.Discord.Bot().ID, high.ID))
	s.changeRole(s.red, func(r *emulator.Role) { r.Position = 120 })
	s.changeRole(s.green, func(r *emulator.Role) { r.Position = 160 })
	s.Inject(down(routeChannels))
	s.ann.Click(panel, "Red").WantContains("Added")

	s.Inject(down(emulator.RouteGetMember))
	s.manager.Click(panel, "Red").WantContains("Added")
	s.ann.Click(panel, "Green").WantContains("won't let me change", "Green")
	s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.red.ID))
	s.ann.Click(panel, "Blue").WantContains("Added")
	s.wantColours(s.ann, "Blue")

	// Once there is a doubt, the channels are no longer mere advice.
	s.act(s.Discord.SetOverwrite(s.ChannelID, emulator.Overwrite{ID: s.blue.ID, Allow: emulator.ManageMessages}))
	s.manager.Click(panel, "Blue").WantContains("try again")
	s.WantError("channels")
	s.wantColours(s.manager, "Red")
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
