package roles_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestButtonsInEachMode(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		free := s.post("buttons", "any")
		s.ann.Click(free, "Red").WantPrivate().WantText("Added " + mention(s.red) + ".")
		s.ann.Click(free, "Blue")
		s.ann.Click(free, "Red").WantText("Removed " + mention(s.red) + ".")
		s.wantColours(s.ann, "Blue")

		one := s.post("buttons", "one")
		s.ann.Click(one, "Green").WantText("Added " + mention(s.green) + ".\nRemoved " + mention(s.blue) + ".")
		s.ann.Click(one, "Green")
		s.wantColours(s.ann, "")

		add := s.post("buttons", "add")
		s.ann.Click(add, "Red")
		s.ann.Click(add, "Red").WantContains("Nothing changed", "only adds")
		s.wantColours(s.ann, "Red")
	})
}

func TestMenuRemovesOnlyWhatWasSeenTicked(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		panel := s.post("menu", "any")
		s.ann.Select(panel, "Red").WantPrivate()
		s.ann.Select(panel, "Green")
		s.ann.Select(panel).WantContains("Nothing changed", "button")
		s.wantColours(s.ann, "Red Green")

		own := s.ann.Click(panel, "Remove roles…").WantPrivate()
		s.wantLabels(own, "Red* Green* Blue")
		s.act(s.Discord.GrantRole(s.GuildID, s.ann.ID, s.blue.ID))
		s.ann.Select(own, "Green").WantText("Removed " + mention(s.red) + ".")
		s.wantColours(s.ann, "Green Blue")
		s.wantLabels(own, "Red Green* Blue*")
		s.wantLabels(panel, "Red Green Blue Remove roles…")

		s.edit(panel, bottest.Options{"roles": "Green Blue"})
		s.ann.Select(own, "Red").WantContains("no longer offers")
		s.edit(panel, bottest.Options{"mode": "add"})
		s.ann.Select(own).WantContains("Nothing changed")
		s.wantColours(s.ann, "Green Blue")
	})
}

func TestPickOneMenuSwapsAndClears(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("menu", "one")
	s.ann.Select(panel, "Red")
	s.ann.Select(panel, "Blue")
	s.wantColours(s.ann, "Blue")
	s.ann.Click(panel, "Clear my role").WantText("Removed " + mention(s.blue) + ".")
	s.ann.Select(panel, "Red")
	s.ann.Select(panel)
	s.wantColours(s.ann, "")
}

func TestAPostedMenuKeepsNoTicks(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("menu", "any")
	s.ann.Select(panel, "Red", "Green")
	s.ann.Select(s.ann.Click(panel, "Remove roles…"))
	s.ann.Select(panel, "Red", "Green") // an app that still held these ticks would send nothing
	s.wantColours(s.ann, "Red Green")

	one := s.post("menu", "one")
	s.ann.Select(one, "Red")
	s.ann.Click(one, "Clear my role")
	s.ann.Select(one, "Red")
	s.wantColours(s.ann, "Red")

	s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Times: 1, Status: 403, Code: 60003})
	s.ann.Select(panel, "Blue").WantPrivate().WantContains("two-factor authentication")
	s.ann.Select(panel, "Blue")
	s.wantColours(s.ann, "Red Blue")
}

func TestEveryStyleWorksAfterAYear(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		buttons, menu, reactions := s.post("buttons", "any"), s.post("menu", "any"), s.post("reactions", "any")
		s.Skip(366 * 24 * time.Hour)
		s.Restart()
		s.ann.Click(buttons, "Red")
		s.ann.Select(menu, "Green")
		s.ann.React(reactions, "🔵")
		s.wantColours(s.ann, "Red Green Blue")
	})
}

// deployments runs a test on one process with SQLite, and on three replicas of which one has the gateway.
func deployments(t *testing.T, test func(*testing.T, *server)) {
	t.Parallel()
	t.Run("alone", func(t *testing.T) { test(t, newServer(t, bottest.Config{})) })
	t.Run("replicas", func(t *testing.T) { test(t, newServer(t, bottest.Config{Database: dbtest.Postgres(t), Replicas: 3})) })
}

func TestEachUseChecksTheRoleAgain(t *testing.T) {
	deployments(t, func(_ *testing.T, s *server) {
		buttons, reactions := s.post("buttons", "any"), s.post("reactions", "any")
		for range 3 {
			s.ann.Click(buttons, "Green")
		}
		s.changeRole(s.red, func(r *emulator.Role) { r.Permissions = emulator.BanMembers })
		s.changeRole(s.blue, func(r *emulator.Role) { r.Position = 200 })
		for range 3 {
			s.ann.Click(buttons, "Red").WantPrivate().WantContains("Red", "Ban Members")
		}
		s.ann.Click(buttons, "Blue").WantContains("Blue", "my highest")
		s.ann.React(reactions, "🔴")
		s.wantColours(s.ann, "Green")
	})
}

