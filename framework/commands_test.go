package framework_test

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestEveryOptionTypeIsDefinedAndDecoded(t *testing.T) {
	type shared struct {
		Flag bool `desc:"d"`
	}
	type options struct {
		Optional *string `desc:"d"`
		shared
		Text      string                  `desc:"d" min:"1" max:"9"`
		Count     uint8                   `desc:"d" choices:"1=One, 2=Two"`
		Ratio     float64                 `desc:"d" choices:"1.0,2.5"`
		Size      int                     `desc:"d" default:"7"`
		User      discord.User            `desc:"d"`
		Member    discord.ResolvedMember  `desc:"d"`
		Role      discord.Role            `desc:"d"`
		Channel   discord.ResolvedChannel `desc:"d" channels:"text"`
		Anyone    framework.Mentionable   `desc:"d"`
		File      discord.Attachment      `desc:"d"`
		MessageID snowflake.ID            `desc:"d"`
		Wait      time.Duration           `desc:"d" name:"in"`
		Address   netip.Addr              `desc:"d"`
	}
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(framework.Slash("all", "d", func(ctx context.Context, e slash, o options) error {
			return e.Say(ctx, fmt.Sprintln(o.Optional, o.Flag, o.Text, o.Count, o.Ratio, o.Size, o.User.Username, o.Member.User.Username,
				o.Role.Name, o.Channel.Name, o.Anyone.Role.Name, o.File.Filename, o.MessageID, o.Wait, o.Address)+".")
		})))
		ann, red := b.User("ann"), b.Role("red")
		ann.Slash("all", bottest.Options{
			"flag": true, "text": "héllo", "count": 2, "ratio": 1.0, "user": ann, "member": ann, "role": red, "channel": b.ChannelID,
			"anyone": red, "file": emulator.File{Name: "a.txt", Data: []byte("a")}, "message_id": " 1234567890123456789", "in": "1d 2H", "address": "::1",
		}).WantText("<nil> true héllo 2 1 7 ann ann red general red a.txt 1234567890123456789 26h0m0s ::1\n.")
	})
}

type strict struct {
	Text   string                  `desc:"d" min:"2" max:"3"`
	Count  *int8                   `desc:"d" min:"1"`
	Colour *string                 `desc:"d" choices:"red,blue"`
	Member *discord.ResolvedMember `desc:"d"`
	Wait   *time.Duration          `desc:"d"`
}

func TestInputThatNoLongerFitsIsExplained(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(framework.Slash("strict", "d", func(ctx context.Context, e slash, _ strict) error { return e.Say(ctx, "ran") })))
	ann, text := b.User("ann"), option("text", 3, "ok")
	for _, c := range []struct {
		want    string
		options []map[string]any
	}{
		{"`text` is missing", nil},
		{"can't read `text`", []map[string]any{option("text", 4, 12)}},
		{"can't read `text`", []map[string]any{option("text", 3, nil)}},
		{"wrong length (2 – 3", []map[string]any{option("text", 3, "long")}},
		{"no longer take `old`", []map[string]any{text, option("old", 3, "x")}},
		{"`count` is out of range (≥ 1)", []map[string]any{text, option("count", 4, 0)}},
		{"`count` is out of range", []map[string]any{text, option("count", 4, 300)}},
		{"sense of `count`", []map[string]any{text, option("count", 4, 1.5)}},
		{"choices for `colour`", []map[string]any{text, option("colour", 3, "green")}},
		{"isn't a member", []map[string]any{text, option("member", 6, "42")}},
		{"sense of `wait`", []map[string]any{text, option("wait", 3, "soon")}},
	} {
		forgeSlash(ann, "strict", c.options...).WantPrivate().WantContains(c.want)
	}
	forgeSlash(ann, "strict", option("text", 3, "😀")).WantText("ran") // two UTF-16 units
}

func TestGroupsAndContextMenus(t *testing.T) {
	t.Parallel()
	where := func(ctx context.Context, e slash) error { return e.Say(ctx, e.Route()) }
	b := bottest.New(t, pluginOf(
		framework.Group("tag", "d", command("show", where), framework.Group("admin", "d", command("drop", where))).Ephemeral(),
		framework.UserCommand("Greet", func(ctx context.Context, e slash, u discord.ResolvedMember) error { return e.Say(ctx, u.User.Username) }),
		framework.MessageCommand("Greet", func(ctx context.Context, e slash, m discord.Message) error { return e.Say(ctx, m.Content) }),
	))
	ann := b.User("ann")
	ann.Slash("tag show").WantPrivate().WantText("/tag show")
	ann.Slash("tag admin drop").WantPrivate().WantText("/tag admin drop")
	forgeSlash(ann, "tag").WantContains("don't know that command")
	ann.UserCommand("Greet", b.User("bob")).WantText("bob")
	ann.MessageCommand("Greet", ann.Post("hello")).WantText("hello")
}

