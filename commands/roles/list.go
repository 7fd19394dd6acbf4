package roles

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	longestMessage = 2000
	// askingTimeout is how long a list waits on Discord. Panels that it has not asked about by then are listed.
	askingTimeout = 5 * time.Second
)

func (c *command) postedPanels(ctx context.Context, guild snowflake.ID) ([]*panel, error) {
	panels, err := c.panelsWith(ctx, "guild_id", guild)
	return slices.DeleteFunc(panels, func(p *panel) bool { return p.MessageID == 0 }), err
}

func (c *command) list(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	panels, err := c.postedPanels(ctx, e.GuildID())
	if err != nil {
		return err
	}
	if panels, err = c.stillShown(ctx, panels); err != nil {
		return err
	}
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

// stillShown forgets the panels whose messages were deleted while the bot was away, which nothing else would reveal.
func (c *command) stillShown(ctx context.Context, panels []*panel) ([]*panel, error) {
	asking, cancel := context.WithTimeout(ctx, askingTimeout)
	defer cancel()
	var shown []*panel
	for _, p := range panels {
		if _, err := c.rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(asking)); !deleted(err) {
			shown = append(shown, p)
		} else if err := c.forget(ctx, p); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

func mentions(roles []snowflake.ID) string {
	each := make([]string, len(roles))
	for i, role := range roles {
		each[i] = discord.RoleMention(role)
	}
	return strings.Join(each, ", ")
}

func suggestPanels[O any](c *command) func(context.Context, *framework.AutocompleteEvent, O) ([]framework.Choice[string], error) {
	return func(ctx context.Context, e *framework.AutocompleteEvent, _ O) ([]framework.Choice[string], error) {
		panels, err := c.postedPanels(ctx, e.GuildID())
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

// namedPanel finds a panel by its message's ID, which autocomplete fills in, by a link to it, or by its title.
func (c *command) namedPanel(ctx context.Context, guild snowflake.ID, name string) (*panel, error) {
	panels, err := c.postedPanels(ctx, guild)
	if err != nil {
		return nil, err
	}
	name = strings.TrimSpace(name)
	panels = slices.DeleteFunc(panels, func(p *panel) bool {
		return p.MessageID.String() != path.Base(name) && framework.Fold(p.Title) != framework.Fold(name)
	})
	switch len(panels) {
	case 0:
		return nil, refuse("setup.unknown_panel", nil)
	case 1:
		return panels[0], nil
	default:
		return nil, refuse("setup.ambiguous_panel", nil)
	}
}
