package browser_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func (t tab) reset() {
	t.Helper()
	t.click("#toolbar button", "Reset")
	t.click("dialog button", "Reset")
	t.see(".toast", "as new")
	t.gone("#clock", "+")
}

type greeterSettings struct {
	Channel framework.ChannelRef `desc:"Where to greet"`
	Roles   []framework.RoleRef  `desc:"Who greets"`
}

type greeter struct {
	settings framework.ServerSettings[greeterSettings]
}

func (g greeter) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("where", "Show the settings", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
		return e.Say(ctx, fmt.Sprint(g.settings.Get(e.GuildID())))
	})}
}

var greeterPlugin = framework.Plugin{
	Name: "greeter", ServerSettings: framework.ServerSettingsOf[greeterSettings](),
	Commands: []any{func(settings framework.ServerSettings[greeterSettings]) greeter { return greeter{settings} }},
}

func TestAShapedWorldIsKeptUntilReset(t *testing.T) {
	t.Parallel()
	config := playground.Config{Plugins: []framework.Plugin{spoiler.Plugin, greeterPlugin}, Keep: t.TempDir(), World: playground.World{
		Name:  "Garden club",
		Roles: []emulator.Role{{Name: "Helper"}},
		Users: []playground.User{{Name: "ann", Roles: []string{"Helper"}, Locale: "de"}},
		Channels: []playground.Channel{
			{Name: "backstage", VisibleTo: []string{"Helper"}},
			{Name: "questions", Type: emulator.ChannelForum, Tags: []string{"Solved"}},
			{Name: "Shed", Type: emulator.ChannelVoice},
		},
		Settings: map[string]playground.Values{"greeter": {"channel": "#backstage", "roles": []string{"@Helper"}}},
		Setup:    []playground.Command{{Name: "where"}},
	}}
	first := start(t, config)
	page := open(t, first)
	page.see("#guild-name", "Garden club")
	page.see(".message", "backstage")
	page.see(".message", "@Helper")
	ids := script[string](page, `return location.hash`)
	page.send("/spoiler text:yesterday")
	page.see(".message", "posted a spoiler")
	page.skipAhead("1 hour")
	page.actAs("member")
	page.gone("#channels", "backstage")
	page.actAs("ann")
	page.see("#channels", "backstage")
	second := config
	second.Addr, second.Out = "0", io.Discard
	if err := playground.Run(t.Context(), second); err == nil || !strings.Contains(err.Error(), "another playground") {
		t.Errorf("a second playground on the folder got %v", err)
	}
	if err := first.stop(); err != nil {
		t.Fatal(err)
	}

	page = open(t, start(t, config))
	page.see("#clock", "+1 h")
	page.see(".message", "posted a spoiler")
	if n := page.count(".message"); n != 2 {
		t.Errorf("there are %d messages, want the spoiler and one from Setup", n)
	}
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "yesterday")

	page.reset()
	page.gone(".message", "spoiler")
	page.see(".message", "@Helper")
	if n := page.count(".message"); n != 1 {
		t.Errorf("there are %d messages after a reset, want the one from Setup", n)
	}
	page.click("#stored-tab", "")
	page.see("#stored", "There are none now")
	for _, page := range []tab{page, open(t, startWith(t))} {
		if got := script[string](page, `return location.hash`); got != ids {
			t.Errorf("the owner and #general are %s, and were %s", got, ids)
		}
	}
}

func TestAKeptWorldOutlivesACrash(t *testing.T) {
	t.Parallel()
	running, left := t.TempDir(), t.TempDir()
	page := open(t, start(t, playground.Config{NoBot: true, Keep: running}))
	page.send("Last words")

	// What is in the folder while it runs is what a crash would leave.
	for tick, timeout := time.Tick(20*time.Millisecond), time.After(time.Minute); ; {
		if world, _ := os.ReadFile(filepath.Join(running, "world.json")); strings.Contains(string(world), "Last words") {
			page.must(os.WriteFile(filepath.Join(left, "world.json"), world, 0o600))
			break
		}
		select {
		case <-tick:
		case <-timeout:
			t.Fatal("the message is not saved while the playground runs")
		}
	}
	page.must(os.WriteFile(filepath.Join(left, "playground.lock"), nil, 0o600))
	open(t, start(t, playground.Config{NoBot: true, Keep: left})).see(".message", "Last words")
}

