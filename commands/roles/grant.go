package roles

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

// use is one member's click on a panel, or their reactions to it.
type use struct {
	user        snowflake.ID
	add, remove []snowflake.ID
	toggle      bool           // drop the one role to add, if the member has it
	clear       bool           // give up the pick of a pick-one panel
	click       snowflake.ID   // the interaction's ID, or zero for reactions, which come in order
	arrived     int64          // when the bot heard of it
	listed      []snowflake.ID // the member's roles as Discord sent them with the use, or nil if it sent none
}

// outcome returns which of the panel's roles the member should have, given those that they have.
func (u use) outcome(p *panel, held []snowflake.ID) []snowflake.ID {
	// A pick is cleared only by a click that was made with it in hand, so the newest click decides whatever came before.
	dropping := u.toggle && slices.Contains(held, u.add[0]) && (p.Mode != modeOne || slices.Contains(u.listed, u.add[0]))
	switch {
	case p.Mode == modeAdd:
		return p.among(slices.Concat(held, u.add))
	case dropping:
		return without(held, u.add)
	case p.Mode == modeOne && (u.clear || len(u.add) > 0):
		return p.among(u.add)[:min(1, len(u.add))]
	}
	return p.among(append(without(held, u.remove), u.add...))
}

func without(roles, unwanted []snowflake.ID) []snowflake.ID {
	return slices.DeleteFunc(slices.Clone(roles), func(role snowflake.ID) bool { return slices.Contains(unwanted, role) })
}

// result is what a use changed, and which of the panel's roles the member has after it.
type result struct{ added, removed, held []snowflake.ID }

// historyLife outlasts a change that waits all of clickTimeout, and then a click that has waited as long.
const historyLife = 2*clickTimeout + time.Minute

// history is what panels have lately done for a member.
type history struct {
	bun.BaseModel `bun:"table:role_members"`

	GuildID, UserID snowflake.ID `bun:",pk"`
	Stamp           int64
	Latest          map[snowflake.ID]snowflake.ID // the newest click on each panel
	Changed         map[snowflake.ID]bool         // whether the member should now have each role that was changed
	ChangedAt       map[snowflake.ID]int64
	// Attempt is the role whose change has been begun, or zero. It is written before Discord is asked, and struck off
	// in the transaction that logs the change. So that is logged once, even if the reply is lost or the bot dies.
	Attempt snowflake.ID
}

// granter changes members' roles.
type granter struct{ *services }

// inTurn runs work once the member's earlier uses are done, on all replicas. A guild's members share a few locks, so
// a crowd waits here and not in the rate limiter, and a role is vetted shortly before it is granted.
func (g *granter) inTurn(ctx context.Context, guild, user snowflake.ID, work func() error) error {
	const locks = 8
	return g.locked(ctx, fmt.Sprintf("members:%d:%d", guild, (user>>22+user)%locks), work)
}

// grant carries out a use whose turn has come. With an error, the result has the changes made before it.
func (g *granter) grant(ctx context.Context, p *panel, u use) (r result, _ error) {
	if len(p.among(u.add)) < len(u.add) {
		return r, refuse("not_offered", nil)
	}
	h, err := g.settledHistory(ctx, p.GuildID, u.user)
	if err == nil {
		r.held, err = g.heldRoles(ctx, p, h, u)
	}
	// A click may reach two replicas, or be overtaken on its way. Only on a pick-one panel does the order matter.
	if err != nil || u.click != 0 && (u.click == h.Latest[p.ID] || u.click < h.Latest[p.ID] && p.Mode == modeOne) {
		return r, err
	}
	h.Latest[p.ID] = max(h.Latest[p.ID], u.click)
	wanted := u.outcome(p, r.held)
	if slices.Equal(wanted, r.held) {
		return r, g.save(ctx, g.DB, h)
	}
	guild, err := g.ranks.Guild(ctx, p.GuildID)
	if err != nil {
		return r, err
	}
	// Removals come first, so that a swap which fails half way never leaves two picks. A deleted role is gone already.
	remove := slices.DeleteFunc(without(r.held, wanted), func(role snowflake.ID) bool { return guild.Roles[role].ID == 0 })
	changes := slices.Concat(remove, without(wanted, r.held))
	if err := g.ranks.VetHandout(ctx, guild, nil, changes...); err != nil {
		return r, err
	}
	for i, role := range changes {
		if err := g.change(ctx, p, h, guild.Roles[role], i >= len(remove)); err != nil {
			return r, err
		}
		r.removed, r.added = changes[:min(i+1, len(remove))], changes[min(i+1, len(remove)):i+1]
	}
	r.held = wanted
	return r, nil
}

