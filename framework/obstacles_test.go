package framework_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/omit"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// withRest is a plugin whose routes call Discord.
func withRest(permissions discord.Permissions, setup func(rest.Rest) routes) framework.Plugin {
	return framework.Plugin{Name: "test", Permissions: permissions, Commands: []any{func(api rest.Rest) commandFunc {
		return func(generator) routes { return setup(api) }
	}}}
}

func TestARefusalThatAnAdminCanMendIsExplained(t *testing.T) {
	t.Parallel()
	var target, elsewhere snowflake.ID
	var heard atomic.Int32
	b := bottest.New(t, withRest(discord.PermissionManageRoles, func(api rest.Rest) routes {
		calling := func(name string, call func(slash) error) framework.Route {
			return command(name, func(_ context.Context, e slash) error { return fmt.Errorf("%s: %w", name, call(e)) })
		}
		post := func(channel snowflake.ID) error {
			_, err := api.CreateMessage(channel, discord.MessageCreate{Embeds: []discord.Embed{{Title: "Hello"}}})
			return err
		}
		return routes{
			calling("grant", func(e slash) error { return api.AddMemberRole(e.GuildID(), e.User().ID, target) }),
			calling("mute", func(e slash) error {
				_, err := api.UpdateMember(e.GuildID(), e.User().ID, discord.MemberUpdate{CommunicationDisabledUntil: omit.NewPtr(time.Now().Add(time.Hour))})
				return err
			}),
			calling("here", func(e slash) error { return post(e.ChannelID()) }),
			calling("there", func(slash) error { return post(elsewhere) }),
			calling("members", func(e slash) error { _, err := api.GetMembers(e.GuildID(), 1, 0); return err }),
			framework.OnError(func(context.Context, *framework.Interaction, framework.Failure) error { heard.Add(1); return nil }),
		}
	}))
	ann, bot := b.User("ann"), b.Discord.Bot().ID
	holder := b.Role("Holder", discord.PermissionManageRoles)
	must(t, b.Discord.UpdateMember(b.GuildID, bot, func(m *emulator.Member) { m.Roles = []emulator.ID{holder.ID} }))
	high, err := b.Discord.AddRole(b.GuildID, emulator.Role{Name: "High", Position: emulator.BotRolePosition + 1})
	must(t, err)
	hidden := b.Channel("hidden")
	target, elsewhere = snowflake.ID(high.ID), snowflake.ID(hidden.ID)
	must(t, b.Discord.SetOverwrite(hidden.ID, emulator.Overwrite{ID: bot, Deny: emulator.ViewChannel}))
	must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: bot, Deny: emulator.SendMessages}))

	ann.Slash("grant").WantPrivate().WantContains("below my highest role", "admin")
	ann.Slash("mute").WantPrivate().WantContains("Moderate Members", "admin")
	ann.Slash("here").WantContains("<#"+b.ChannelID.String()+">", "Send Messages", "admin")
	ann.Slash("there").WantContains("<#" + hidden.ID.String() + "> to do that: View Channel, Send Messages, Embed Links.")
	equal(t, "failures that the hook heard of", heard.Load(), 4)

	fault := b.Inject(emulator.Fault{PathContains: "/guilds/", Status: http.StatusForbidden, Code: 60003})
	ann.Slash("grant").WantContains("two-factor authentication", "My owner")
	fault.Remove()

	fault = b.Inject(emulator.Fault{PathContains: "/members", Status: http.StatusForbidden, Code: 50001})
	ann.Slash("members").WantContains("went wrong") // a privileged intent, which no admin can give
	b.WantError("50001")
	fault.Remove()

	b.Inject(emulator.Fault{PathContains: "/guilds/", Status: http.StatusNotFound, Code: 10004})
	ann.Slash("grant").WantContains("not a member of this server")
	ann.Slash("there").WantContains("not a member of this server")
}

func TestAReasonIsShortenedToFit(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	b := bottest.New(t, withRest(discord.PermissionManageRoles, func(given rest.Rest) routes { api = given; return nil }))
	bob, role := b.User("bob"), b.Role("Red")
	exact := strings.Repeat("1+1 é 5%", 64)
	for given, want := range map[string]string{exact: exact, exact + "!": strings.TrimSuffix(exact, "%") + "…", " ": ""} {
		must(t, api.AddMemberRole(snowflake.ID(b.GuildID), snowflake.ID(bob.ID), snowflake.ID(role.ID), rest.WithReason(given)))
		requests := b.Discord.Requests()
		equal(t, fmt.Sprint("a reason of ", utf8.RuneCountInString(given)), requests[len(requests)-1].Reason, want)
	}
}

func TestSendDMSaysWhetherDMsAreClosed(t *testing.T) {
	t.Parallel()
	var api rest.Rest
	b := bottest.New(t, withRest(0, func(given rest.Rest) routes { api = given; return nil }))
	ann, hello := snowflake.ID(b.User("ann").ID), discord.MessageCreate{Content: "Hello"}
	sent, err := framework.SendDM(t.Context(), api, ann, hello)
	must(t, err)
	dm, err := b.Discord.OpenDM(emulator.ID(ann))
	must(t, err)
	equal(t, "the message", b.LastMessage(dm.ID).WantText("Hello").ID(), emulator.ID(sent.ID))
	for code, closed := range map[int]bool{50007: true, 50278: true, 50001: false} {
		b.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: 403, Code: code})
		if _, err := framework.SendDM(t.Context(), api, ann, hello); err == nil || errors.Is(err, framework.ErrDMsClosed) != closed {
			t.Errorf("code %d gave %v", code, err)
		}
	}
}

func TestTheBotNeedsToBeInAPrivateThreadAndToConnectToAVoiceChannel(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(
		saying("post", "ran").RequireBot(discord.PermissionSendMessages),
		command("can", func(ctx context.Context, e slash) error {
			return e.Say(ctx, fmt.Sprint(e.BotPermissions().Has(discord.PermissionSendMessages)))
		}),
	))
	ann, bot := b.User("ann"), b.Discord.Bot().ID
	must(t, b.Discord.UpdateMember(b.GuildID, bot, func(m *emulator.Member) { m.Roles = nil }))
	thread, err := b.Owner().Client().StartPrivateThread("staff")
	must(t, err)
	must(t, b.Discord.AddThreadMember(thread.ID, ann.ID))
	ann = ann.In(thread.ID)
	ann.Slash("post").WantContains("not in this private thread")
	ann.Slash("can").WantText("false")
	must(t, b.Discord.AddThreadMember(thread.ID, bot))
	ann.Slash("post").WantText("ran")
	ann.Slash("can").WantText("true")

	voice, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "voice", Type: emulator.ChannelVoice})
	must(t, err)
	ann = ann.In(voice.ID)
	ann.Slash("post").WantText("ran")
	must(t, b.Discord.SetOverwrite(voice.ID, emulator.Overwrite{ID: bot, Deny: emulator.Connect}))
	ann.Slash("post").WantContains("Connect")
	ann.Slash("can").WantText("false")
}
