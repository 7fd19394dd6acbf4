// Package settings gives a guild's managers /settings, through which they see and change what the plugins declare
// with [framework.ServerSettingsOf]. Changes go to the audit log, if the bot has one.
package settings

import (
	"context"
	"embed"
	"log/slog"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

//go:embed locales
var translations embed.FS

// Plugin adds /settings.
var Plugin = framework.Plugin{
	Name: "settings", Description: "Shows and changes the plugins' settings for this server.",
	Essential: true, Commands: []any{newCommand}, Translations: translations,
}

type command struct {
	system *framework.CommandSystem
	ranks  *ranks.Client
	audit  *auditlog.Log // nil in a bot without one
	log    *slog.Logger
	ids    framework.ComponentIdGenerator
	// plugins are those that have settings.
	plugins []framework.Plugin
}

type optional struct {
	fx.In
	Audit *auditlog.Log `optional:"true"`
}

func newCommand(system *framework.CommandSystem, client rest.Rest, log *slog.Logger, with optional) *command {
	plugins := slices.DeleteFunc(system.Plugins(), func(p framework.Plugin) bool { return !p.HasServerSettings() })
	return &command{system: system, ranks: ranks.New(client), audit: with.Audit, log: log, plugins: plugins}
}

// place is a screen: the list of plugins, one plugin's settings, or one setting.
type place struct {
	Plugin  string `json:"plugin,omitempty"`
	Setting string `json:"setting,omitempty"`
}

func (place) Kind() string { return "settings.open" }

// descent is the menu that leads from a screen to those below it.
type descent struct {
	Plugin string `json:"plugin,omitempty"`
	// Part tells apart the menus of a long list of plugins.
	Part int `json:"part,omitempty"`
}

func (descent) Kind() string { return "settings.descend" }

type options struct {
	Plugin string `desc:"The plugin whose settings to show" max:"100" default:""`
}

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	routes := []framework.Route{
		framework.Slash("settings", "See and change this server's settings", c.start, framework.Autocomplete("plugin", c.suggest)).Ephemeral(),
		framework.Button(func(ctx context.Context, e *framework.ComponentEvent, at place) error {
			return c.show(ctx, editorOf(e.Event, e), at, "")
		}),
		framework.Select(c.descend),
		framework.Select(c.pickChannels), framework.Select(c.pickRoles), framework.Select(c.pickChoices),
		framework.Button(c.openForm), framework.Modal(c.submitLine), framework.Modal(c.submitParagraph),
		framework.Button(c.reset),
	}
	for i, route := range routes {
		routes[i] = route.Require(discord.PermissionManageGuild)
	}
	return routes
}

func (c *command) start(ctx context.Context, e *framework.SlashEvent, o options) error {
	at := place{Plugin: framework.Fold(o.Plugin)}
	switch {
	case len(c.plugins) == 0:
		return framework.Refuse(e.T("settings.nothing"))
	case at.Plugin != "" && c.plugin(at.Plugin) == nil:
		return framework.Refuse(e.T("settings.unknown"))
	case len(c.plugins) == 1:
		at.Plugin = c.plugins[0].Name
	}
	s, err := c.screen(ctx, &e.Interaction, at, "")
	if err != nil {
		return err
	}
	return e.Reply(ctx, discord.MessageCreate{Embeds: []discord.Embed{s.embed}, Components: s.rows})
}

func (c *command) suggest(_ context.Context, e *framework.AutocompleteEvent, _ options) (choices []framework.Choice[string], _ error) {
	for _, plugin := range c.plugins {
		if strings.Contains(plugin.Name, framework.Fold(e.Text())) {
			choices = append(choices, framework.Choice[string]{Name: plugin.Name, Value: plugin.Name})
		}
	}
	return choices, nil
}

func (c *command) descend(ctx context.Context, e *framework.ComponentEvent, from descent, picked []string) error {
	at := place{Plugin: from.Plugin, Setting: picked[0]}
	if from.Plugin == "" {
		at = place{Plugin: picked[0]}
	}
	return c.show(ctx, editorOf(e.Event, e), at, "")
}

func (c *command) plugin(name string) *framework.Plugin {
	if at := slices.IndexFunc(c.plugins, func(p framework.Plugin) bool { return p.Name == name }); at >= 0 {
		return &c.plugins[at]
	}
	return nil
}

// setting returns the one that a place names, as it is now. A deploy may have removed it.
func (c *command) setting(ctx context.Context, i *framework.Interaction, at place) (framework.Setting, error) {
	all, err := c.system.Settings(ctx, i.Locale(), i.GuildID(), at.Plugin)
	if err != nil {
		return framework.Setting{}, err
	}
	if found := slices.IndexFunc(all, func(s framework.Setting) bool { return s.Name == at.Setting }); found >= 0 {
		return all[found], nil
	}
	return framework.Setting{}, framework.Refuse(i.T("settings.gone"))
}

// editor is a click or a submission, either of which can redraw the screen.
type editor struct {
	*framework.Interaction
	updater
	// draft is what was typed, so that a refusal does not lose it.
	draft string
}

type updater interface {
	Update(context.Context, discord.MessageUpdate) error
}

func editorOf(e *framework.Event, u updater) editor {
	return editor{Interaction: &e.Interaction, updater: u}
}

// show replaces the screen, and says notice above it.
func (c *command) show(ctx context.Context, e editor, at place, notice string) error {
	s, err := c.screen(ctx, e.Interaction, at, e.draft)
	if err != nil {
		return err
	}
	return s.replace(ctx, e, notice)
}