func TestRapidClicksEndInTheRightState(t *testing.T) {
	deployments(t, func(_ *testing.T, s *server) {
		free, one := s.post("buttons", "any"), s.post("buttons", "one")
		bob := s.User("bob")
		// Nothing takes effect until all are sent, so every click says that its member has no role.
		hold := s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Hold: true})
		for _, label := range strings.Fields("Red Red Blue Red Blue Green") {
			s.ann.NoWait().Click(free, label)
		}
		for _, label := range strings.Fields("Red Green Red Blue Blue Green Red Blue") {
			bob.NoWait().Click(one, label)
		}
		hold.Remove()
		s.Settle()
		s.wantColours(s.ann, "Red Green")
		s.wantColours(bob, "Blue")
	})
}

// gate holds each click up until the test opens the channel that it sends.
type gate chan chan struct{}

func (g gate) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Intercept(func(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
		if e.Route() == "roles.button" {
			open := make(chan struct{})
			g <- open
			<-open
		}
		return next(ctx)
	})}
}

func TestOvertakenClicksArePutInTheirPlace(t *testing.T) {
	t.Parallel()
	held := make(gate)
	s := newServer(t, bottest.Config{}, framework.Plugin{Name: "gate", Commands: []any{func() gate { return held }}})
	panel := s.post("buttons", "one")
	for _, order := range [][]int{{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		member := s.User(fmt.Sprint("member", order))
		var clicks []*bottest.Message
		var gates []chan struct{}
		for _, label := range []string{"Red", "Green", "Red"} {
			clicks, gates = append(clicks, member.NoWait().Click(panel, label)), append(gates, <-held)
		}
		for _, i := range order {
			close(gates[i])
			if _, err := clicks[i].Interaction.Answer(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		s.wantColours(member, "Red")
	}
}

func TestAnImpatientSecondClickKeepsThePick(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "one")
	hold := s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Hold: true})
	s.ann.NoWait().Click(panel, "Red")
	s.ann.NoWait().Click(panel, "Red")
	hold.Remove()
	s.Settle()
	s.wantColours(s.ann, "Red")
}

func TestACrowdIsAcknowledgedAndServed(t *testing.T) {
	t.Parallel()
	const crowd = 60
	s := newServer(t, bottest.Config{DeferAfter: 200 * time.Millisecond})
	panel := s.post("buttons", "any")
	members := s.crowd(crowd)
	hold := s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Hold: true})
	clicks := make([]*bottest.Message, crowd)
	for i, member := range members {
		clicks[i] = member.NoWait().Click(panel, "Red")
	}
	for _, click := range clicks {
		if err := click.Interaction.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	list, err := s.manager.NoWait().Slash("roles list").Interaction.Answer(t.Context())
	if err != nil || !strings.Contains(list.Text(), "Colours") {
		t.Errorf("another command got %q, %v", list.Text(), err)
	}
	hold.Remove()
	s.Settle()
	for i, member := range members {
		s.wantColours(member, "Red")
		clicks[i].WantPrivate().WantContains("Added")
	}
	if surveys := s.Discord.RequestCount(routeGuild); surveys > 0 {
		t.Errorf("%d clicks fetched the guild %d times", crowd, surveys)
	}
}

func TestAWaitingClickShowsThatItWasHeard(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{DeferAfter: 200 * time.Millisecond})
	panel := s.post("buttons", "any")
	s.ann.Click(panel, "Green")
	hold := s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Hold: true})
	click := s.ann.NoWait().Click(panel, "Red")
	if err := click.Interaction.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	if shown := click.Interaction.Messages(); len(shown) != 1 || !shown[0].Loading() || !shown[0].Private() {
		t.Errorf("the member sees %+v, want a private placeholder", shown)
	}

	// The next click waits behind it, and meanwhile its role gains power.
	next := s.ann.NoWait().Click(panel, "Blue")
	if err := s.Discord.UpdateRole(s.GuildID, s.blue.ID, func(r *emulator.Role) { r.Permissions = emulator.KickMembers }); err != nil {
		t.Fatal(err)
	}
	s.Discord.Skip(10 * time.Second)
	hold.Remove()
	s.Settle()
	click.WantText("Added " + mention(s.red) + ".")
	next.WantContains("Kick Members")
}

func TestASwapThatFailsHalfWaySaysWhatChanged(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{})
	panel := s.post("buttons", "one")
	s.ann.Click(panel, "Red")
	s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Status: 403, Code: 50013})
	answer := s.ann.Click(panel, "Blue").WantContains("won't let me change", "Blue")
	if first := answer.Interaction.Messages()[0].Text(); first != "Removed "+mention(s.red)+"." {
		t.Errorf("the first reply is %q", first)
	}
}