// heldRoles returns which of the panel's roles the member has: the use's own list, with the changes made since it
// arrived. It asks Discord only if the list is old, or lacks an earlier change, which a moderator may have undone.
func (g *granter) heldRoles(ctx context.Context, p *panel, h *history, u use) (held []snowflake.ID, _ error) {
	sure := u.listed != nil && time.Duration(g.now()-u.arrived) < clickTimeout
	for _, role := range p.roles() {
		listed := slices.Contains(u.listed, role)
		has, changed := h.Changed[role]
		if has || listed && !changed {
			held = append(held, role)
		}
		sure = sure && (!changed || has == listed || h.ChangedAt[role] > u.arrived)
	}
	if sure {
		return held, nil
	}
	member, err := g.Rest.GetMember(p.GuildID, u.user, rest.WithCtx(ctx))
	if err == nil {
		return p.among(member.RoleIDs), nil
	} else if u.click == 0 { // a reaction is tried again
		return nil, err
	}
	g.Log.Warn("could not fetch a member; going by their recent changes", "guild", p.GuildID, "error", err)
	return held, ctx.Err()
}

// change makes one single-role call, and logs it.
func (g *granter) change(ctx context.Context, p *panel, h *history, role discord.Role, give bool) error {
	h.Attempt, h.Changed[role.ID] = role.ID, give
	if err := g.save(ctx, g.DB, h); err != nil {
		return err
	}
	call := g.Rest.RemoveMemberRole
	if give {
		call = g.Rest.AddMemberRole
	}
	reason := g.System.Translate(p.Locale, "roles.reason", framework.Args{"Title": p.Title})
	err := call(p.GuildID, h.UserID, role.ID, rest.WithCtx(ctx), rest.WithReason(reason))
	if err != nil && !rejected(err) {
		return err // it may have been made all the same, which settledHistory finds out
	}
	if forbidden(err) {
		err = refuse("unsafe.forbidden", framework.Args{"Role": framework.Escape(role.Name)})
	} else if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownRole) {
		err = refuse("unsafe.deleted", nil)
	}
	return cmp.Or(g.conclude(ctx, h, err == nil), err)
}

// conclude strikes the attempt off, and logs it if it was made.
func (g *granter) conclude(ctx context.Context, h *history, made bool) error {
	role, verb := h.Attempt, map[bool]string{true: "added", false: "removed"}[h.Changed[h.Attempt]]
	h.Attempt, h.Changed[role], h.ChangedAt[role] = 0, h.Changed[role] == made, g.now()
	return g.DB.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if err := g.save(ctx, tx, h); err != nil || !made || g.Audit == nil {
			return err
		}
		return g.Audit.RecordTx(ctx, tx, h.GuildID, h.UserID, fmt.Sprintf("%s %s %s", discord.UserMention(h.UserID), verb, discord.RoleMention(role)))
	})
}

func (g *granter) save(ctx context.Context, db bun.IDB, h *history) error {
	h.Stamp = g.now()
	_, err := db.NewInsert().Model(h).On("CONFLICT (guild_id, user_id) DO UPDATE").Exec(ctx)
	return err
}

// settledHistory returns a member's history, having asked Discord what became of an attempt that was left open.
func (g *granter) settledHistory(ctx context.Context, guild, user snowflake.ID) (*history, error) {
	h := &history{GuildID: guild, UserID: user, Changed: map[snowflake.ID]bool{}, ChangedAt: map[snowflake.ID]int64{}, Latest: map[snowflake.ID]snowflake.ID{}}
	err := g.DB.NewSelect().Model(h).WherePK().Where("stamp > ? OR attempt <> 0", g.now()-int64(historyLife)).Scan(ctx)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	if h.Attempt == 0 {
		return h, nil
	}
	member, err := g.Rest.GetMember(guild, user, rest.WithCtx(ctx))
	if err != nil && !rejected(err) {
		return nil, err
	}
	return h, g.conclude(ctx, h, err == nil && slices.Contains(member.RoleIDs, h.Attempt) == h.Changed[h.Attempt])
}

// settleAttempts sees to the open attempts of a guild's members, who may never use a panel again.
func (g *granter) settleAttempts(ctx context.Context, guild snowflake.ID) error {
	var users []snowflake.ID
	err := g.DB.NewRaw("SELECT user_id FROM role_members WHERE guild_id = ? AND attempt <> 0", guild).Scan(ctx, &users)
	for _, user := range users {
		err = errors.Join(err, g.inTurn(ctx, guild, user, func() error { _, err := g.settledHistory(ctx, guild, user); return err }))
	}
	return err
}
