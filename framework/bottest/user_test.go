package bottest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestEachActionReachesTheGateway(t *testing.T) {
	t.Parallel()
	b := bottest.New(t)
	ann, bob, cy := b.User("ann", discord.PermissionPinMessages), b.User("bob"), b.Stranger("cy")
	forum, room := b.Forum("help", "bug"), b.VoiceChannel("room")
	news := b.AddChannel(emulator.Channel{Name: "news", Type: emulator.ChannelAnnouncement})
	var heard []string
	defer b.Discord.Attach(^emulator.Intents(0), func(name string, _ []byte) { heard = append(heard, name) })()
	var said, poll *bottest.Message
	var post emulator.Channel
	for _, step := range []struct {
		event string
		act   func()
	}{
		{"TYPING_START", ann.Type},
		{"MESSAGE_CREATE", func() { said = ann.Post("hi", emulator.File{Name: "a.txt"}) }},
		{"MESSAGE_UPDATE", func() { ann.Edit(said, "hello <@"+bob.String()+">"); said.WantContains("hello").WantNotified() }},
		{"MESSAGE_CREATE", func() { bob.In(news.ID).Reply(said, "yes").WantNotified(ann) }},
		{"MESSAGE_UPDATE", func() { bob.Publish(bob.In(news.ID).Forward(said)) }},
		{"CHANNEL_PINS_UPDATE", func() { ann.Pin(said) }},
		{"CHANNEL_PINS_UPDATE", func() { ann.Unpin(said) }},
		{"THREAD_CREATE", func() { bob.StartThread(said, "more") }},
		{"MESSAGE_DELETE", func() { ann.Delete(said) }},
		{"MESSAGE_CREATE", func() { poll = ann.PostPoll("Tea?", "Yes", "No") }},
		{"MESSAGE_POLL_VOTE_ADD", func() { bob.Vote(poll, "No") }},
		{"THREAD_CREATE", func() {
			post = ann.StartPost(forum, "Crash", "It broke", "bug")
			b.Message(post.ID).WantText("It broke")
		}},
		{"THREAD_MEMBERS_UPDATE", func() { ann.AddToThread(post, bob) }},
		{"THREAD_MEMBERS_UPDATE", func() { bob.RemoveFromThread(post, bob) }},
		{"THREAD_UPDATE", func() { ann.EditThread(post, func(c *emulator.Channel) { c.Archived = true }) }},
		{"GUILD_MEMBER_ADD", cy.Join},
		{"GUILD_MEMBER_UPDATE", func() { cy.SetNickname("Cy") }},
		{"PRESENCE_UPDATE", func() { cy.SetPresence(emulator.Presence{Status: "idle"}) }},
		{"VOICE_STATE_UPDATE", func() { cy.JoinVoice(room) }},
		{"VOICE_STATE_UPDATE", cy.LeaveVoice},
		{"GUILD_MEMBER_REMOVE", cy.Leave},
	} {
		heard = nil
		if step.act(); !slices.Contains(heard, step.event) {
			t.Errorf("heard %v, want %s", heard, step.event)
		}
	}
	if all := b.Messages(b.ChannelID); said.Exists() || len(all) != 3 || all[0].Text() != "yes" {
		t.Errorf("general holds %d messages; want the reply, the notice of the pin and the poll", len(all))
	}
}

type bouncer struct {
	rest  rest.Rest
	needs discord.Permissions
}

func (b bouncer) Setup(framework.ComponentIdGenerator) []framework.Route {
	type target struct {
		Who discord.User `desc:"Who"`
	}
	return []framework.Route{
		framework.Slash("kick", "Kicks", func(ctx context.Context, e *framework.SlashEvent, o target) error {
			return e.Say(ctx, fmt.Sprint("kicked: ", b.rest.RemoveMember(e.GuildID(), o.Who.ID) == nil))
		}).RequireBot(b.needs),
		framework.Slash("warn", "Warns", func(ctx context.Context, e *framework.SlashEvent, o target) error {
			dm, err := b.rest.CreateDMChannel(o.Who.ID)
			if err != nil {
				return err
			}
			_, err = b.rest.CreateMessage(dm.ID(), discord.MessageCreate{Content: "Behave."})
			return e.Say(ctx, fmt.Sprint("warned: ", err == nil))
		}),
	}
}

func bouncerPlugin(needs discord.Permissions) framework.Plugin {
	return framework.Plugin{Name: "bouncer", Commands: []any{func(r rest.Rest) bouncer { return bouncer{r, needs} }}}
}

func TestTheBotHoldsWhatItsInviteAsksFor(t *testing.T) {
	t.Parallel()
	const kick = discord.PermissionKickMembers
	try := func(b *bottest.Bot) *bottest.Message {
		return b.Owner().Slash("kick", bottest.Options{"who": b.User("ann")})
	}
	b := bottest.New(t, bouncerPlugin(discord.PermissionSendMessages))
	try(b).WantText("kicked: false")
	b.Restart(bouncerPlugin(kick))
	try(b).WantText("kicked: true")
	try(bottest.Config{Permissions: kick}.New(t, bouncerPlugin(discord.PermissionSendMessages))).WantText("kicked: true")

	other, err := b.Discord.AddGuild(emulator.Guild{Name: "Other"})
	if err != nil || other.Roles[0].Permissions != emulator.KickMembers {
		t.Errorf("in another guild the bot has the roles %v (%v); want only Kick Members", other.Roles, err)
	}
}

func TestClosedDMs(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, bouncerPlugin(discord.PermissionSendMessages))
	ann := b.User("ann")
	ann.CloseDMs()
	b.Owner().Slash("warn", bottest.Options{"who": ann}).WantText("warned: false")
	ann.OpenDMs()
	b.Owner().Slash("warn", bottest.Options{"who": ann}).WantText("warned: true")
}

func TestTheTranscriptNamesWhatWasPicked(t *testing.T) {
	t.Parallel()
	output := record(t, func(t bottest.TB) {
		b := bottest.New(t, bouncerPlugin(discord.PermissionSendMessages))
		b.Owner().Slash("warn", bottest.Options{
			"who": b.User("ann"), "as": []any{b.Role("Red"), b.ChannelID}, "with": emulator.File{Name: "a.txt", Data: []byte("abc")},
		})
	}).output.String()
	if want := "owner runs /warn as:[@Red, #general] who:@ann with:a.txt (3 bytes)"; !strings.Contains(output, want) {
		t.Errorf("the output lacks %q:\n%s", want, output)
	}
}
