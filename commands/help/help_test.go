package help_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"
	"pgregory.net/rapid"

	"github.com/buttonwood-go/buttonwood/commands/help"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

type routes []framework.Route

func (r routes) Setup(framework.ComponentIdGenerator) []framework.Route { return r }

func demo(r ...framework.Route) framework.Plugin {
	return framework.Plugin{Name: "demo", Commands: []any{func() routes { return r }}}
}

func slash(name string) framework.Route {
	return framework.Slash(name, "Does "+name, func(context.Context, *framework.SlashEvent, struct{}) error { return nil })
}

func numbered(count int) (all []framework.Route) {
	for i := range count {
		all = append(all, slash(fmt.Sprintf("c%02d", i)))
	}
	return all
}

func listed(u *bottest.User) (paths []string) {
	for _, choice := range u.Autocomplete("help", "command", bottest.Options{"command": ""}) {
		paths = append(paths, fmt.Sprint(choice.Value))
	}
	return paths
}

func wantListed(t *testing.T, u *bottest.User, want ...string) {
	t.Helper()
	if got := listed(u); !slices.Equal(got, append(want, "help")) {
		t.Errorf("%s is shown %q, want %q and help", u.Username, got, want)
	}
}

func idOf(b *bottest.Bot, name string) emulator.ID {
	all := slices.Concat(b.Discord.Commands(b.GuildID), b.Discord.Commands(0))
	return all[slices.IndexFunc(all, func(c emulator.Command) bool { return c.Name == name })].ID
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatTheUserMayRunHere(t *testing.T) {
	var system *framework.CommandSystem
	b := bottest.Config{Options: fx.Populate(&system)}.New(t, demo(
		slash("open").RequireBot(discord.PermissionAttachFiles),
		framework.Group("mod", "Moderate", slash("rules"), slash("ban").Require(discord.PermissionBanMembers)).GuildOnly(),
		slash("hidden").DefaultPermissions(discord.PermissionBanMembers).GuildOnly(),
		slash("own1").OwnerOnly(), slash("own2").OwnerOnly(),
		slash("adult").NSFW(),
		slash("private").Contexts(discord.InteractionContextTypeBotDM),
		slash("personal").Installs(discord.ApplicationIntegrationTypeUserInstall),
		slash("nowhere").InGuilds(),
		slash("closed").Check(func(_ context.Context, i *framework.Interaction) error {
			if i.Route() == "/closed" {
				return framework.Refuse("No.")
			}
			return nil
		}),
	), help.Plugin)
	member := b.User("member")
	wantListed(t, member, "open", "mod rules")
	wantListed(t, member.InDM(), "open", "private")
	wantListed(t, b.User("mod", discord.PermissionBanMembers), "open", "mod rules", "mod ban", "hidden")
	wantListed(t, b.Owner(), "open", "mod rules", "mod ban", "hidden", "own1", "own2")
	if asked := b.Discord.RequestCount("GET /applications/@me"); asked != 1 {
		t.Errorf("it asked for the owner %d times", asked)
	}
	member.Slash("help", bottest.Options{"command": "mod ban"}).WantPrivate().WantContains("No command")

	adults, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "adults", NSFW: true})
	check(t, err)
	thread, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: "talk", Type: emulator.ChannelThread, ParentID: adults.ID})
	check(t, err)
	wantListed(t, member.In(adults.ID), "open", "mod rules", "adult")
	wantListed(t, member.In(thread.ID), "open", "mod rules", "adult")

	check(t, system.SetEnabled(t.Context(), snowflake.ID(b.GuildID), "demo", false))
	wantListed(t, member)
}

