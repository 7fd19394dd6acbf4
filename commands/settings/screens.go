package settings

import (
	"context"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Discord's limits.
const (
	mostInMenu     = 25
	mostRows       = 5
	longestOption  = 100
	longestField   = 1024
	longestContent = 2000
	longestText    = 4096
	// roomForFields is what is left of an embed's 6,000 characters beside its title and description.
	roomForFields = 5000
)

type screen struct {
	embed discord.Embed
	rows  []discord.LayoutComponent
}

func (s screen) replace(ctx context.Context, e editor, notice string) error {
	return e.Update(ctx, discord.MessageUpdate{Content: new(framework.Shorten(notice, longestContent)), Embeds: &[]discord.Embed{s.embed}, Components: &s.rows})
}

// screen draws a place, or the nearest above it that still exists.
func (c *command) screen(ctx context.Context, i *framework.Interaction, at place, draft string) (screen, error) {
	plugin := c.plugin(at.Plugin)
	if plugin == nil {
		return c.pluginList(i), nil
	}
	all, err := c.system.Settings(ctx, i.Locale(), i.GuildID(), at.Plugin)
	if err != nil {
		return screen{}, err
	}
	if found := slices.IndexFunc(all, func(s framework.Setting) bool { return s.Name == at.Setting }); found >= 0 {
		return c.settingScreen(i, at, all[found], draft), nil
	}
	return c.pluginScreen(i, plugin, all), nil
}

func (c *command) pluginList(i *framework.Interaction) screen {
	s := screen{embed: discord.Embed{Title: i.T("settings.title")}, rows: []discord.LayoutComponent{}}
	var lines []string
	var offered []discord.StringSelectMenuOption
	for _, plugin := range c.plugins[:min(len(c.plugins), mostInMenu*mostRows)] { // the command's option reaches the rest
		lines = append(lines, "`"+plugin.Name+"` "+framework.Escape(plugin.Description))
		offered = append(offered, option(plugin.Name, plugin.Name, plugin.Description))
	}
	s.embed.Description = framework.Shorten(strings.Join(lines, "\n"), longestText)
	for part := range slices.Chunk(offered, mostInMenu) {
		id := c.ids.Generate(descent{Part: len(s.rows)})
		s.rows = append(s.rows, discord.NewActionRow(discord.NewStringSelectMenu(id, i.T("settings.pick_plugin"), part...)))
	}
	return s
}

func (c *command) pluginScreen(i *framework.Interaction, plugin *framework.Plugin, all []framework.Setting) screen {
	embed := discord.Embed{
		Title:       i.T("settings.plugin_title", framework.Args{"Plugin": framework.Escape(plugin.Name)}),
		Description: framework.Shorten(framework.Escape(plugin.Description), 500),
	}
	if !c.system.Enabled(i.GuildID(), plugin.Name) {
		embed.Description += "\n" + i.T("settings.plugin_off")
	}
	var offered []discord.StringSelectMenuOption
	for _, setting := range all {
		name := framework.Shorten(framework.Escape(setting.Label), longestOption/2)
		room := min(longestField, roomForFields/len(all)-length(name))
		embed.Fields = append(embed.Fields, discord.EmbedField{Name: name, Value: state(i.T, setting, room)})
		offered = append(offered, option(setting.Label, setting.Name, setting.Description))
	}
	resetAll := discord.NewDangerButton(i.T("settings.reset_all"), c.ids.Generate(resetting{At: place{Plugin: plugin.Name}}))
	resetAll.Disabled = !slices.ContainsFunc(all, func(s framework.Setting) bool { return s.Chosen })
	buttons := discord.NewActionRow(resetAll)
	if len(c.plugins) > 1 {
		buttons = buttons.AddComponents(c.back(i, place{}))
	}
	menu := discord.NewStringSelectMenu(c.ids.Generate(descent{Plugin: plugin.Name}), i.T("settings.pick_setting"), offered...)
	return screen{embed, []discord.LayoutComponent{discord.NewActionRow(menu), buttons}}
}

func (c *command) settingScreen(i *framework.Interaction, at place, setting framework.Setting, draft string) screen {
	description := framework.Shorten(setting.Description, longestField)
	if setting.Input == discord.ComponentTypeTextInput && setting.Most > 1 {
		description += "\n" + i.T("settings.one_a_line")
	}
	s := screen{embed: discord.Embed{
		Title:       framework.Shorten(framework.Escape(setting.Label), longestOption),
		Description: description + "\n\n" + state(i.T, setting, longestText-length(description)-2),
	}}
	reset := discord.NewSecondaryButton(i.T("settings.reset"), c.ids.Generate(resetting{At: at}))
	reset.Disabled = !setting.Chosen
	buttons := []discord.InteractiveComponent{reset, c.back(i, place{Plugin: at.Plugin})}
	if setting.Input == discord.ComponentTypeTextInput {
		edit := discord.NewPrimaryButton(i.T("settings.edit"), c.ids.Generate(editing{At: at, Draft: draft}))
		buttons = append([]discord.InteractiveComponent{edit}, buttons...)
	} else {
		s.rows = append(s.rows, discord.NewActionRow(c.picker(i, at, setting)))
	}
	s.rows = append(s.rows, discord.NewActionRow(buttons...))
	return s
}

// picker returns the menu for a setting, with its values ticked.
func (c *command) picker(i *framework.Interaction, at place, setting framework.Setting) discord.InteractiveComponent {
	placeholder, ticked := i.T("settings.pick_value"), setting.Values
	if len(ticked) < setting.Least { // Discord would refuse the menu
		ticked = nil
	}
	defaults := func(kind discord.SelectMenuDefaultValueType) (values []discord.SelectMenuDefaultValue) {
		for _, text := range ticked {
			id, _ := snowflake.Parse(text)
			values = append(values, discord.SelectMenuDefaultValue{ID: id, Type: kind})
		}
		return values
	}
	switch setting.Input {
	case discord.ComponentTypeChannelSelectMenu:
		return discord.ChannelSelectMenuComponent{
			CustomID: c.ids.Generate(channelPick{at}), Placeholder: placeholder, MinValues: &setting.Least, MaxValues: setting.Most,
			DefaultValues: defaults(discord.SelectMenuDefaultValueTypeChannel), ChannelTypes: setting.ChannelTypes,
		}
	case discord.ComponentTypeRoleSelectMenu:
		return discord.RoleSelectMenuComponent{
			CustomID: c.ids.Generate(rolePick{at}), Placeholder: placeholder, MinValues: &setting.Least, MaxValues: setting.Most,
			DefaultValues: defaults(discord.SelectMenuDefaultValueTypeRole),
		}
	}
	menu := discord.StringSelectMenuComponent{CustomID: c.ids.Generate(choicePick{at}), Placeholder: placeholder, MinValues: &setting.Least, MaxValues: setting.Most}
	for _, choice := range setting.Choices {
		menu.Options = append(menu.Options, option(choice.Name, choice.Value, "").WithDefault(slices.Contains(ticked, choice.Value)))
	}
	return menu
}

func (c *command) back(i *framework.Interaction, to place) discord.ButtonComponent {
	return discord.NewSecondaryButton(i.T("settings.back"), c.ids.Generate(to))
}

func option(label, value, description string) discord.StringSelectMenuOption {
	return discord.StringSelectMenuOption{Label: framework.Shorten(label, longestOption), Value: value, Description: framework.Shorten(description, longestOption)}
}