func TestHowCommandsAreListed(t *testing.T) {
	t.Parallel()
	const ban, kick = discord.PermissionBanMembers, discord.PermissionKickMembers
	b := bottest.New(t, pluginOf(
		saying("open", "x").NSFW().Installs(discord.ApplicationIntegrationTypeUserInstall).Contexts(discord.InteractionContextTypePrivateChannel),
		saying("admins", "x").DefaultPermissions(0),
		framework.Group("mod", "d", saying("ban", "x").Require(ban|kick), saying("kick", "x").Require(kick)),
		framework.Group("mixed", "d", saying("ban", "x").Require(ban), saying("list", "x")),
	))
	listed := map[string]string{}
	for _, c := range b.Discord.Commands(0) {
		permissions := "everyone"
		if c.DefaultMemberPermissions != nil {
			permissions = fmt.Sprint(uint64(*c.DefaultMemberPermissions))
		}
		listed[c.Name] = fmt.Sprint(permissions, " ", c.Contexts, c.IntegrationTypes, c.NSFW)
	}
	equal(t, "listing", fmt.Sprint(listed), "map[admins:0 [] [0] false mixed:everyone [] [0] false mod:2 [0] [0] false open:everyone [2] [1] true]")
	b.Restart()
	equal(t, "bulk writes", b.Discord.RequestCount(emulator.RouteSetCommands), 1)
}

func TestACommandThatChangesScopeLeavesNoDuplicate(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(saying("hi", "global")))
	counts := func() [2]int { return [2]int{len(b.Discord.Commands(0)), len(b.Discord.Commands(b.GuildID))} }
	b.Restart(pluginOf(saying("hi", "local").InGuilds(snowflake.ID(b.GuildID))))
	equal(t, "global and guild commands", counts(), [2]int{0, 1})
	b.Owner().Slash("hi").WantText("local")
	b.Restart(pluginOf(saying("hi", "global")))
	equal(t, "global and guild commands", counts(), [2]int{1, 0})
}

func TestADevGuildGetsTheGlobalCommands(t *testing.T) {
	t.Parallel()
	b := bottest.Config{DevGuild: true}.New(t, pluginOf(saying("hi", "hello").GuildOnly()))
	b.Owner().Slash("hi").WantText("hello")
	equal(t, "global writes", b.Discord.RequestCount(emulator.RouteSetCommands), 0)
}

func TestAutocomplete(t *testing.T) {
	type options struct {
		Shelf string `desc:"d"`
		Title string `desc:"d" min:"5"`
		Page  *int   `desc:"d"`
	}
	type choice = framework.Choice[string]
	titles := func(_ context.Context, _ *framework.AutocompleteEvent, o options) ([]choice, error) {
		if o.Shelf == "broken" {
			panic("no shelf")
		}
		choices := []choice{{" ", "x"}, {"x", ""}, {"x", strings.Repeat("v", 101)}, {strings.Repeat("é", 150), o.Shelf + "/" + o.Title}}
		return append(choices, slices.Repeat([]choice{{"more", "more"}}, 40)...), nil
	}
	pages := func(_ context.Context, e *framework.AutocompleteEvent, o options) ([]framework.Choice[int], error) {
		return []framework.Choice[int]{{fmt.Sprintf("%q %t", e.Text(), o.Page != nil), 3}, {"too large", 1 << 60}}, nil
	}
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		read := framework.Slash("read", "d", func(context.Context, slash, options) error { return nil },
			framework.Autocomplete("title", titles), framework.Autocomplete("page", pages))
		b := config.New(t, pluginOf(read.Check(func(_ context.Context, i *framework.Interaction) error {
			if i.User().Username == "troll" {
				return framework.Refuse("no")
			}
			return nil
		})))
		ann := b.User("ann")
		choices := ann.Autocomplete("read", "title", bottest.Options{"shelf": "top", "title": "ab"})
		equal(t, "choices", len(choices), 25)
		equal(t, "first", fmt.Sprint(choices[0].Name, " ", choices[0].Value), strings.Repeat("é", 99)+"… top/ab")
		for typed, want := range map[string]string{"": `"" false`, "12": `"12" true`, "1x": `"1x" false`} {
			choices = ann.Autocomplete("read", "page", bottest.Options{"page": typed})
			equal(t, "numbers", fmt.Sprint(len(choices), " ", choices[0].Name), "1 "+want)
		}
		equal(t, "choices for a refused user", len(b.User("troll").Autocomplete("read", "title", bottest.Options{"title": ""})), 0)
		equal(t, "choices after a panic", len(ann.Autocomplete("read", "title", bottest.Options{"shelf": "broken", "title": ""})), 0)
		b.WantError("no shelf")
	})
}
