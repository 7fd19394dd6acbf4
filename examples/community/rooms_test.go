package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// describeVoice lists the voice channels, each with the number of members in it.
func describeVoice(b *bottest.Bot) string {
	guild, _ := b.Discord.Guild(b.GuildID)
	var lines []string
	for _, channel := range guild.Channels {
		if channel.Type == emulator.ChannelVoice {
			inside := slices.DeleteFunc(b.Discord.VoiceStates(b.GuildID), func(v emulator.VoiceState) bool { return v.ChannelID != channel.ID })
			lines = append(lines, fmt.Sprint(channel.Name, " ", len(inside)))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func TestARoomLastsUntilItIsEmptyAcrossRestarts(t *testing.T) {
	onBoth(t, func(t *testing.T, b *bottest.Bot) {
		lobby, ann, bob := b.VoiceChannel("lobby"), b.User("ann"), b.User("bob")
		b.Set("rooms", options{"lobby": lobby})
		ann.JoinVoice(lobby)
		want(t, "on demand", describeVoice(b), "ann's room 1, lobby 0")
		room, _ := b.Discord.Channel(b.Discord.VoiceStates(b.GuildID)[0].ChannelID)
		bob.JoinVoice(room)
		ann.LeaveVoice()
		b.Restart()
		want(t, "with a guest left", describeVoice(b), "ann's room 1, lobby 0")
		bob.LeaveVoice()
		want(t, "empty", describeVoice(b), "lobby 0")

		ann.JoinVoice(lobby)
		b.Stop()
		ann.LeaveVoice()
		bob.JoinVoice(lobby)
		b.Start()
		want(t, "after changes that the bot missed", describeVoice(b), "bob's room 1, lobby 0")
	})
}

func TestHastyMembersLeaveNoRoomBehind(t *testing.T) {
	b := start(t)
	lobby, ann, bob := b.VoiceChannel("lobby"), b.User("ann").NoWait(), b.User("bob").NoWait()
	b.Set("rooms", options{"lobby": lobby})
	for range 20 {
		ann.JoinVoice(lobby)
		bob.JoinVoice(lobby)
		ann.LeaveVoice()
	}
	b.Settle()
	want(t, "the rooms", describeVoice(b), "bob's room 1, lobby 0")
}

func TestARoomThatWasNeverStoredGoes(t *testing.T) {
	b := start(t)
	lobby := b.VoiceChannel("lobby")
	b.VoiceChannel("bob's room")
	b.Set("rooms", options{"lobby": lobby})
	b.Inject(emulator.Fault{Route: "POST /guilds/{guild}/channels", Times: 1, Applied: true, Drop: true})
	b.User("ann").JoinVoice(lobby)
	b.Skip(time.Minute)
	want(t, "after a lost reply", describeVoice(b), "ann's room 1, bob's room 0, lobby 0")
}