func TestEditingAWorldKeepsWhatThePageChanged(t *testing.T) {
	t.Parallel()
	config := playground.Config{NoBot: true, Keep: t.TempDir(), World: playground.World{Roles: []emulator.Role{{Name: "Helper"}}}}
	first := start(t, config)
	page := open(t, first)
	page.rightClick("#roles button", "Helper")
	page.see(`[role="menuitem"]`, "Copy Role ID")
	page.click(`[role="menuitem"]`, "Edit Role")
	page.click("dialog .choice", "Ban Members")
	page.save("Save")
	page.choose("#bot button", "", "Leave Server")
	page.see("#bot", "Not in the server")
	page.must(first.stop())

	config.World = playground.World{Roles: []emulator.Role{{Name: "Helper"}, {Name: "Guest"}}, BotPermissions: emulator.KickMembers}
	page = open(t, start(t, config))
	page.choose("#bot button", "", "Join Server")
	page.see("#roles button", "Buttonwood")
	for name, want := range map[string]string{
		"Helper":     fmt.Sprintf("%d at 2", emulator.BanMembers),
		"Buttonwood": fmt.Sprintf("%d at %d", emulator.KickMembers, emulator.BotRolePosition),
	} {
		if got := script[string](page, `
			const role = (await import("./js/state.js")).state.guild.roles.find(({name}) => name === args[0]);
			return role.permissions + " at " + role.position`, name); got != want {
			t.Errorf("the role %s has the permissions %s, want %s", name, got, want)
		}
	}
}

func TestMistakesInAWorldAreNamed(t *testing.T) {
	t.Parallel()
	for want, world := range map[string]playground.World{
		"user ann: there is no role @Helpr": {Users: []playground.User{{Name: "ann", Roles: []string{"Helpr"}}}},
		`"german" is not one`:               {Users: []playground.User{{Name: "ann", Locale: "german"}}},
		"two of #a":                         {Channels: []playground.Channel{{Name: "a"}, {Name: "a"}}},
		"channel a: there is no channel #b": {Channels: []playground.Channel{{Name: "a", Category: "b"}}},
		"Settings of greeter":               {Settings: map[string]playground.Values{"greeter": {"channel": "#nowhere"}}},
		"Setup command /missing":            {Setup: []playground.Command{{Name: "/missing"}}},
	} {
		config := playground.Config{Addr: "0", Plugins: []framework.Plugin{greeterPlugin}, World: world, Log: slog.New(slog.DiscardHandler)}
		ctx, cancel := context.WithCancel(t.Context())
		config.Out = writerFunc(func(p []byte) (int, error) { cancel(); return len(p), nil })
		if err := playground.Run(ctx, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		cancel()
	}
}

func TestKeepTakesNoFolderThatIsInUse(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "bot.db"), []byte("real"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := playground.Run(t.Context(), playground.Config{Addr: "0", Keep: dir, Out: io.Discard})
	if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "folder of its own") || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
}

func TestAClickLinksToItsStoredID(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	for i, text := range []string{"Cats & dogs", "The butler"} {
		page.send("/spoiler text:" + text)
		script[bool](page, `return until("the spoiler", () => document.querySelectorAll(".message button.button").length > args[0])`, i)
	}
	page.click(".message button", "Reveal")
	page.click("#interactions summary", "cache hit")
	page.see("#interactions .facts", `{"text":"The butler"}`)
	page.screenshot("click")
	page.click("#interactions .id-link", "")
	page.gone("#stored .card", "dogs")
	page.see("#stored .card", "in 20 days, unless it is used")
	page.screenshot("linked")

	search := func(text string) {
		script[bool](page, `document.getElementById("stored-search").select(); return true`)
		page.press(text)
	}
	search(" & cats")
	page.see("#stored .card", "dogs")
	page.gone("#stored .card", "butler")
	search("nothing")
	page.see("#stored", "No stored ID matches")
}
