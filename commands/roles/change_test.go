package roles_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func (s *server) startLog() emulator.Channel {
	s.t.Helper()
	log := s.Channel("log")
	s.Owner().Slash("auditlog set", bottest.Options{"channels": "<#" + log.ID.String() + ">"})
	return log
}

// wantLog checks all lines about Ann, written like "added Red, removed Red".
func (s *server) wantLog(log emulator.Channel, want string) {
	s.t.Helper()
	names := strings.NewReplacer(mention(s.red), "Red", mention(s.green), "Green", mention(s.blue), "Blue")
	var changes []string
	for _, message := range s.Discord.Messages(0, log.ID) {
		for line := range strings.Lines(message.Text()) {
			if _, change, found := strings.Cut(strings.TrimSpace(line), "<@"+s.ann.ID.String()+"> "); found {
				changes = append(changes, names.Replace(change))
			}
		}
	}
	if got := strings.Join(changes, ", "); got != want {
		s.t.Errorf("the log has [%s], want [%s]", got, want)
	}
}

func TestChangesAreLogged(t *testing.T) {
	onBoth(t, func(_ *testing.T, s *server) {
		log := s.startLog()
		buttons, reactions := s.post("buttons", "one"), s.post("reactions", "any")
		s.ann.Click(buttons, "Red")
		s.ann.Click(buttons, "Green")
		s.ann.React(reactions, "🟢") // changes nothing
		s.ann.React(reactions, "🔵")
		s.ann.Unreact(reactions, "🔵")
		s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Status: 403, Code: 50013})
		s.ann.React(reactions, "🔴")
		s.wantLog(log, "added Red, removed Red, added Green, added Blue, removed Blue")
	}, publisher.Plugin, auditlog.Plugin)
}

func TestAChangeCutShortIsLoggedOnceIfItWasMade(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		s := newServer(t, bottest.Config{Database: url, StopGrace: time.Millisecond}, publisher.Plugin, auditlog.Plugin)
		log, panel := s.startLog(), s.post("buttons", "any")
		for label, made := range map[string]bool{"Red": true, "Blue": false} {
			hold := s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Applied: made, Hold: true, Drop: true})
			s.ann.NoWait().Click(panel, label)
			<-hold.Struck()
			s.Stop()
			hold.Remove()
			s.WantError("canceled")
			s.Start()
		}
		s.Restart()
		s.wantColours(s.ann, "Red")
		s.wantLog(log, "added Red")
	})
}

func TestAStopTellsWaitingMembersToTryAgain(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{DeferAfter: time.Millisecond, StopGrace: time.Millisecond})
	panel := s.post("buttons", "any")
	s.Inject(emulator.Fault{Route: emulator.RouteAddMemberRole, Status: 429, RetryAfter: 10 * time.Minute})
	members := s.crowd(20)
	clicks := make([]*bottest.Message, len(members))
	for i := range clicks {
		clicks[i] = members[i].NoWait().Click(panel, "Red")
		if err := clicks[i].Interaction.Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	s.Stop()
	s.WantError("canceled")
	for _, click := range clicks {
		click.WantPrivate().WantContains("try again")
	}
}

func TestAFullLogLosesNoLine(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{"bot.toml": {Data: []byte("[publisher]\nmax_backlog = 1\n")}}
	s := newServer(t, bottest.Config{Files: files}, publisher.Plugin, auditlog.Plugin)
	log, panel := s.startLog(), s.post("buttons", "any")
	shut := s.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: 403, Code: 50013})
	s.ann.Click(panel, "Red").WantContains("Added")
	s.ann.Click(panel, "Green").WantContains("audit log is full", "/auditlog show")
	s.ann.Click(panel, "Blue").WantContains("audit log is full")
	shut.Remove()
	s.Skip(time.Hour)
	s.Skip(time.Hour)
	s.wantColours(s.ann, "Red Green")
	s.wantLog(log, "added Red, added Green")
}
