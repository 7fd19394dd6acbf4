package state_test

import (
	"fmt"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAMemberKeepsWhatAnUpdateLeavesOut(t *testing.T) {
	t.Parallel()
	s := newServer(t, bottest.Config{}, hearing(allIntents))
	send := func(event, fields string) {
		must(t, s.Discord.Dispatch(s.GuildID, event, fmt.Appendf(nil, `{"guild_id":"%s",`+fields+`}`, s.guild, s.Discord.Bot().ID)))
	}
	send("GUILD_MEMBER_UPDATE", `"user":{"id":"%s"},"roles":[],"nick":"old","flags":1,"mute":false,"deaf":false`)
	send("VOICE_STATE_UPDATE", `"user_id":"%s","channel_id":"1","mute":true,"deaf":false`)
	send("GUILD_MEMBER_UPDATE", `"user":{"id":"%s"},"roles":[]`)
	bot := get(s.state.Bot(t.Context(), s.guild))
	equal(t, "muted", bot.Mute, true)
	equal(t, "flags", bot.Flags, discord.MemberFlagDidRejoin)
	equal(t, "nickname", bot.Nick, nil)
}

func TestAPrivateThreadThatTheBotCanNoLongerSeeIsNotListed(t *testing.T) {
	t.Parallel()
	for name, demote := range map[string]func(s *server, role emulator.ID) error{
		"the role is taken": func(s *server, role emulator.ID) error {
			return s.Discord.RevokeRole(s.GuildID, s.Discord.Bot().ID, role)
		},
		"it is deleted": func(s *server, role emulator.ID) error { return s.Discord.DeleteRole(s.GuildID, role) },
		"it is weakened": func(s *server, role emulator.ID) error {
			return s.Discord.UpdateRole(s.GuildID, role, func(r *emulator.Role) { r.Permissions = 0 })
		},
		"the channel overrules it": func(s *server, role emulator.ID) error {
			return s.Discord.SetOverwrite(s.ChannelID, emulator.Overwrite{ID: role, Deny: emulator.ManageThreads})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, bottest.Config{}, hearing(allIntents))
			role := get(s.Discord.AddRole(s.GuildID, emulator.Role{Name: "overseer", Permissions: emulator.ManageThreads})).ID
			must(t, s.Discord.GrantRole(s.GuildID, s.Discord.Bot().ID, role))
			thread := get(s.Discord.AddChannel(s.GuildID, emulator.Channel{Name: "x", Type: emulator.ChannelPrivateThread, ParentID: s.ChannelID}))
			equal(t, "reads", reads(s.Discord, func() {
				equal(t, "the thread", get(s.state.Threads(t.Context(), s.guild))[0].ID(), snowflake.ID(thread.ID))
			}), 0)
			must(t, demote(s, role))
			equal(t, "threads", len(get(s.state.Threads(t.Context(), s.guild))), 0)
		})
	}
}
