package roles

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
)

// wish is what a member asks of a panel.
type wish struct {
	Add    []snowflake.ID `json:"add,omitempty"`
	Remove []snowflake.ID `json:"remove,omitempty"`
	Toggle snowflake.ID   `json:"toggle,omitempty"`
	// Clear gives up the pick of a pick-one panel, and means nothing on any other.
	Clear bool `json:"clear,omitempty"`
}

// outcome returns which of the panel's roles the member should have, given those that they have.
func (w wish) outcome(p *panel, held []snowflake.ID) []snowflake.ID {
	add, remove := p.among(w.Add), w.Remove
	switch {
	case w.Clear && p.Mode == modeOne:
		remove = held
	case w.Toggle != 0 && slices.Contains(held, w.Toggle):
		remove = []snowflake.ID{w.Toggle}
	case w.Toggle != 0:
		add = p.among([]snowflake.ID{w.Toggle})
	}
	switch {
	case p.Mode == modeAdd:
		remove = nil
	case p.Mode == modeOne && len(add) > 0:
		return add[:1]
	}
	return p.among(append(without(held, remove), add...))
}

func without(roles, unwanted []snowflake.ID) []snowflake.ID {
	return slices.DeleteFunc(slices.Clone(roles), func(role snowflake.ID) bool { return slices.Contains(unwanted, role) })
}

const (
	// recentPeriod outlasts a change that waits all of clickTimeout, and then a click that has waited as long.
	recentPeriod = 2*clickTimeout + time.Minute
	clicksKept   = 32
)

// history is what panels have lately done for a member.
type history struct {
	bun.BaseModel `bun:"table:role_members"`

	GuildID snowflake.ID `bun:",pk"`
	UserID  snowflake.ID `bun:",pk"`
	Stamp   stamp
	// Clicks are in the order in which they were made, which is that of their IDs.
	Clicks []click
	// Changed tells of each role that was changed whether the member should now have it.
	Changed map[snowflake.ID]bool
	// Attempt is the role whose change has been begun but not yet logged, or zero.
	Attempt snowflake.ID
}

type click struct {
	ID     snowflake.ID   `json:"id"`
	Panel  snowflake.ID   `json:"panel"`
	Wish   wish           `json:"wish"`
	Before []snowflake.ID `json:"before,omitempty"`
}

// play adds a click, and returns which of the panel's roles the member should now have. Clicks overtake each other
// between Discord, replicas and workers, so a late one is put in its place and those after it are played again.
func (h *history) play(p *panel, id snowflake.ID, w wish, held []snowflake.ID) []snowflake.ID {
	place := slices.IndexFunc(h.Clicks, func(other click) bool { return other.ID >= id })
	if place < 0 {
		place = len(h.Clicks)
	} else if h.Clicks[place].ID == id { // delivered to two replicas
		return held
	}
	if next := slices.IndexFunc(h.Clicks[place:], func(other click) bool { return other.Panel == p.ID }); next >= 0 {
		held = h.Clicks[place+next].Before
	}
	h.Clicks = slices.Insert(h.Clicks, place, click{ID: id, Panel: p.ID, Wish: w})
	for i := place; i < len(h.Clicks); i++ {
		if played := &h.Clicks[i]; played.Panel == p.ID {
			played.Before, held = held, played.Wish.outcome(p, held)
		}
	}
	h.Clicks = h.Clicks[max(0, len(h.Clicks)-clicksKept):]
	return held
}

// corrected returns a list of the member's roles as it is after the recent changes.
func (h *history) corrected(listed []snowflake.ID) []snowflake.ID {
	roles := slices.DeleteFunc(slices.Clone(listed), func(role snowflake.ID) bool { _, changed := h.Changed[role]; return changed })
	for role, has := range h.Changed {
		if has {
			roles = append(roles, role)
		}
	}
	return roles
}

// history returns an empty one for a member who has none.
func (c *command) history(ctx context.Context, guild, user snowflake.ID) (*history, error) {
	h := &history{GuildID: guild, UserID: user, Changed: map[snowflake.ID]bool{}}
	err := c.db.NewSelect().Model(h).WherePK().Where("stamp > ? OR attempt <> 0", c.ago(recentPeriod)).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return h, nil
	}
	return h, err
}

func (c *command) saveHistory(ctx context.Context, db bun.IDB, h *history) error {
	h.Stamp = c.now()
	_, err := db.NewInsert().Model(h).On("CONFLICT (guild_id, user_id) DO UPDATE").
		Set("stamp = EXCLUDED.stamp, clicks = EXCLUDED.clicks, changed = EXCLUDED.changed, attempt = EXCLUDED.attempt").Exec(ctx)
	return err
}

func (c *command) pruneHistories(ctx context.Context) error {
	_, err := c.db.NewDelete().Model((*history)(nil)).Where("stamp <= ? AND attempt = 0", c.ago(recentPeriod)).Exec(ctx)
	return err
}
