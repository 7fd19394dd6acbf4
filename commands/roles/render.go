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

// render returns what the panel's message should show, and the custom IDs in it.
func (po *poster) render(p *panel) (_ []discord.Embed, rows []discord.LayoutComponent, customIDs map[string]string) {
	text := func(key string) string { return po.System.Translate(p.Locale, "roles.panel."+key) }
	rows, customIDs = []discord.LayoutComponent{}, map[string]string{}
	ids := po.ids.With(framework.Policy{Lifespan: framework.Permanent(), Group: p.ID.String()})
	customID := func(purpose string, payload framework.Payload) string {
		if customIDs[purpose] = p.CustomIDs[purpose]; customIDs[purpose] == "" {
			customIDs[purpose] = ids.Generate(payload)
		}
		return customIDs[purpose]
	}
	body, hint := p.Description, text(p.Style+"."+p.Mode)
	switch {
	case len(p.Entries) == 0:
		hint = text("empty")
	case p.Style == styleButtons:
		for row := range slices.Chunk(p.Entries, buttonsPerRow) {
			var buttons []discord.InteractiveComponent
			for _, e := range row {
				button := discord.NewSecondaryButton(label(e), customID(e.Role.String(), roleButton{p.ID, e.Role}))
				button.Emoji = componentEmoji(e)
				buttons = append(buttons, button)
			}
			rows = append(rows, discord.NewActionRow(buttons...))
		}
	case p.Style == styleMenu:
		rows = append(rows, p.menu(customID("menu", postedMenu{p.ID}), text("placeholder."+p.Mode), nil))
		if p.Mode != modeAdd {
			button := discord.NewSecondaryButton(text("drop."+p.Mode), customID("drop", dropButton{p.ID}))
			rows = append(rows, discord.NewActionRow(button))
		}
	default:
		body += "\n"
		for _, e := range p.Entries {
			body += "\n" + e.Emoji.String() + " " + discord.RoleMention(e.Role)
		}
	}
	embed := discord.Embed{Title: p.Title, Description: strings.TrimSpace(body), Color: accentColor, Footer: &discord.EmbedFooter{Text: hint}}
	return []discord.Embed{embed}, rows, customIDs
}

func (p *panel) menu(customID, placeholder string, ticked []snowflake.ID) discord.LayoutComponent {
	menu := discord.StringSelectMenuComponent{CustomID: customID, Placeholder: placeholder, MinValues: new(0), MaxValues: len(p.Entries)}
	if p.Mode == modeOne {
		menu.MaxValues = 1
	}
	for _, e := range p.Entries {
		menu.Options = append(menu.Options, discord.StringSelectMenuOption{
			Label: label(e), Value: e.Role.String(), Emoji: componentEmoji(e), Default: slices.Contains(ticked, e.Role),
		})
	}
	return discord.NewActionRow(menu)
}

// label fits a role's name, which may be blank or have 100 characters, onto a button.
func label(e entry) string {
	return shorten(cmp.Or(strings.TrimSpace(e.Name), e.Role.String()), longestLabel)
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func componentEmoji(e entry) *discord.ComponentEmoji {
	if e.Emoji.Key() == "" {
		return nil
	}
	return new(discord.ComponentEmoji(e.Emoji))
}
