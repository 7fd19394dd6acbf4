package roles

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	longestMessage = 2000
	// askingTimeout is how long a list waits on Discord. Panels that it has not asked about by then are listed.
	askingTimeout = 5 * time.Second
)

const postedIn = "guild_id = ? AND message_id <> 0"

// list first forgets the panels whose messages are gone.
func (m *manager) list(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	panels, err := m.panels.where(ctx, postedIn, e.GuildID())
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, askingTimeout)
	defer cancel()
	panels = slices.DeleteFunc(panels, func(p *panel) bool { return m.poster.gone(asking, p) && m.panels.forget(ctx, p) == nil })
	if len(panels) == 0 {
		return e.Say(ctx, e.T("roles.list.none"))
	}
	var page string
	for _, p := range panels {
		line := e.T("roles.list.line", framework.Args{
			"Title": framework.Escape(p.Title), "Link": p.link(), "Style": e.T("roles.style." + p.Style), "Mode": e.T("roles.mode." + p.Mode), "Roles": mentions(p.roles()),
		})
		if page != "" && len(page)+len(line) >= longestMessage {
			if err := e.Say(ctx, page); err != nil {
				return err
			}
			page = ""
		}
		page += line + "\n"
	}
	return e.Say(ctx, page)
}

func mentions(roles []snowflake.ID) string {
	each := make([]string, len(roles))
	for i, role := range roles {
		each[i] = discord.RoleMention(role)
	}
	return strings.Join(each, ", ")
}

func suggestPanels[O any](m *manager) func(context.Context, *framework.AutocompleteEvent, O) ([]framework.Choice[string], error) {
	return func(ctx context.Context, e *framework.AutocompleteEvent, _ O) ([]framework.Choice[string], error) {
		panels, err := m.panels.where(ctx, postedIn, e.GuildID())
		typed := framework.Fold(e.Text())
		var choices []framework.Choice[string]
		for _, p := range slices.Backward(panels) {
			if label := p.choiceLabel(e.Interaction, panels); strings.Contains(framework.Fold(p.Title), typed) || framework.Fold(label) == typed {
				choices = append(choices, framework.Choice[string]{Name: label, Value: p.MessageID.String()})
			}
		}
		return choices, err
	}
}

// choiceLabel names the panel in 100 characters. One that shares its title also shows its roles, its day and the end
// of its message's ID, which differs when all else is the same.
func (p *panel) choiceLabel(i *framework.Interaction, all []*panel) string {
	const longestTitle, longestTwinPart, idDigits = 70, 24, 6
	title := shorten(p.Title, longestTitle)
	args := framework.Args{"Title": title, "Style": i.T("roles.style." + p.Style), "Count": len(p.Entries)}
	folded := framework.Fold(title)
	if !slices.ContainsFunc(all, func(other *panel) bool {
		return other != p && framework.Fold(shorten(other.Title, longestTitle)) == folded
	}) {
		return i.T("roles.list.choice", args)
	}
	names := make([]string, len(p.Entries))
	for n, e := range p.Entries {
		names[n] = e.Name
	}
	id := p.MessageID.String()
	args["Title"], args["Roles"] = shorten(title, longestTwinPart), shorten(strings.Join(names, ", "), longestTwinPart)
	args["Date"], args["ID"] = p.MessageID.Time().UTC().Format(time.DateOnly), id[max(0, len(id)-idDigits):]
	return i.T("roles.list.twin", args)
}

// changeNamed finds a panel by its message's ID, which autocomplete fills in, by a link to it, or by its title.
func (m *manager) changeNamed(ctx context.Context, e *framework.SlashEvent, name string, work func(*panel) error) error {
	panels, err := m.panels.where(ctx, postedIn, e.GuildID())
	panels = slices.DeleteFunc(panels, func(p *panel) bool {
		return p.MessageID.String() != path.Base(strings.TrimSpace(name)) && framework.Fold(p.Title) != framework.Fold(name)
	})
	switch {
	case err != nil:
		return err
	case len(panels) == 0:
		return refuse("setup.unknown_panel", nil)
	case len(panels) > 1:
		return refuse("setup.ambiguous_panel", nil)
	default:
		return m.panels.change(ctx, panels[0], work)
	}
}