// The emulator's picker is a second reading of Discord's rules.
func TestOverridesDecideAsInThePicker(t *testing.T) {
	b := bottest.New(t, demo(slash("open"), slash("staff").DefaultPermissions(discord.PermissionBanMembers), slash("admin").DefaultPermissions(0)), help.Plugin)
	member, red, blue, other := b.User("member"), b.Role("Red"), b.Role("Blue"), b.Channel("other")
	mod := b.User("mod", discord.PermissionBanMembers)
	check(t, b.Discord.GrantRole(b.GuildID, member.ID, red.ID))
	check(t, b.Discord.GrantRole(b.GuildID, member.ID, blue.ID))
	check(t, b.Discord.SetCommandPermissions(b.GuildID, idOf(b, "help"),
		emulator.CommandPermission{ID: b.GuildID, Allow: true}, emulator.CommandPermission{ID: b.GuildID - 1, Allow: true}))
	subjects := []emulator.ID{b.GuildID, b.GuildID - 1, member.ID, red.ID, blue.ID, b.ChannelID, other.ID}
	overrides := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) emulator.CommandPermission {
		return emulator.CommandPermission{ID: rapid.SampledFrom(subjects).Draw(t, "id"), Allow: rapid.Bool().Draw(t, "allow")}
	}), 0, 4, func(p emulator.CommandPermission) emulator.ID { return p.ID })
	application := b.Discord.Commands(0)[0].ApplicationID
	for seed := range 40 {
		for i, id := range []emulator.ID{application, idOf(b, "open"), idOf(b, "staff"), idOf(b, "admin")} {
			check(t, b.Discord.SetCommandPermissions(b.GuildID, id, overrides.Example(4*seed+i)...))
		}
		b.Settle()
		for _, user := range []*bottest.User{member, mod} {
			offered, err := user.Client().Commands()
			check(t, err)
			var want []string
			for _, command := range offered {
				want = append(want, command.Name)
			}
			if got := listed(user); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Fatalf("seed %d: %s is shown %q, and offered %q", seed, user.Username, got, want)
			}
		}
	}
}

func TestEveryReplicaTakesUpOverridesWithinAMinute(t *testing.T) {
	b := bottest.Config{Database: bottest.Postgres(t), Replicas: 2}.New(t, demo(slash("open")), help.Plugin)
	member := b.User("member")
	for range 4 {
		member.Slash("help").WantContains("</open:" + idOf(b, "open").String() + ">")
	}
	if asked := b.Discord.RequestCount("GET /applications/{application}/guilds/{guild}/commands/permissions"); asked != 2 {
		t.Errorf("two replicas asked %d times", asked)
	}
	check(t, b.Discord.SetCommandPermissions(b.GuildID, idOf(b, "open"), emulator.CommandPermission{ID: member.ID}))
	b.Skip(time.Minute)
	wantListed(t, member)
	wantListed(t, member)
}

func TestOverridesHoldBeforeTheCommandsAreSynced(t *testing.T) {
	b := bottest.New(t, demo(slash("open")), help.Plugin)
	member := b.User("member")
	check(t, b.Discord.SetCommandPermissions(b.GuildID, idOf(b, "open"), emulator.CommandPermission{ID: member.ID}))
	b.Inject(emulator.Fault{Route: "GET /applications/{application}/commands", Times: 1, Status: 400})
	b.Restart()
	b.WantError("reading the global commands")
	wantListed(t, member)
}

func TestPagesTurnAfterARestart(t *testing.T) {
	b := bottest.New(t, demo(numbered(99)...), help.Plugin)
	member := b.User("member")
	page := member.Slash("help").WantPrivate().WantContains("</c00:", "Does c09")
	b.Restart()
	member.Click(page, "Last").WantContains("</c98:"+idOf(b, "c98").String()+">", "</help:")
}

