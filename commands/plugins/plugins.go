// Package plugins lets a guild's managers list the bot's plugins, and switch them off and on for their guild.
package plugins

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

//go:embed locales
var translations embed.FS

// Plugin adds /plugins.
var Plugin = framework.Plugin{
	Name: "plugins", Description: "Lists the plugins, and switches them off and on in this server.",
	Essential: true, Commands: []any{newCommand}, Translations: translations,
}

// longestDescription keeps a page of ten plugins within one message.
const longestDescription = 120

type command struct {
	system *framework.CommandSystem
	pages  widgets.Paginator[listing]
}

func newCommand(system *framework.CommandSystem) *command { return &command{system: system} }

type options struct {
	Name string `desc:"The plugin's name" max:"100"`
}

type listing struct{}

func (listing) Kind() string { return "plugins.page" }

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Group("plugins", "Choose which plugins work in this server",
			framework.Slash("list", "List the plugins", c.list),
			c.switcher("enable", "Switch a plugin on in this server", true),
			c.switcher("disable", "Switch a plugin off in this server", false),
		).Require(discord.PermissionManageGuild).Ephemeral(),
		c.pages.Route(ids, c.page).Require(discord.PermissionManageGuild),
	}
}

func (c *command) list(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	return c.pages.Show(ctx, e.Event, listing{})
}

func (c *command) page(_ context.Context, i *framework.Interaction, _ listing, offset, limit int) (widgets.Page, error) {
	all := c.system.Plugins()
	var lines []string
	for _, plugin := range all[min(offset, len(all)):min(offset+limit, len(all))] {
		state := "plugins.state.off"
		if plugin.Essential {
			state = "plugins.state.essential"
		} else if c.system.Enabled(i.GuildID(), plugin.Name) {
			state = "plugins.state.on"
		}
		description := strings.TrimSuffix(fmt.Sprintf("%.*s", longestDescription, framework.Escape(plugin.Description)), `\`)
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("`%s` (%s) %s", plugin.Name, i.T(state), description)))
	}
	return widgets.Page{Text: strings.Join(lines, "\n"), Total: len(all)}, nil
}

func (c *command) switcher(name, description string, on bool) framework.Route {
	return framework.Slash(name, description,
		func(ctx context.Context, e *framework.SlashEvent, o options) error {
			return c.set(ctx, e, framework.Fold(o.Name), on)
		},
		framework.Autocomplete("name", func(_ context.Context, e *framework.AutocompleteEvent, _ options) ([]framework.Choice[string], error) {
			return c.suggest(e, on), nil
		}),
	)
}

func (c *command) set(ctx context.Context, e *framework.SlashEvent, name string, on bool) error {
	all, args := c.system.Plugins(), framework.Args{"Plugin": name}
	at := slices.IndexFunc(all, func(plugin framework.Plugin) bool { return plugin.Name == name })
	switch {
	case at < 0:
		return framework.Refuse(e.T("plugins.unknown"))
	case all[at].Essential:
		return framework.Refuse(e.T("plugins.essential", args))
	}
	if err := c.system.SetEnabled(ctx, e.GuildID(), name, on); err != nil {
		return err
	}
	if on {
		return e.Say(ctx, e.T("plugins.enabled", args))
	}
	return e.Say(ctx, e.T("plugins.disabled", args))
}

// suggest offers the plugins that the switch would change.
func (c *command) suggest(e *framework.AutocompleteEvent, on bool) (choices []framework.Choice[string]) {
	for _, plugin := range c.system.Plugins() {
		if !plugin.Essential && c.system.Enabled(e.GuildID(), plugin.Name) != on && strings.Contains(plugin.Name, framework.Fold(e.Text())) {
			choices = append(choices, framework.Choice[string]{Name: plugin.Name, Value: plugin.Name})
		}
	}
	return choices
}
