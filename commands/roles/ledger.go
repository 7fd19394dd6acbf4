package roles

import (
	"context"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
)

// state is how far a reaction has got.
type state string

const (
	added     state = "added"     // stands, and has yet to be acted on
	honoured  state = "honoured"  // stands, and is never acted on again: a role that a moderator takes away stays away
	removed   state = "removed"   // was taken back by its member, which has yet to be acted on
	withdrawn state = "withdrawn" // is being removed by the bot
	gone      state = "gone"      // kept so that a catch-up which listed it a moment ago does not bring it back
)

// isPending repeats the condition of the index role_reactions_pending.
const isPending = "state IN ('added', 'removed')"

// reaction is one member's reaction to a panel.
type reaction struct {
	bun.BaseModel `bun:"table:role_reactions,alias:known"`

	PanelID snowflake.ID                `bun:",pk"`
	UserID  snowflake.ID                `bun:",pk"`
	Emoji   string                      `bun:",pk"`
	Type    discord.MessageReactionType `bun:",pk"`
	GuildID snowflake.ID
	State   state
	Stamp   stamp
	// Held is the member's roles when they reacted, while that is pending and if Discord sent them.
	Held []snowflake.ID
}

const onSameReaction = "CONFLICT (panel_id, user_id, emoji, type) DO UPDATE"

// spelling is a custom emoji's ID, or a Unicode one exactly as it was used, which removing it takes.
func spelling(emoji rolelist.Emoji) string {
	if emoji.ID != 0 {
		return emoji.ID.String()
	}
	return emoji.Name
}

func (r reaction) emoji() rolelist.Emoji {
	if id, err := snowflake.Parse(r.Emoji); err == nil {
		return rolelist.Emoji{ID: id}
	}
	return rolelist.Emoji{Name: r.Emoji}
}

// reactionKey tells the reactions to one panel apart.
type reactionKey struct {
	user  snowflake.ID
	emoji string
	kind  discord.MessageReactionType
}

func (r reaction) key() reactionKey { return reactionKey{r.UserID, r.Emoji, r.Type} }

func (r reaction) same(other reaction) bool { return r.key() == other.key() }

// record writes down an event. The removal of a withdrawn reaction is the bot's own doing, and asks for nothing.
func (c *command) record(ctx context.Context, r *reaction) error {
	_, err := c.db.NewInsert().Model(r).On(onSameReaction).
		Set("state = CASE WHEN known.state = ? AND EXCLUDED.state = ? THEN ? ELSE EXCLUDED.state END", withdrawn, removed, gone).
		Set("stamp = EXCLUDED.stamp, held = EXCLUDED.held").Exec(ctx)
	if err == nil {
		c.reactions.Wake(r.GuildID)
	}
	return err
}

// advance moves a reaction on, and reports false if a newer event has overtaken it.
func (c *command) advance(ctx context.Context, r reaction, next state) (current bool, err error) {
	outcome, err := c.db.NewUpdate().Model(&r).Set("state = ?, held = NULL", next).WherePK().Where("stamp = ?", r.Stamp).Exec(ctx)
	if err != nil {
		return false, err
	}
	rows, err := outcome.RowsAffected()
	return rows > 0, err
}

func forgetReactions(ctx context.Context, db bun.IDB, panel snowflake.ID) error {
	_, err := db.NewDelete().Model((*reaction)(nil)).Where("panel_id = ?", panel).Exec(ctx)
	return err
}
