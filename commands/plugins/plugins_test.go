package plugins_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/plugins"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func named(name string) bottest.Options { return bottest.Options{"name": name} }

func TestASwitchedOffPluginSaysSoAndWorksAgainLater(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]func(*testing.T) bottest.Config{
		"sqlite":   func(*testing.T) bottest.Config { return bottest.Config{} },
		"postgres": func(t *testing.T) bottest.Config { return bottest.Config{Database: dbtest.Postgres(t)} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := config(t).New(t, plugins.Plugin, spoiler.Plugin)
			manager, ann := b.User("manager", discord.PermissionManageGuild), b.User("ann")
			post := ann.Slash("spoiler", bottest.Options{"text": "the butler"})

			manager.Slash("plugins disable", named(" Spoiler ")).WantPrivate().WantContains("`spoiler` is off")
			b.Restart()
			manager.Slash("plugins list").WantPrivate().WantContains("`spoiler` (off) Hides text", "`plugins` (always on)")
			ann.Click(post, "Reveal").WantPrivate().WantContains("switched off")
			ann.InDM().Slash("spoiler", bottest.Options{"text": "elsewhere"}).WantContains("posted a spoiler")

			manager.Slash("plugins enable", named("spoiler")).WantContains("`spoiler` is on")
			ann.Click(post, "Reveal").WantText("the butler")
		})
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugins.Plugin, spoiler.Plugin)
	b.Owner().Slash("plugins disable", named("plugins")).WantContains("always on")
	b.Owner().Slash("plugins disable", named("nothing")).WantContains("no plugin of that name")
	if _, err := b.User("ann").Client().Slash("plugins disable", named("spoiler")); err == nil {
		t.Error("a member without Manage Server is offered the command")
	}
}

func TestAutocompleteOffersWhatWouldChange(t *testing.T) {
	t.Parallel()
	manager := bottest.New(t, plugins.Plugin, ping.Plugin, spoiler.Plugin).Owner()
	want := func(command, typed, want string) {
		t.Helper()
		var names []string
		for _, choice := range manager.Autocomplete(command, "name", named(typed)) {
			names = append(names, choice.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("/%s %q offers %q, want %q", command, typed, got, want)
		}
	}
	want("plugins disable", "", "ping spoiler")
	want("plugins disable", "SP", "spoiler")
	want("plugins enable", "", "")
	manager.Slash("plugins disable", named("ping"))
	want("plugins enable", "", "ping")
}

func TestManyWordyPluginsArePaged(t *testing.T) {
	t.Parallel()
	all := []framework.Plugin{plugins.Plugin}
	for i := range 25 {
		all = append(all, framework.Plugin{Name: fmt.Sprintf("p%031d", i), Description: strings.Repeat("界", 500)})
	}
	manager := bottest.New(t, all...).Owner()
	list := manager.Slash("plugins list")
	manager.Click(list, "Next").WantContains(all[10].Name, all[19].Name)
	manager.Click(list, "Last").WantContains(all[25].Name)
}
