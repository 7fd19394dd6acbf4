package roles_test

import (
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestReactionsGrantAndTakeAway(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.ann.React(panel, "🔴")
		s.ann.React(panel, "🔵")
		s.ann.React(panel, "🍕")
		s.ann.Unreact(panel, "🔴")
		s.wantColours(s.ann, "Blue")

		add := s.post("reactions", "add")
		s.ann.React(add, "🟢")
		s.ann.Unreact(add, "🟢")
		s.wantColours(s.ann, "Green Blue")
	})
}

func TestEveryKindOfEmojiMatches(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	custom, err := s.Discord.AddEmoji(s.GuildID, emulator.Emoji{Name: "party"})
	s.act(err)
	for typed, used := range map[string]string{
		"❤️": "❤", "☀": "☀️", "#️⃣": "#️⃣", "*️⃣": "*⃣", "🇯🇵": "🇯🇵", "🏳️‍🌈": "🏳‍🌈", "👩🏽‍💻": "👩🏽‍💻",
		":party:": custom.String(), "<:oldname:" + custom.ID.String() + ">": custom.String(),
	} {
		s.create("reactions", bottest.Options{"roles": typed + "Red"}).WantContains("The panel is up")
		panel := s.LastMessage(s.ChannelID)
		s.ann.React(panel, used)
		s.wantColours(s.ann, "Red")
		s.ann.Unreact(panel, used)
		s.wantColours(s.ann, "")
	}
}

func TestPickOneReactionsDoNotUndoThemselves(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("reactions", "one")
		for _, pick := range []string{"🔴 Red", "🔵 Blue", "🔴 Red"} {
			emoji, name, _ := strings.Cut(pick, " ")
			s.ann.React(panel, emoji)
			s.wantColours(s.ann, name)
			s.wantReactions(panel, s.ann.ID, emoji)
		}
		s.ann.Unreact(panel, "🔴")
		s.wantColours(s.ann, "")

		for _, emoji := range []string{"🔵", "🔴", "🟢"} {
			s.ann.NoWait().React(panel, emoji)
		}
		s.Settle()
		s.wantColours(s.ann, "Green")
		s.wantReactions(panel, s.ann.ID, "🟢")

		s.Stop()
		s.ann.React(panel, "🔴")
		s.Start()
		s.wantColours(s.ann, "Red")
		s.wantReactions(panel, s.ann.ID, "🔴")
	})
}

func TestRapidReactionsEndInTheRightState(t *testing.T) {
	deployments(t, func(_ *testing.T, s *server) {
		panel, ann := s.post("reactions", "any"), s.ann.NoWait()
		for range 10 {
			ann.React(panel, "🔴")
			ann.React(panel, "🔵")
			ann.Unreact(panel, "🔴")
			ann.Unreact(panel, "🔵")
		}
		ann.React(panel, "🔵")
		s.Settle()
		s.wantColours(s.ann, "Blue")
	})
}

func TestCatchingUpOnlyGrantsWhatIsNew(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("reactions", "any")
		bob, cat := s.User("bob"), s.User("cat")
		s.ann.React(panel, "🔴")
		s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.red.ID))
		bob.React(panel, "🔴")

		s.Stop()
		s.ann.React(panel, "🔵")
		bob.Unreact(panel, "🔴")
		s.act(cat.Client().SuperReact(panel.ID(), "🟢"))
		s.Start()
		s.wantColours(s.ann, "Blue")
		s.wantColours(bob, "Red")
		s.wantColours(cat, "Green")

		s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.blue.ID))
		s.act(s.Discord.RevokeRole(s.GuildID, bob.ID, s.red.ID))
		s.Stop()
		bob.React(panel, "🔴")
		s.Start()
		s.wantColours(s.ann, "")
		s.wantColours(bob, "Red")
	})
}

func TestCatchingUpReadsAllPages(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any")
	s.Stop()
	members := s.crowd(102)
	for i, member := range members {
		member.React(panel, "🟢")
		if 2 < i && i < 99 { // which spares the test their grants
			s.act(s.Discord.GrantRole(s.GuildID, member.ID, s.green.ID))
		}
	}
	s.act(s.Discord.RemoveMember(s.GuildID, members[0].ID))
	s.Start()
	for _, member := range members[1:] {
		s.wantColours(member, "Green")
	}
}

