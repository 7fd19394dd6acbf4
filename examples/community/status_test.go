package main

import (
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestTheStatusCountsServers(t *testing.T) {
	b := start(t)
	shows := func(text string) {
		t.Helper()
		b.Settle()
		if shown := b.Discord.Presence().Activities; len(shown) != 1 || shown[0].Name != text {
			t.Errorf("the bot shows %v, want %q", shown, text)
		}
	}
	shows("1 server")
	second, err := b.Discord.AddGuild(emulator.Guild{Name: "Second"})
	must(t, err)
	shows("2 servers")
	must(t, b.Discord.SetOutage(second.ID, true))
	shows("2 servers")
	must(t, b.Discord.SetOutage(second.ID, false))
	must(t, b.Discord.RemoveMember(second.ID, b.Discord.Bot().ID))
	shows("1 server")
}
