package roles

import (
	"errors"
	"maps"
	"slices"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// What one message can hold.
const (
	mostComponents = 25
	mostReactions  = 20
)

func parseEntries(text string, guild *ranks.Guild) ([]entry, error) {
	items, err := rolelist.Parse(text, slices.Collect(maps.Values(guild.Roles)), guild.Emojis)
	if unreadable, ok := errors.AsType[*rolelist.Error](err); ok {
		return nil, refuse("parse."+string(unreadable.Reason), framework.Args{"Text": unreadable.Text})
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{Role: item.Role.ID, Name: item.Role.Name, Emoji: item.Emoji}
	}
	return entries, err
}

// currentEntries returns the panel's entries without deleted roles, and under the roles' present names.
func (p *panel) currentEntries(guild *ranks.Guild) []entry {
	var current []entry
	for _, e := range p.Entries {
		if role, exists := guild.Roles[e.Role]; exists {
			e.Name = role.Name
			current = append(current, e)
		}
	}
	return current
}

// fitStyle refuses entries that the panel's style cannot show, and gives each role of a reaction panel an emoji.
func (p *panel) fitStyle() error {
	most := mostComponents
	if p.Style == styleReactions {
		most = mostReactions
	}
	if len(p.Entries) > most {
		return refuse("setup.too_many_roles", framework.Args{"Given": len(p.Entries), "Most": most})
	}
	if p.Style != styleReactions {
		return nil
	}
	taken := map[string]bool{"": true}
	for _, e := range p.Entries {
		if key := e.Emoji.Key(); key != "" && taken[key] {
			return refuse("setup.repeated_emoji", framework.Args{"Emoji": e.Emoji.String()})
		}
		taken[e.Emoji.Key()] = true
	}
	for i, e := range p.Entries {
		if e.Emoji.Key() != "" {
			continue
		}
		emoji := rolelist.LeadingUnicodeEmoji(e.Name)
		for n := 0; taken[emoji.Key()]; n++ {
			emoji = spareEmoji(n)
		}
		p.Entries[i].Emoji, taken[emoji.Key()] = emoji, true
	}
	return nil
}

// spareEmoji counts from 1 to 9 in keycaps, and goes on in letters.
func spareEmoji(n int) rolelist.Emoji {
	if n < 9 {
		return rolelist.Emoji{Name: string(rune('1'+n)) + "\ufe0f\u20e3"}
	}
	return rolelist.Emoji{Name: string(rune('🇦' + n - 9))}
}