func TestAStartCostsNoRequestWithoutReactionPanels(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	s.post("buttons", "any")
	s.post("menu", "any")
	s.Stop()
	for range 50 {
		_, err := s.Discord.AddGuild(emulator.Guild{Name: "Other"})
		s.act(err)
	}
	started := time.Now()
	s.Start()
	for _, request := range s.Discord.Requests() {
		if request.Received.After(started) && (strings.HasPrefix(request.Path, "/guilds") || strings.HasPrefix(request.Path, "/channels")) {
			t.Errorf("the start made the request %v", request)
		}
	}
}

func TestAReactionOutlastsAFailingDiscordAndARestart(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.ann.React(panel, "🔴")
		hold := s.Inject(emulator.Fault{Route: emulator.RouteGetMember, Status: 429, RetryAfter: time.Hour, Times: 1})
		s.ann.NoWait().Unreact(panel, "🔴")
		<-hold.Struck()
		s.Restart()
		s.wantColours(s.ann, "")
	})
}

// A deploy that resumes tells of no missed events, so the next process goes by the stored mark alone.
func TestAStoredCatchUpIsTakenUp(t *testing.T) {
	onBoth(t, func(t *testing.T, s *server) {
		panel := s.post("reactions", "any")
		s.Stop()
		s.ann.React(panel, "🔴")
		refusal := s.Inject(emulator.Fault{Route: "GET /channels/{channel}/messages/{message}", Status: 403, Code: 50001})
		s.Start()
		if due, err := s.db.NewSelect().Table("role_panels").Where("behind <> 0").Count(t.Context()); due != 1 {
			t.Errorf("%d panels are due a catch-up (error %v)", due, err)
		}
		refusal.Remove()
		s.Skip(time.Minute)
		s.wantColours(s.ann, "Red")
	})
}

func TestClearedReactionsAreSeededAgain(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any")
	s.ann.React(panel, "🔴")
	s.act(s.Discord.ClearReactions(panel.ID(), ""))
	s.act(s.Discord.ClearReactions(panel.ID(), "🔵"))
	s.wantReactions(panel, s.Discord.Bot().ID, "🔴 🟢 🔵")
	s.wantColours(s.ann, "Red")
}

func TestReactionsAreCaughtUpWhenThePluginIsOnAgain(t *testing.T) {
	deployments(t, func(t *testing.T, s *server) {
		panel, bob := s.post("reactions", "any"), s.User("bob")
		bob.React(panel, "🔵")
		s.act(s.system.SetEnabled(t.Context(), snowflake.ID(s.GuildID), "roles", false))
		s.Restart()
		s.ann.React(panel, "🔴")
		bob.Unreact(panel, "🔵")
		s.wantColours(s.ann, "")
		s.act(s.system.SetEnabled(t.Context(), snowflake.ID(s.GuildID), "roles", true))
		s.wantColours(s.ann, "Red")
		s.wantColours(bob, "Blue")
	})
}

func TestReactionsAreCaughtUpWhenTheDatabaseIsBack(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("reactions", "any")
	execute := func(statement string) {
		_, err := s.db.ExecContext(t.Context(), statement)
		s.act(err)
	}
	execute("CREATE TRIGGER outage BEFORE INSERT ON role_reactions BEGIN SELECT RAISE(FAIL, 'out of order'); END")
	s.ann.React(panel, "🔴")
	s.WantError("out of order")
	execute("DROP TRIGGER outage")
	s.Skip(time.Minute)
	s.wantColours(s.ann, "Red")
}

func TestEditingBackAndForthGivesNoRoleBack(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	s.changeBotRole(func(r *emulator.Role) { r.Permissions &^= emulator.ManageMessages }) // so members' reactions stay
	panel := s.post("reactions", "any")
	s.ann.React(panel, "🔴")
	for _, away := range []bottest.Options{{"roles": "🍎 Red"}, {"style": "buttons"}} {
		s.act(s.Discord.RevokeRole(s.GuildID, s.ann.ID, s.red.ID))
		s.edit(panel, away)
		s.edit(panel, bottest.Options{"roles": colours, "style": "reactions"})
		s.wantColours(s.ann, "")
	}
}
