package roles

import (
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

const (
	styleButtons, styleMenu, styleReactions = "buttons", "menu", "reactions"
	modeAny, modeOne, modeAdd               = "any", "one", "add"
)

// panel is the only source of what may be granted; its message merely shows it.
type panel struct {
	bun.BaseModel `bun:"table:role_panels"`

	// ID is that of the interaction that created the panel, so its message has a higher one.
	ID                 snowflake.ID `bun:",pk"`
	GuildID, ChannelID snowflake.ID
	ParentID           snowflake.ID // the channel that ChannelID is a thread of, or zero
	MessageID          snowflake.ID // zero until the message is known to have been posted
	Title, Description string
	Style, Mode        string
	Locale             discord.Locale
	Entries            []entry
	// CustomIDs are those on the message, by what they stand for, so that an edit keeps them.
	CustomIDs map[string]string `bun:"custom_ids"`
	Redraw    int64             // when the message may have stopped matching the panel, or zero
	Behind    int64             // when events may have been missed, or zero
	NextLook  int64             // when to ask whether the message still exists
}

type entry = rolelist.Entry

func (p *panel) roles() (roles []snowflake.ID) {
	for _, e := range p.Entries {
		roles = append(roles, e.Role)
	}
	return roles
}

// among returns those of the roles that the panel offers, in its order.
func (p *panel) among(roles []snowflake.ID) []snowflake.ID {
	return slices.DeleteFunc(p.roles(), func(role snowflake.ID) bool { return !slices.Contains(roles, role) })
}

// roleFor returns the role that a reaction with the emoji asks for, or zero.
func (p *panel) roleFor(emoji rolelist.Emoji) snowflake.ID {
	for _, e := range p.Entries {
		if p.Style == styleReactions && e.Emoji.Key() == emoji.Key() {
			return e.Role
		}
	}
	return 0
}

func (p *panel) link() string { return discord.MessageURL(p.GuildID, p.ChannelID, p.MessageID) }

func (p *panel) lockName() string { return "panel:" + p.ID.String() }

// currentEntries returns the panel's entries without deleted roles, and under the roles' present names.
func (p *panel) currentEntries(guild *ranks.Guild) (current []entry) {
	for _, e := range p.Entries {
		if role, exists := guild.Roles[e.Role]; exists {
			current = append(current, entry{Role: e.Role, Name: role.Name, Emoji: e.Emoji})
		}
	}
	return current
}

// fitStyle refuses entries that the panel's style cannot show, and gives each role of a reaction panel an emoji.
// Members reacted to the entries that it had before, so a role keeps its emoji, and a spare is not one that is shown.
func (p *panel) fitStyle(before []entry, shown []discord.MessageReaction) error {
	if most := map[string]int{styleButtons: 25, styleMenu: 25, styleReactions: 20}[p.Style]; len(p.Entries) > most {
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
	used, had := map[string]bool{}, map[snowflake.ID]rolelist.Emoji{}
	for _, e := range before {
		used[e.Emoji.Key()], had[e.Role] = true, e.Emoji
	}
	for _, reaction := range shown {
		used[emojiOf(reaction).Key()] = true
	}
	for _, choose := range []func(entry) rolelist.Emoji{
		func(e entry) rolelist.Emoji { return had[e.Role] },
		func(e entry) rolelist.Emoji { return rolelist.LeadingUnicodeEmoji(e.Name) },
		func(entry) rolelist.Emoji { return spareEmoji(taken, used) },
		func(entry) rolelist.Emoji { return spareEmoji(taken, nil) },
	} {
		for i, e := range p.Entries {
			if emoji := choose(e); e.Emoji.Key() == "" && !taken[emoji.Key()] {
				p.Entries[i].Emoji, taken[emoji.Key()] = emoji, true
			}
		}
	}
	return nil
}

// spareEmoji returns the first of the keycaps 1 to 9 and the letters whose key is in neither set, or none.
func spareEmoji(taken, used map[string]bool) rolelist.Emoji {
	for _, r := range "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		emoji := rolelist.Emoji{Name: string(r) + "\ufe0f\u20e3"}
		if r >= 'A' {
			emoji.Name = string('🇦' + r - 'A')
		}
		if !taken[emoji.Key()] && !used[emoji.Key()] {
			return emoji
		}
	}
	return rolelist.Emoji{}
}

func emojiOf(reaction discord.MessageReaction) rolelist.Emoji {
	return rolelist.Emoji{ID: reaction.Emoji.ID, Name: reaction.Emoji.Name, Animated: reaction.Emoji.Animated}
}
