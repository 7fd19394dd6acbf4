package roles_test

import (
	"fmt"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// The bot keeps to 50 requests a second, so requests, not CPU, decide how fast a crowd is served.
func BenchmarkCrowd(b *testing.B) {
	const crowd = 200
	for style, use := range map[string]func(*bottest.User, *bottest.Message){
		"buttons":   func(member *bottest.User, panel *bottest.Message) { member.Click(panel, "Red") },
		"reactions": func(member *bottest.User, panel *bottest.Message) { member.React(panel, "🔴") },
	} {
		b.Run(style, func(b *testing.B) {
			s := newServer(b, bottest.Config{Discord: emulator.Config{SkipOpenAPI: true}})
			panel := s.post(style, "any")
			requests := func() (total int) {
				for _, route := range []string{routeGuild, routeChannels, emulator.RouteGetMember, emulator.RouteAddMemberRole} {
					total += s.Discord.RequestCount(route)
				}
				return total
			}
			before := requests()
			for b.Loop() {
				b.StopTimer()
				members := make([]*bottest.User, crowd)
				for i := range members {
					members[i] = s.User(fmt.Sprint("member", i)).NoWait()
				}
				b.StartTimer()
				for _, member := range members {
					use(member, panel)
				}
				s.Settle()
			}
			if grants := s.Discord.RequestCount(emulator.RouteAddMemberRole); grants != b.N*crowd {
				b.Fatalf("%d of %d members got the role", grants, b.N*crowd)
			}
			b.ReportMetric(float64(requests()-before)/float64(b.N*crowd), "requests/member")
		})
	}
}

func BenchmarkStartIn2500Guilds(b *testing.B) {
	s := newServer(b, bottest.Config{Discord: emulator.Config{SkipOpenAPI: true}})
	s.post("buttons", "any")
	for range 2499 {
		if _, err := s.Discord.AddGuild(emulator.Guild{Name: "Other"}); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		s.Restart()
	}
}
