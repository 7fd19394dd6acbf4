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
		if unreadable.Reason != rolelist.LoneEmoji {
			unreadable.Text = framework.Escape(unreadable.Text)
		}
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
// A role keeps the one that it had before, and a spare is not one under which reactions may still stand.
func (p *panel) fitStyle(before legend) error {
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
	offer := func(choose func(entry) rolelist.Emoji) {
		for i, e := range p.Entries {
			if e.Emoji.Key() != "" {
				continue
			}
			if emoji := choose(e); !taken[emoji.Key()] {
				p.Entries[i].Emoji, taken[emoji.Key()] = emoji, true
			}
		}
	}
	offer(func(e entry) rolelist.Emoji { return before.emojiFor(e.Role) })
	offer(func(e entry) rolelist.Emoji { return rolelist.LeadingUnicodeEmoji(e.Name) })
	offer(func(entry) rolelist.Emoji {
		return spareEmoji(func(key string) bool { return !taken[key] && !before.uses(key) })
	})
	offer(func(entry) rolelist.Emoji { return spareEmoji(func(key string) bool { return !taken[key] }) })
	return nil
}

// spareEmoji returns the first free one of the keycaps 1 to 9 and the letters, or none.
func spareEmoji(free func(key string) bool) rolelist.Emoji {
	for _, r := range "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		emoji := rolelist.Emoji{Name: string(r) + "\ufe0f\u20e3"}
		if r >= 'A' {
			emoji.Name = string('🇦' + r - 'A')
		}
		if free(emoji.Key()) {
			return emoji
		}
	}
	return rolelist.Emoji{}
}
