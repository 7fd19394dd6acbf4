package ranks_test

import (
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

func TestExposes(t *testing.T) {
	const (
		everyone, staff, jailed, ann, bot snowflake.ID = 10, 11, 12, 20, 21

		view, history = discord.PermissionViewChannel, discord.PermissionReadMessageHistory
	)
	guild := &ranks.Guild{ID: everyone, OwnerID: 22, Bot: discord.Member{User: discord.User{ID: bot}}, Roles: map[snowflake.ID]discord.Role{
		everyone: {ID: everyone, Permissions: view | history}, staff: {ID: staff}, jailed: {ID: jailed},
	}}
	only := func(readers ...snowflake.ID) ranks.Channel {
		channel := ranks.Channel{Overwrites: []ranks.Overwrite{{ID: everyone, Deny: view}}}
		for _, id := range readers {
			channel.Overwrites = append(channel.Overwrites, ranks.Overwrite{ID: id, Allow: view})
		}
		return channel
	}
	denying := func(id snowflake.ID, denied discord.Permissions) ranks.Channel {
		return ranks.Channel{Overwrites: []ranks.Overwrite{{ID: id, Deny: denied}}}
	}
	open, adult, thread := ranks.Channel{}, ranks.Channel{NSFW: true}, ranks.Channel{Type: discord.ChannelTypeGuildPrivateThread}
	for name, c := range map[string]struct {
		from, to ranks.Channel
		want     bool
	}{
		"open to open":                  {open, open, false},
		"open to private":               {open, only(staff), false},
		"private to open":               {only(staff), open, true},
		"the same readers":              {only(staff, ann), only(staff, ann), false},
		"one more member":               {only(staff), only(staff, ann), true},
		"the bot is no reader":          {only(staff), only(staff, bot), false},
		"a member who is kept out":      {denying(ann, view), open, true},
		"a role kept out of both":       {denying(jailed, view), denying(jailed, view), false},
		"two roles together":            {denying(jailed, view), only(staff), true},
		"no history":                    {denying(everyone, history), open, true},
		"a silenced role":               {denying(jailed, discord.PermissionSendMessages), open, false},
		"a voice chat without Connect":  {ranks.Channel{Type: discord.ChannelTypeGuildVoice}, open, true},
		"out of a private thread":       {thread, open, true},
		"private into a private thread": {only(staff), thread, true},
		"out of an age restriction":     {adult, open, true},
		"within an age restriction":     {adult, adult, false},
	} {
		c.from.ID, c.from.GuildID, c.to.ID, c.to.GuildID = 30, everyone, 31, everyone
		if got := guild.Exposes(c.from, c.to); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhatCannotBeJudgedExposes(t *testing.T) {
	var api rest.Rest
	b := bottest.Config{Options: fx.Populate(&api)}.New(t, framework.Plugin{Name: "log"})
	hidden := b.AddChannel(emulator.Channel{Name: "hidden", Overwrites: []emulator.Overwrite{{ID: b.Discord.Bot().ID, Deny: emulator.ViewChannel}}})
	for from, want := range map[emulator.ID]bool{b.Channel("open").ID: false, hidden.ID: true, 1: true, b.Owner().InDM().Client().ChannelID: true} {
		if got, err := ranks.New(api).Exposes(t.Context(), snowflake.ID(from), snowflake.ID(b.ChannelID)); got != want || err != nil {
			t.Errorf("from %s: got %t, %v", from, got, err)
		}
	}
}
