package roles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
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
	h, held, err := c.heldRoles(ctx, p, u.user, u.listed)
	if err != nil {
		return result{}, err
	}
	r := result{held: held}
	wanted := u.wish.outcome(p, held)
	if u.click != 0 {
		wanted = h.play(p, u.click, u.wish, held)
	}
	add, remove := p.among(without(wanted, held)), without(held, wanted)
	var s *survey
	if changes := slices.Concat(add, remove); len(changes) > 0 {
		if s, err = c.surveySince(ctx, l, p.GuildID, u.arrived); err != nil {
			return r, err
		}
		// A deleted role that is to be removed is gone already.
		remove = slices.DeleteFunc(remove, func(role snowflake.ID) bool { return errors.Is(s.vet(role), errRoleDeleted) })
		for _, role := range slices.Concat(add, remove) {
			if err := s.vet(role); err != nil {
				return r, c.noteDeletedRole(ctx, p, err)
			}
		}
	} else if u.click == 0 {
		return r, nil
	}
	if err := c.saveHistory(ctx, h); err != nil {
		return r, err
	}
	// Removals come first, so that a swap which fails half way never leaves a member with two picks.
	for _, role := range remove {
		if err := c.change(ctx, p, u.user, s.Roles[role], "removed", c.rest.RemoveMemberRole); err != nil {
			return r, err
		}
		r.removed = append(r.removed, role)
	}
	for _, role := range add {
		if err := c.change(ctx, p, u.user, s.Roles[role], "added", c.rest.AddMemberRole); err != nil {
			return r, err
		}
		r.added = append(r.added, role)
	}
	r.held = wanted
	return r, nil
}

// heldRoles returns which of the panel's roles the member has. It asks Discord only if listed may be stale.
func (c *command) heldRoles(ctx context.Context, p *panel, user snowflake.ID, listed []snowflake.ID) (*history, []snowflake.ID, error) {
	h, err := c.history(ctx, p.GuildID, user)
	if err != nil {
		return nil, nil, err
	}
	if listed == nil || h.Stamp != 0 {
		member, err := c.rest.GetMember(p.GuildID, user, rest.WithCtx(ctx))
		if err != nil {
			return nil, nil, err
		}
		listed = member.RoleIDs
	}
	return h, p.among(listed), nil
}

// change makes one single-role call, and logs it.
func (c *command) change(ctx context.Context, p *panel, user snowflake.ID, role discord.Role, verb string,
	call func(guild, user, role snowflake.ID, opts ...rest.RequestOpt) error,
) error {
	reason := c.system.Translate(p.Locale, "roles.reason", framework.Args{"Title": p.Title})
	switch err := call(p.GuildID, user, role.ID, rest.WithCtx(ctx), rest.WithReason(reason)); {
	case rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownRole):
		return c.noteDeletedRole(ctx, p, errRoleDeleted)
	case forbidden(err):
		return refuse("unsafe.forbidden", framework.Args{"Role": role.Name})
	case err != nil || c.audit == nil:
		return err
	}
	// The change has been made, so it is logged even if the bot is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), graceTimeout)
	defer cancel()
	return c.audit.Record(ctx, p.GuildID, user, fmt.Sprintf("%s %s %s", discord.UserMention(user), verb, role.Mention()))
}

// noteDeletedRole passes err on, and has the panel redrawn if it tells of a deletion whose event was missed.
func (c *command) noteDeletedRole(ctx context.Context, p *panel, err error) error {
	if errors.Is(err, errRoleDeleted) {
		return cmp.Or(c.markDue(ctx, p, dueRedraw), err)
	}
	return err
}
