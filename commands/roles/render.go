package roles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	buttonsPerRow = 5
	longestLabel  = 80
	accentColor   = 0x5865f2
)

// picture is what a panel's message should show.
type picture struct {
	embeds     []discord.Embed
	components []discord.LayoutComponent
	customIDs  map[string]string
}

func (c *command) render(p *panel) picture {
	text := func(key string) string { return c.system.Translate(p.Locale, "roles.panel."+key) }
	pic := picture{components: []discord.LayoutComponent{}, customIDs: map[string]string{}}
	ids := c.ids.With(framework.Policy{Lifespan: framework.Permanent(), Group: p.ID.String()})
	customID := func(purpose string, payload framework.Payload) string {
		id, exists := p.CustomIDs[purpose]
		if !exists {
			id = ids.Generate(payload)
		}
		pic.customIDs[purpose] = id
		return id
	}
	body, hint := p.Description, text(p.Style+"."+p.Mode)
	switch {
	case len(p.Entries) == 0:
		hint = text("empty")
	case p.Style == styleButtons:
		for row := range slices.Chunk(p.Entries, buttonsPerRow) {
			var buttons []discord.InteractiveComponent
			for _, e := range row {
				button := discord.NewSecondaryButton(e.label(), customID(e.Role.String(), roleButton{p.ID, e.Role}))
				button.Emoji = e.componentEmoji()
				buttons = append(buttons, button)
			}
			pic.components = append(pic.components, discord.NewActionRow(buttons...))
		}
	case p.Style == styleMenu:
		pic.components = append(pic.components, p.menu(customID("menu", postedMenu{p.ID}), text("placeholder."+p.Mode), nil))
		if p.Mode != modeAdd {
			button := discord.NewSecondaryButton(text("drop."+p.Mode), customID("drop", dropButton{p.ID}))
			pic.components = append(pic.components, discord.NewActionRow(button))
		}
	default:
		body += "\n"
		for _, e := range p.Entries {
			body += "\n" + e.Emoji.String() + " " + discord.RoleMention(e.Role)
		}
	}
	pic.embeds = []discord.Embed{{Title: p.Title, Description: strings.TrimSpace(body), Color: accentColor, Footer: &discord.EmbedFooter{Text: hint}}}
	return pic
}

func (p *panel) menu(customID, placeholder string, ticked []snowflake.ID) discord.LayoutComponent {
	menu := discord.StringSelectMenuComponent{CustomID: customID, Placeholder: placeholder, MinValues: new(0), MaxValues: len(p.Entries)}
	if p.Mode == modeOne {
		menu.MaxValues = 1
	}
	for _, e := range p.Entries {
		menu.Options = append(menu.Options, discord.StringSelectMenuOption{
			Label: e.label(), Value: e.Role.String(), Emoji: e.componentEmoji(), Default: slices.Contains(ticked, e.Role),
		})
	}
	return discord.NewActionRow(menu)
}

// label fits a role's name, which may be blank or have 100 characters, onto a button.
func (e entry) label() string {
	return shorten(cmp.Or(strings.TrimSpace(e.Name), e.Role.String()), longestLabel)
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func (e entry) componentEmoji() *discord.ComponentEmoji {
	if e.Emoji.Key() == "" {
		return nil
	}
	return new(discord.ComponentEmoji(e.Emoji))
}
