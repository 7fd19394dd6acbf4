package roles

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
)

const (
	styleButtons   = "buttons"
	styleMenu      = "menu"
	styleReactions = "reactions"

	modeAny = "any"
	modeOne = "one"
	modeAdd = "add"
)

// panel is the only source of what may be granted; its message merely shows it. It is never cached,
// so a change holds on every replica at once.
type panel struct {
	bun.BaseModel `bun:"table:role_panels"`

	// ID is that of the interaction that created the panel, so its message has a higher one.
	ID        snowflake.ID `bun:",pk"`
	GuildID   snowflake.ID
	ChannelID snowflake.ID
	// ParentID is the channel that ChannelID is a thread of, or zero.
	ParentID snowflake.ID
	// MessageID is zero until the message is known to have been posted.
	MessageID   snowflake.ID
	Title       string
	Description string
	Style       string
	Mode        string
	Locale      discord.Locale
	Entries     []entry
	// CustomIDs are those on the message, by what they stand for, so that an edit keeps them.
	CustomIDs map[string]string `bun:"custom_ids"`
	// Redraw is when the message may have stopped matching the panel.
	Redraw stamp
	// Behind is when reactions may have been missed.
	Behind stamp
	// Doubted is when a channel may have given one of the roles power, or zero if none is known to.
	Doubted stamp
	// NextLook is when the channels are next looked at without such a doubt.
	NextLook stamp
}

type entry struct {
	Role  snowflake.ID   `json:"role"`
	Name  string         `json:"name"`
	Emoji rolelist.Emoji `json:"emoji,omitzero"`
}

func (p *panel) roles() []snowflake.ID {
	roles := make([]snowflake.ID, len(p.Entries))
	for i, e := range p.Entries {
		roles[i] = e.Role
	}
	return roles
}

// among returns those of the roles that the panel offers, in its order.
func (p *panel) among(roles []snowflake.ID) []snowflake.ID {
	return slices.DeleteFunc(p.roles(), func(role snowflake.ID) bool { return !slices.Contains(roles, role) })
}

// entryFor returns what a reaction with the emoji asks for.
func (p *panel) entryFor(emoji rolelist.Emoji) (entry, bool) {
	key := emoji.Key()
	i := slices.IndexFunc(p.Entries, func(e entry) bool { return e.Emoji.Key() == key })
	if i < 0 || p.Style != styleReactions {
		return entry{}, false
	}
	return p.Entries[i], true
}

func (p *panel) link() string { return discord.MessageURL(p.GuildID, p.ChannelID, p.MessageID) }

func (p *panel) lockName() string { return "panel:" + p.ID.String() }

// errNoPanel is a panel that has been deleted.
var errNoPanel = errors.New("no such role panel")

func (c *command) panel(ctx context.Context, guild, id snowflake.ID) (*panel, error) {
	p := new(panel)
	err := c.db.NewSelect().Model(p).Where("id = ? AND guild_id = ?", id, guild).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, errNoPanel
	}
	return p, err
}

// panelsWith returns, oldest first, the panels that have one of the IDs in the column.
func (c *command) panelsWith(ctx context.Context, column string, ids ...snowflake.ID) ([]*panel, error) {
	var panels []*panel
	if len(ids) == 0 {
		return nil, nil
	}
	err := c.db.NewSelect().Model(&panels).Where("? IN (?)", bun.Ident(column), bun.List(ids)).Order("id").Scan(ctx)
	return panels, err
}

// withPanel runs work on the panel as it is once nobody else is changing it.
func (c *command) withPanel(ctx context.Context, known *panel, work func(*panel) error) error {
	return c.locked(ctx, known.lockName(), func() error {
		p, err := c.panel(ctx, known.GuildID, known.ID)
		if err != nil {
			return err
		}
		return work(p)
	})
}

func (c *command) saveColumns(ctx context.Context, p *panel, columns ...string) error {
	_, err := c.db.NewUpdate().Model(p).Column(columns...).WherePK().Exec(ctx)
	return err
}

// saveContent stores what the panel offers, and that its message has yet to show it.
func (c *command) saveContent(ctx context.Context, p *panel) error {
	p.Redraw, p.NextLook = c.now(), 0
	return c.saveColumns(ctx, p, "title", "description", "style", "mode", "entries", "redraw", "next_look")
}

// The columns that say what is due on a panel.
const (
	dueRedraw  = "redraw"
	dueCatchUp = "behind"
)

// markDue records work for the guild's repairs, and starts them.
func (c *command) markDue(ctx context.Context, p *panel, column string) error {
	_, err := c.db.NewUpdate().Model(p).Set("? = ?", bun.Ident(column), c.now()).WherePK().Exec(ctx)
	if err == nil {
		c.repairs.Wake(p.GuildID)
	}
	return err
}

// markDone leaves the work due if it has been marked again since.
func (c *command) markDone(ctx context.Context, p *panel, column string, marked stamp) error {
	_, err := c.db.NewUpdate().Model(p).Set("? = 0", bun.Ident(column)).WherePK().Where("? = ?", bun.Ident(column), marked).Exec(ctx)
	return err
}

// forget removes all that is stored about a panel.
func (c *command) forget(ctx context.Context, p *panel) error {
	if err := c.ids.RevokeGroup(ctx, p.ID.String()); err != nil {
		return err
	}
	return c.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if _, err := tx.NewDelete().Model(p).WherePK().Exec(ctx); err != nil {
			return err
		}
		return forgetReactions(ctx, tx, p.ID)
	})
}