func TestOneCommandInTheUsersLanguage(t *testing.T) {
	type options struct {
		Sides int     `desc:"How many sides" choices:"6=Cube,20=Many"`
		Note  *string `desc:"A *note*"`
	}
	plugin := demo(
		framework.Group("dice", "Dice", slash("stats"), framework.Slash("roll", "Roll a die", func(context.Context, *framework.SlashEvent, options) error { return nil })),
		framework.UserCommand("Wave", func(context.Context, *framework.SlashEvent, discord.User) error { return nil }),
	)
	plugin.Translations = fstest.MapFS{"de.toml": {Data: []byte(
		"[commands.dice]\nname = 'würfel'\n[commands.dice.options.roll]\nname = 'werfen'\ndescription = 'Wirft einen'\noptions.sides.name = 'seiten'")}}
	b := bottest.New(t, plugin, help.Plugin)
	member, mention := b.User("member"), "</dice roll:"+idOf(b, "dice").String()+">"
	for _, typed := range []string{"dice roll", " /Dice  ROLL", mention, "roll"} {
		member.Slash("help", bottest.Options{"command": typed}).WantContains(mention, "`sides` How many sides\nOne of: Cube, Many", "`note` (optional) A \\*note\\*")
	}
	member.Slash("help", bottest.Options{"command": "dice"}).WantContains(mention, "</dice stats:")
	member.Slash("help").WantContains("**Wave** — In a user's menu")
	german := member.Speaking(discord.LocaleGerman)
	german.Slash("help", bottest.Options{"command": "Würfel werfen"}).WantContains("`/würfel werfen`", "Wirft einen", "`seiten`")
	if got := german.Autocomplete("help", "command", bottest.Options{"command": "werf"}); len(got) != 1 || got[0].Name != "/würfel werfen" {
		t.Errorf("it suggests %v", got)
	}
}

func TestListingAndMentioningMakeNoRequest(t *testing.T) {
	for _, dev := range []bool{false, true} {
		var system *framework.CommandSystem
		b := bottest.Config{DevGuild: dev, Options: fx.Populate(&system)}.New(t, demo(framework.Group("tag", "Tags", slash("get"))))
		for range 2 { // the IDs come from a write, and then from a read
			before, guild, want := len(b.Discord.Requests()), snowflake.ID(b.GuildID), "</tag get:"+idOf(b, "tag").String()+">"
			all := system.Commands(discord.LocaleEnglishUS, guild)
			if got := system.Mention(guild, "tag get"); got != want || len(all) != 1 || all[0].Mention != want || all[0].Plugin != "demo" {
				t.Errorf("the mention is %s and the list %+v, want %s", got, all, want)
			}
			if got := system.Mention(guild, "nope"); got != "`/nope`" || len(b.Discord.Requests()) != before {
				t.Errorf("an unknown command is %s, after %d requests", got, len(b.Discord.Requests())-before)
			}
			b.Restart()
		}
	}
}

// BenchmarkHelp has 100 commands, half of them with checks. "list" is the part that grows with them,
// and "answer" the whole round trip, the emulator's share included.
func BenchmarkHelp(b *testing.B) {
	for _, count := range []int{5, 100} {
		b.Run(fmt.Sprint(count, " commands"), func(b *testing.B) { benchmarkHelp(b, count) })
	}
}

func benchmarkHelp(b *testing.B, count int) {
	var system *framework.CommandSystem
	var interaction *framework.Interaction
	commands := numbered(count - 1)
	for i := 0; i < len(commands); i += 2 {
		commands[i] = commands[i].Require(discord.PermissionBanMembers)
	}
	plugin := help.Plugin
	plugin.Middleware = []framework.Middleware{func(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
		interaction = &e.Interaction
		return next(ctx)
	}}
	mod := bottest.Config{Options: fx.Populate(&system)}.New(b, demo(commands...), plugin).User("mod", discord.PermissionBanMembers)
	b.Run("answer", func(b *testing.B) {
		for b.Loop() {
			if !strings.Contains(mod.Slash("help").Text(), "c03") {
				b.Fatal("the page is short")
			}
		}
	})
	mod.Slash("help")
	b.Run("list", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if all, err := system.CommandsFor(b.Context(), interaction); err != nil || len(all) != count {
				b.Fatal(len(all), err)
			}
		}
	})
}
