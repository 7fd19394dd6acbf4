package roles

import (
	"slices"
	"strings"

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
	mostComponents, mostReactions           = 25, 20             // on one message
	dueRedraw, dueCatchUp                   = "redraw", "behind" // the columns that say what is due
)

// panel is the only source of what may be granted; its message merely shows it.
type panel struct {
	bun.BaseModel `bun:"table:role_panels"`

	// ID is that of the interaction that created the panel, so its message has a higher one.
	ID                 snowflake.ID `bun:",pk"`
	GuildID, ChannelID snowflake.ID
	ParentID           snowflake.ID // the channel that ChannelID is a thread of, or zero
	MessageID          snowflake.ID // zero until the message is known to have been posted
	AuthorID           snowflake.ID // zero until the message has been seen
	Title, Description string
	Style, Mode        string
	Locale             discord.Locale
	Entries            []entry
	Notice             string // why the last reaction changed no role, since a reaction cannot be answered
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
	if most := map[string]int{styleButtons: mostComponents, styleMenu: mostComponents, styleReactions: mostReactions}[p.Style]; len(p.Entries) > most {
		return refuse("setup.too_many_roles", framework.Args{"Given": len(p.Entries), "Most": most})
	}
	if p.Style != styleReactions {
		return nil
	}
	for _, e := range p.Entries {
		if e.Emoji.Key() != "" && p.roleFor(e.Emoji) != e.Role {
			return refuse("setup.repeated_emoji", framework.Args{"Emoji": e.Emoji.String()})
		}
	}
	for _, e := range before {
		p.suggest(e.Emoji, e.Role)
	}
	for _, e := range p.Entries {
		p.suggest(rolelist.LeadingUnicodeEmoji(e.Name), e.Role)
	}
	for _, lastResort := range []bool{false, true} {
		for _, name := range spares {
			if spare := (rolelist.Emoji{Name: name}); lastResort || !slices.ContainsFunc(shown, func(r discord.MessageReaction) bool { return emojiOf(r).Key() == spare.Key() }) {
				p.suggest(spare, p.roles()...)
			}
		}
	}
	return nil
}

var spares = strings.Fields("1️⃣ 2️⃣ 3️⃣ 4️⃣ 5️⃣ 6️⃣ 7️⃣ 8️⃣ 9️⃣ 🇦 🇧 🇨 🇩 🇪 🇫 🇬 🇭 🇮 🇯 🇰 🇱 🇲 🇳 🇴 🇵 🇶 🇷 🇸 🇹 🇺 🇻 🇼 🇽 🇾 🇿")

// suggest gives an emoji, unless it is taken, to the first of the roles that has none.
func (p *panel) suggest(emoji rolelist.Emoji, roles ...snowflake.ID) {
	for i, e := range p.Entries {
		if e.Emoji.Key() == "" && slices.Contains(roles, e.Role) && p.roleFor(emoji) == 0 {
			p.Entries[i].Emoji = emoji
		}
	}
}

func emojiOf(reaction discord.MessageReaction) rolelist.Emoji {
	return rolelist.Emoji{ID: reaction.Emoji.ID, Name: reaction.Emoji.Name, Animated: reaction.Emoji.Animated}
}
