package roles

import (
	"cmp"
	"context"
	"errors"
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
	taken := map[string]bool{"": true}
	for _, e := range p.Entries {
		if key := e.Emoji.Key(); key != "" && taken[key] {
			return refuse("setup.repeated_emoji", framework.Args{"Emoji": e.Emoji.String()})
		}
		taken[e.Emoji.Key()] = true
	}
	had := map[snowflake.ID]rolelist.Emoji{}
	for _, e := range before {
		had[e.Role] = e.Emoji
	}
	for _, choose := range []func(entry) rolelist.Emoji{
		func(e entry) rolelist.Emoji { return had[e.Role] },
		func(e entry) rolelist.Emoji { return rolelist.LeadingUnicodeEmoji(e.Name) },
		func(entry) rolelist.Emoji { return spareEmoji(taken, shown) },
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

var spares = strings.Fields("1️⃣ 2️⃣ 3️⃣ 4️⃣ 5️⃣ 6️⃣ 7️⃣ 8️⃣ 9️⃣ 🇦 🇧 🇨 🇩 🇪 🇫 🇬 🇭 🇮 🇯 🇰 🇱 🇲 🇳 🇴 🇵 🇶 🇷 🇸 🇹 🇺 🇻 🇼 🇽 🇾 🇿")

// spareEmoji returns the first that is neither taken nor shown, or none.
func spareEmoji(taken map[string]bool, shown []discord.MessageReaction) rolelist.Emoji {
	for _, name := range spares {
		emoji := rolelist.Emoji{Name: name}
		if !taken[emoji.Key()] && !slices.ContainsFunc(shown, func(r discord.MessageReaction) bool { return emojiOf(r).Key() == emoji.Key() }) {
			return emoji
		}
	}
	return rolelist.Emoji{}
}

func emojiOf(reaction discord.MessageReaction) rolelist.Emoji {
	return rolelist.Emoji{ID: reaction.Emoji.ID, Name: reaction.Emoji.Name, Animated: reaction.Emoji.Animated}
}

// store keeps the panels. It caches none, so a change holds on every replica at once.
type store struct {
	*services
	repairs *framework.Worker[snowflake.ID]
}

// where returns panels, oldest first.
func (s *store) where(ctx context.Context, condition string, args ...any) (panels []*panel, _ error) {
	err := s.DB.NewSelect().Model(&panels).Where(condition, args...).Order("id").Scan(ctx)
	return panels, err
}

// each goes on after a failure, so that one panel does not hold up the others. One that proves to be gone is no failure.
func (s *store) each(ctx context.Context, do func(context.Context, *panel) error, condition string, args ...any) error {
	panels, err := s.where(ctx, condition, args...)
	for _, p := range panels {
		if failure := do(ctx, p); !errors.Is(failure, errNoPanel) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (s *store) get(ctx context.Context, guild, id snowflake.ID) (*panel, error) {
	panels, err := s.where(ctx, "id = ? AND guild_id = ?", id, guild)
	if len(panels) == 0 {
		return nil, cmp.Or(err, errNoPanel)
	}
	return panels[0], err
}

// change runs work on the panel as it is once nobody else is changing it, and forgets it if its message proves to be gone.
func (s *store) change(ctx context.Context, known *panel, work func(*panel) error) error {
	return s.locked(ctx, known.lockName(), func() error {
		p, err := s.get(ctx, known.GuildID, known.ID)
		if err == nil {
			err = work(p)
		}
		if deleted(err) {
			return cmp.Or(s.forget(ctx, p), errNoPanel)
		}
		return err
	})
}

func (s *store) save(ctx context.Context, p *panel, columns ...string) error {
	_, err := s.DB.NewUpdate().Model(p).Column(columns...).WherePK().Exec(ctx)
	return err
}

// markDue records work on panels of one guild, and starts their repair.
func (s *store) markDue(ctx context.Context, column, condition string, args ...any) error {
	var guilds []snowflake.ID
	err := s.DB.NewUpdate().Table("role_panels").Set("? = ?", bun.Ident(column), s.now()).
		Where(condition, args...).Returning("guild_id").Scan(ctx, &guilds)
	if len(guilds) > 0 {
		s.repairs.Wake(guilds[0])
	}
	return err
}

// markDone leaves the work due if it has been marked again since.
func (s *store) markDone(ctx context.Context, p *panel, column string, marked int64) error {
	_, err := s.DB.NewUpdate().Model(p).Set("? = 0", bun.Ident(column)).WherePK().Where("? = ?", bun.Ident(column), marked).Exec(ctx)
	return err
}

// forget removes all that is stored about a panel.
func (s *store) forget(ctx context.Context, p *panel) error {
	err := s.ids.RevokeGroup(ctx, p.ID.String())
	if err == nil {
		_, err = s.DB.ExecContext(ctx, "DELETE FROM role_reactions WHERE panel_id = ?0; DELETE FROM role_panels WHERE id = ?0", p.ID)
	}
	return err
}
