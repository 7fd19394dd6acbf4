package roles

import (
	"context"
	"fmt"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

// A change is written down as an attempt before Discord is asked, and struck off in the transaction that logs it.
// So it is logged once, even if the reply is lost or the bot dies. Callers hold the member's lock.

// change makes one single-role call, and logs it.
func (c *command) change(ctx context.Context, p *panel, h *history, role discord.Role, give bool) error {
	h.Attempt, h.Changed[role.ID] = role.ID, give
	if err := c.saveHistory(ctx, c.db, h); err != nil {
		return err
	}
	call := c.rest.RemoveMemberRole
	if give {
		call = c.rest.AddMemberRole
	}
	reason := c.system.Translate(p.Locale, "roles.reason", framework.Args{"Title": p.Title})
	err := call(p.GuildID, h.UserID, role.ID, rest.WithCtx(ctx), rest.WithReason(reason))
	if err != nil && !rejected(err) {
		return err // it may have been made all the same, which settledHistory finds out
	}
	if err := c.conclude(ctx, h, err == nil); err != nil {
		return err
	}
	switch {
	case rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownRole):
		return c.noteDeletedRole(ctx, p, errRoleDeleted)
	case forbidden(err):
		return refuse("unsafe.forbidden", framework.Args{"Role": role.Name})
	default:
		return err
	}
}

// conclude strikes the attempt off, and logs it if it was made, even if the bot is stopping.
func (c *command) conclude(ctx context.Context, h *history, made bool) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), graceTimeout)
	defer cancel()
	role, verb := h.Attempt, "removed"
	if h.Changed[role] {
		verb = "added"
	}
	if h.Attempt = 0; !made {
		h.Changed[role] = !h.Changed[role]
	}
	if !made || c.audit == nil {
		return c.saveHistory(ctx, c.db, h)
	}
	return c.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if err := c.saveHistory(ctx, tx, h); err != nil {
			return err
		}
		return c.audit.RecordTx(ctx, tx, h.GuildID, h.UserID, fmt.Sprintf("%s %s %s", discord.UserMention(h.UserID), verb, discord.RoleMention(role)))
	})
}

// settledHistory returns a member's history, having asked Discord what became of an attempt that was left open.
func (c *command) settledHistory(ctx context.Context, guild, user snowflake.ID) (*history, error) {
	h, err := c.history(ctx, guild, user)
	if err != nil || h.Attempt == 0 {
		return h, err
	}
	member, err := c.rest.GetMember(guild, user, rest.WithCtx(ctx))
	if err != nil && !rejected(err) {
		return nil, err
	}
	return h, c.conclude(ctx, h, err == nil && slices.Contains(member.RoleIDs, h.Attempt) == h.Changed[h.Attempt])
}

// settleAttempts sees to the open attempts of a guild's members, who may never use a panel again.
func (c *command) settleAttempts(ctx context.Context, guild snowflake.ID) error {
	var users []snowflake.ID
	if err := c.db.NewRaw("SELECT user_id FROM role_members WHERE guild_id = ? AND attempt <> 0", guild).Scan(ctx, &users); err != nil {
		return err
	}
	for _, user := range users {
		err := c.locked(ctx, memberLock(guild, user), func() error {
			_, err := c.settledHistory(ctx, guild, user)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
