package reload_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/buttonwood-go/buttonwood/commands/reload"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

type settings struct {
	Version int `toml:"version"`
}

// greeter answers with one setting and one translation. Between the two it waits for gate, if there is one.
type greeter struct {
	settings framework.Settings[settings]
	gate     <-chan struct{}
}

func (g *greeter) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("greet", "Greet", func(ctx context.Context, e *framework.SlashEvent, o struct {
		Slow *bool `desc:"Wait for the gate"`
	}) error {
		word := e.T("greeter.word")
		if o.Slow != nil {
			<-g.gate
		}
		return e.Say(ctx, fmt.Sprintf("%s %d", word, g.settings.For(e).Version))
	})}
}

type fixture struct {
	*bottest.Bot
	t     *testing.T
	dir   string
	gate  chan struct{}
	owner *bottest.User
}

func start(t *testing.T, config bottest.Config) *fixture {
	t.Helper()
	return newFixture(t).start(config)
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	return &fixture{t: t, dir: t.TempDir(), gate: make(chan struct{})}
}

func (f *fixture) start(config bottest.Config) *fixture {
	f.t.Helper()
	config.Files = os.DirFS(f.dir)
	f.Bot = config.New(f.t, reload.Plugin, framework.Plugin{
		Name:         "greeter",
		Commands:     []any{func(s framework.Settings[settings]) *greeter { return &greeter{s, f.gate} }},
		Settings:     framework.SettingsFrom(func() settings { return settings{} }),
		Translations: fstest.MapFS{"en-US.toml": {Data: []byte("greeter.word = 'v0'")}},
	})
	f.owner = f.Owner()
	return f
}

func (f *fixture) write(name, text string) {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(text), 0o644))
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) writeVersion(n int) {
	f.t.Helper()
	f.write("bot.toml", fmt.Sprintf("[greeter]\nversion = %d", n))
	f.write("locales/en-US.toml", fmt.Sprintf("greeter.word = 'v%d'", n))
}

func (f *fixture) addStray(name string) {
	f.t.Helper()
	_, err := f.Discord.AddCommand(0, emulator.Command{Name: name, Description: "Left behind"})
	f.must(err)
}

func (f *fixture) wantSyncs(want int) {
	f.t.Helper()
	if got := f.Discord.RequestCount(emulator.RouteSetCommands) - 1; got != want {
		f.t.Errorf("%d syncs since the start, want %d", got, want)
	}
}

func TestNothingChangesBeforeConfirm(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	if m := f.owner.Slash("reload").WantPrivate().WantContains("no difference", "Version `(devel)` is running", "replace the binary"); len(m.Now().Components) > 0 {
		t.Error("there are buttons with nothing to confirm")
	}
	f.addStray("stray")
	f.writeVersion(1)
	changes := []string{"removed /stray", "greeter.version", "changed greeter.word"}
	f.owner.Click(f.owner.Slash("reload").WantPrivate().WantContains(changes...), "Cancel").WantText("Cancelled.")
	f.owner.Slash("greet").WantText("v0 0")
	f.wantSyncs(0)

	f.owner.Click(f.owner.Slash("reload"), "Confirm").WantPrivate().WantContains("Reloaded").WantContains(changes...)
	f.owner.Slash("greet").WantText("v1 1")
	f.owner.Slash("reload").WantContains("no difference")
	f.wantSyncs(1)
}

func TestOnlyTheTeamReloadsAndIsCheckedAgainOnTheClick(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	ann := f.User("ann")
	f.addStray("stray")
	ann.Slash("reload").WantPrivate().WantContains("Only the bot's owner")
	f.must(f.Discord.SetTeam(emulator.TeamMember{UserID: f.owner.ID}, emulator.TeamMember{UserID: ann.ID}))
	dialog := ann.Slash("reload").WantContains("stray")
	f.must(f.Discord.SetTeam(emulator.TeamMember{UserID: f.owner.ID}))
	ann.Click(dialog, "Confirm").WantContains("Only the bot's owner")
	f.wantSyncs(0)
}

func TestABadFileIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	f.writeVersion(1)
	dialog := f.owner.Slash("reload")
	f.write("bot.toml", "[greeter]\nverison = 1")
	f.owner.Click(dialog, "Confirm").WantPrivate().WantContains("nothing was changed", "bot.toml", "line 2", "verison")
	f.writeVersion(1)
	f.write("locales/de.toml", "\n\ngreeter.wrod = 'x'")
	f.owner.Slash("reload").WantPrivate().WantContains("de.toml line 3", "greeter.wrod")
	f.owner.Slash("greet").WantText("v0 0")
}

func TestConfirmAppliesOnlyWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	for name, edit := range map[string]string{"bot.toml": "[greeter]\nversion = 2", "locales/en-US.toml": "greeter.word = 'v2'"} {
		f.writeVersion(1)
		dialog := f.owner.Slash("reload")
		f.write(name, edit)
		f.owner.Click(dialog, "Confirm").WantContains("edited since that preview")
		f.owner.Slash("greet").WantText("v0 0")
	}
	f.owner.Click(f.owner.Slash("reload"), "Confirm").WantContains("Reloaded", "already posted")
}

func TestRenamingACommandOntoAnotherFailsThePreview(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	f.write("locales/de.toml", "[commands.greet]\nname = 'reload'")
	f.owner.Slash("reload").WantContains("nothing was changed", "locales/de.toml line 2", "is also that of /reload")
}

func TestAFailedSyncIsReportedAndChangesNothing(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	f.addStray("stray")
	f.writeVersion(1)
	f.Inject(emulator.Fault{Route: emulator.RouteSetCommands, Status: http.StatusBadRequest, Code: 30034})
	f.owner.Click(f.owner.Slash("reload"), "Confirm").WantPrivate().WantContains("The reload failed", "30034")
	f.owner.Slash("greet").WantText("v0 0")
}

func TestAHundredChangesLoseNoName(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{})
	names := []string{}
	for i := range 98 {
		names = append(names, fmt.Sprintf("c%031d", i))
		f.addStray(names[i])
	}
	f.write("locales/de.toml", "commands.greet.description = 'Grüßen'\ncommands.reload.description = 'Neu laden'")
	wantAll := func(m *bottest.Message) *bottest.Message {
		t.Helper()
		attached := m.Now().Attachments
		if len(attached) != 1 {
			t.Fatalf("%d attachments, want 1", len(attached))
		}
		file, _ := f.Discord.File(attached[0].ID)
		for _, name := range append(names, "greet", "reload") {
			if !strings.Contains(string(file.Data), "/"+name) {
				t.Errorf("/%s is missing", name)
			}
		}
		return m
	}
	wantAll(f.owner.Click(wantAll(f.owner.Slash("reload")), "Confirm")).WantContains("Reloaded")
}
