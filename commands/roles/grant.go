package roles

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// use is one member's click on a panel, or their reactions to it.
type use struct {
	user    snowflake.ID
	wish    wish
	arrived stamp
	// click is the interaction's ID, or zero for reactions, which come in order.
	click snowflake.ID
	// listed is the member's roles as Discord sent them with the use, or nil if it sent none.
	listed []snowflake.ID
}

// result is what a use changed, and which of the panel's roles the member has after it.
type result struct{ added, removed, held []snowflake.ID }

// grant carries out a use whose turn has come. With an error, the result has the changes made before it.
func (c *command) grant(ctx context.Context, l *line, p *panel, u use) (result, error) {
	h, err := c.settledHistory(ctx, p.GuildID, u.user)
	if err != nil {
		return result{}, err
	}
	held, err := c.heldRoles(ctx, p, h, u)
	if err != nil {
		return result{}, err
	}
	r := result{held: held}
	wanted := u.wish.outcome(p, held)
	if u.click != 0 {
		wanted = h.play(p, u.click, u.wish, held)
	}
	add, remove := p.among(without(wanted, held)), without(held, wanted)
	switch unchanged := len(add)+len(remove) == 0; {
	case unchanged && u.click != 0:
		return r, c.saveHistory(ctx, c.db, h)
	case unchanged:
		return r, nil
	}
	guild, err := c.rolesSince(ctx, l, p.GuildID, u.arrived)
	if err != nil {
		return r, err
	}
	// A deleted role that is to be removed is gone already.
	remove = slices.DeleteFunc(remove, func(role snowflake.ID) bool { _, exists := guild.Roles[role]; return !exists })
	if err := c.recheck(ctx, l, p, guild, slices.Concat(add, remove)); err != nil {
		return r, err
	}
	// Removals come first, so that a swap which fails half way never leaves a member with two picks.
	for _, role := range remove {
		if err := c.change(ctx, p, h, guild.Roles[role], false); err != nil {
			return r, err
		}
		r.removed = append(r.removed, role)
	}
	for _, role := range add {
		if err := c.change(ctx, p, h, guild.Roles[role], true); err != nil {
			return r, err
		}
		r.added = append(r.added, role)
	}
	r.held = wanted
	return r, nil
}

// heldRoles returns which of the panel's roles the member has. It asks Discord only if the use's own list is old,
// or at odds with a recent change: then either it is stale, or a moderator has undone the change.
func (c *command) heldRoles(ctx context.Context, p *panel, h *history, u use) ([]snowflake.ID, error) {
	expected := p.among(h.corrected(u.listed))
	if u.listed != nil && u.arrived > c.ago(clickTimeout) && slices.Equal(expected, p.among(u.listed)) {
		return expected, nil
	}
	member, err := c.rest.GetMember(p.GuildID, u.user, rest.WithCtx(ctx))
	switch {
	case err == nil:
		return p.among(member.RoleIDs), nil
	case u.click == 0 || rejected(err) || ctx.Err() != nil: // a reaction is tried again
		return nil, err
	default:
		c.log.Warn("could not fetch a member; going by their recent changes", "guild", p.GuildID, "error", err)
		return expected, nil
	}
}

// noteDeletedRole passes err on, and has the panel redrawn if it tells of a deletion whose event was missed.
func (c *command) noteDeletedRole(ctx context.Context, p *panel, err error) error {
	if errors.Is(err, errRoleDeleted) {
		return cmp.Or(c.markDue(ctx, p, dueRedraw), err)
	}
	return err
}
