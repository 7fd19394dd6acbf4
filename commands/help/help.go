// Package help gives every user /help: the commands that they may run where they are, privately and in their language.
package help

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

//go:embed locales
var translations embed.FS

// Plugin adds /help.
var Plugin = framework.Plugin{
	Name: "help", Description: "Lists the commands that a member can run.",
	Commands: []any{newCommand}, Translations: translations,
}

type command struct {
	system *framework.CommandSystem
	pages  widgets.Paginator[search]
}

func newCommand(system *framework.CommandSystem) *command { return &command{system: system} }

type options struct {
	Command string `desc:"A command to explain, or a word to look for" max:"100" default:""`
}

type search struct {
	Text string `json:"text"`
}

func (search) Kind() string { return "help.page" }

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("help", "List the commands that you can run here", c.help, framework.Autocomplete("command", c.suggest)).Ephemeral(),
		c.pages.Route(ids, c.page),
	}
}

func (c *command) help(ctx context.Context, e *framework.SlashEvent, o options) error {
	return c.pages.Show(ctx, e.Event, search{o.Command})
}

func (c *command) page(ctx context.Context, i *framework.Interaction, s search, offset, limit int) (widgets.Page, error) {
	found, exact, err := c.find(ctx, i, s.Text)
	searching := typed(s.Text) != ""
	switch {
	case err != nil:
		return widgets.Page{}, err
	case len(found) == 0: // the same for a command that is hidden as for one that does not exist
		return widgets.Page{Text: i.T("help.none", framework.Args{"Help": c.system.Mention(i.GuildID(), "help")})}, nil
	case exact == 1 || searching && len(found) == 1:
		return widgets.Page{Embeds: []discord.Embed{explain(i, found[0])}, Total: 1}, nil
	}
	embed := discord.Embed{Title: i.T("help.title"), Footer: &discord.EmbedFooter{Text: i.T("help.footer")}}
	if searching {
		embed.Title = i.T("help.matching", framework.Args{"Text": framework.Escape(typed(s.Text))})
		embed.Title = framework.Shorten(embed.Title, longestTitle)
	}
	var lines []string
	for _, command := range found[min(offset, len(found)):min(offset+limit, len(found))] {
		lines = append(lines, framework.Shorten(heading(command)+" — "+summary(i, command), longestDescription/limit-1))
	}
	embed.Description = strings.Join(lines, "\n")
	return widgets.Page{Embeds: []discord.Embed{embed}, Total: len(found)}, nil
}

func (c *command) suggest(ctx context.Context, e *framework.AutocompleteEvent, _ options) ([]framework.Choice[string], error) {
	found, _, err := c.find(ctx, e.Interaction, e.Text())
	choices := make([]framework.Choice[string], len(found))
	for at, command := range found {
		choices[at] = framework.Choice[string]{Name: command.Name, Value: command.Path}
		if command.Type == discord.ApplicationCommandTypeSlash {
			choices[at].Name = "/" + command.Name
		}
	}
	return choices, err
}

// typed takes a name as people give it: in any case, with its slash, or as a pasted mention.
func typed(text string) string {
	text = framework.Fold(text)
	if inner, ok := strings.CutPrefix(text, "</"); ok {
		text, _, _ = strings.Cut(inner, ":")
	}
	return strings.TrimSpace(strings.TrimPrefix(text, "/"))
}

// find returns the user's commands that match the text, best first, and how many have exactly that name.
func (c *command) find(ctx context.Context, i *framework.Interaction, text string) (found []framework.CommandInfo, exact int, err error) {
	all, err := c.system.CommandsFor(ctx, i)
	if text = typed(text); err != nil || text == "" {
		return all, 0, err
	}
	var same, beginning, containing, described []framework.CommandInfo
	for _, command := range all {
		switch name, path := framework.Fold(command.Name), framework.Fold(command.Path); {
		case name == text || path == text:
			same = append(same, command)
		case strings.HasPrefix(name, text) || strings.HasPrefix(path, text):
			beginning = append(beginning, command)
		case strings.Contains(name, text) || strings.Contains(path, text):
			containing = append(containing, command)
		case strings.Contains(framework.Fold(command.Description), text):
			described = append(described, command)
		}
	}
	return slices.Concat(same, beginning, containing, described), len(same), nil
}
