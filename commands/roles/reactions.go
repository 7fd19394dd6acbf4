package roles

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// How far a reaction has got.
const (
	added     = "added"     // stands, and has yet to be acted on
	honoured  = "honoured"  // stands, and is never acted on again: a role that a moderator takes away stays away
	removed   = "removed"   // was taken back by its member, which has yet to be acted on
	withdrawn = "withdrawn" // asks for nothing: the bot is removing it, or would if it could
	gone      = "gone"      // kept so that a catch-up which listed it a moment ago does not bring it back

	isPending      = "state IN ('added', 'removed')" // as in the index role_reactions_pending
	onSameReaction = "CONFLICT (panel_id, user_id, emoji, type) DO UPDATE"
	reactionsPage  = 100
)

// reaction is one member's reaction to a panel.
type reaction struct {
	bun.BaseModel `bun:"table:role_reactions,alias:known"`

	PanelID, UserID snowflake.ID                `bun:",pk"`
	Emoji           string                      `bun:",pk"` // its Spelling
	Type            discord.MessageReactionType `bun:",pk"`
	GuildID         snowflake.ID
	State           string
	Stamp, Seen     int64          // when it was heard of, and when a catch-up last saw it
	Held            []snowflake.ID // the member's roles when they reacted, while that is pending and if Discord sent them
}

func (r reaction) emoji() rolelist.Emoji {
	id, _ := snowflake.Parse(r.Emoji) // zero for a Unicode one
	return rolelist.Emoji{ID: id, Name: r.Emoji}
}

// reactions writes members' reactions down, and acts on them in the background. So a guild's role limit
// holds up no listener, and neither a stop nor a failing Discord loses one.
type reactions struct {
	*services
	granter *granter
	worker  *framework.Worker[snowflake.ID]
}

// record takes an event. The removal of a withdrawn reaction is the bot's own doing, and asks for nothing.
func (rs *reactions) record(ctx context.Context, e event, state string) error {
	return rs.panels.each(ctx, func(ctx context.Context, p *panel) error {
		if bot, err := rs.ranks.BotID(ctx); err != nil || e.User == bot || p.roleFor(e.Emoji) == 0 {
			return err
		}
		if !rs.System.Enabled(p.GuildID, pluginName) {
			return rs.panels.markDue(ctx, dueCatchUp, "id = ?", p.ID)
		}
		r := reaction{PanelID: p.ID, UserID: e.User, Emoji: e.Emoji.Spelling(), Type: e.Type, GuildID: p.GuildID, State: state, Stamp: rs.now(), Held: e.Member.RoleIDs}
		defer rs.worker.Wake(p.GuildID)
		_, err := rs.DB.NewInsert().Model(&r).On(onSameReaction).
			Set("state = CASE WHEN known.state = ? AND EXCLUDED.state = ? THEN ? ELSE EXCLUDED.state END", withdrawn, removed, gone).
			Set("stamp = EXCLUDED.stamp, held = EXCLUDED.held").Exec(ctx)
		return err
	}, "message_id = ?", e.Message)
}

// applyPending acts on the guild's pending reactions, oldest first.
func (rs *reactions) applyPending(ctx context.Context, guild snowflake.ID) error {
	var pending []reaction
	err := rs.DB.NewSelect().Model(&pending).Column("guild_id", "panel_id", "user_id").Where("guild_id = ? AND "+isPending, guild).Order("stamp").Scan(ctx)
	for i := 0; i < len(pending) && err == nil; i++ {
		err = rs.granter.inTurn(ctx, guild, pending[i].UserID, func() error { return rs.apply(ctx, pending[i]) })
	}
	return err
}

// apply acts on a pending reaction together with its member's others to that panel.
func (rs *reactions) apply(ctx context.Context, first reaction) error {
	p, err := rs.panels.get(ctx, first.GuildID, first.PanelID)
	if errors.Is(err, errNoPanel) { // the reaction was written just as the panel went
		return rs.panels.forget(ctx, &panel{ID: first.PanelID})
	} else if err != nil {
		return err
	}
	var all []reaction
	err = rs.DB.NewSelect().Model(&all).Where("panel_id = ? AND user_id = ?", p.ID, first.UserID).Order("stamp", "state DESC").Scan(ctx)
	u, pick := readReactions(p, all)
	if err == nil && len(u.add)+len(u.remove) > 0 {
		var r result
		if r, err = rs.granter.grant(ctx, p, u); refused(err) || len(r.added)+len(r.removed) > 0 {
			if err := rs.showNotice(ctx, p, err); err != nil {
				return err
			}
		}
	}
	if refused(err) {
		rs.Log.Info("a reaction changed no role", "guild", p.GuildID, "panel", p.ID, "reason", err)
		pick, err = 0, nil
	}
	for i := 0; i < len(all) && err == nil; i++ {
		switch r, role := all[i], p.roleFor(all[i].emoji()); {
		case pick != 0 && role != 0 && role != pick && (r.State == added || r.State == honoured):
			err = rs.advance(ctx, p, r, withdrawn)
		case r.State == added:
			err = rs.advance(ctx, p, r, honoured)
		case r.State == removed:
			err = rs.advance(ctx, p, r, gone)
		}
	}
	return err
}

// showNotice has the panel say why a reaction was refused, until one works again.
func (rs *reactions) showNotice(ctx context.Context, p *panel, refusal error) error {
	why, notice := problemIn(refusal), ""
	if why != nil {
		notice = rs.System.Translate(p.Locale, "roles.panel.notice", framework.Args{"Reason": rs.System.Translate(p.Locale, why.key, why.args)})
	}
	if notice == p.Notice || refusal != nil && why == nil { // such as a member who has left
		return nil
	}
	_, err := rs.DB.NewUpdate().Model(p).Set("notice = ?, redraw = ?", notice, rs.now()).WherePK().Exec(ctx)
	rs.panels.repairs.Wake(p.GuildID)
	return err
}

// readReactions is given a member's reactions, oldest first. On a pick-one panel the newest is the pick, and outvotes the others.
func readReactions(p *panel, all []reaction) (u use, pick snowflake.ID) {
	var standing []snowflake.ID
	for _, r := range all {
		if r.State == added || r.State == removed {
			u.user, u.arrived, u.listed = r.UserID, r.Stamp, r.Held
		}
		switch role := p.roleFor(r.emoji()); {
		case role == 0:
		case r.State == added:
			u.add, standing = append(u.add, role), append(standing, role)
		case r.State == honoured:
			standing = append(standing, role)
		case r.State == removed:
			u.remove = append(u.remove, role)
		}
	}
	// A role stays while any spelling of its emoji, plain or super, stands.
	u.add, u.remove = p.among(u.add), without(u.remove, standing)
	if p.Mode == modeOne && len(u.add) > 0 {
		pick = standing[len(standing)-1]
		u.add = slices.DeleteFunc(u.add, func(role snowflake.ID) bool { return role != pick })
	}
	return u, pick
}

// advance moves a reaction on, unless a newer event has overtaken it. One that is withdrawn is then taken off the message.
func (rs *reactions) advance(ctx context.Context, p *panel, r reaction, next string) error {
	var moved []string
	err := rs.DB.NewUpdate().Model(&r).Set("state = ?, held = NULL", next).WherePK().
		Where("stamp = ? AND state = ?", r.Stamp, r.State).Returning("state").Scan(ctx, &moved)
	if slices.Contains(moved, withdrawn) {
		if err := rs.Rest.RemoveUserReaction(p.ChannelID, p.MessageID, inURL(r.emoji()), r.UserID, rest.WithCtx(ctx)); err != nil {
			rs.Log.Warn("could not remove a member's previous pick from a role panel", "guild", p.GuildID, "panel", p.ID, "error", err)
		}
	}
	return err
}

// catchUp records the reactions that were added unheard. One that was removed unheard is only forgotten: nobody loses a role by it.
func (rs *reactions) catchUp(ctx context.Context, p *panel) error {
	message, err := rs.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
	if err == nil && p.Redraw == 0 && len(p.unseeded(message.Reactions)) > 0 {
		err = rs.panels.markDue(ctx, dueRedraw, "id = ?", p.ID)
	}
	if err != nil {
		return err
	}
	defer rs.worker.Wake(p.GuildID)
	unseen := rs.DB.NewDelete().Model((*reaction)(nil)).Where("panel_id = ?0 AND stamp < ?1 AND seen < ?1 AND NOT "+isPending, p.ID, p.Behind)
	for _, r := range message.Reactions {
		if p.roleFor(emojiOf(r)) == 0 { // its reactions stand, and must not look new if it is offered again
			unseen.Where("emoji <> ?", emojiOf(r).Spelling())
		} else if err := rs.panels.recordReactors(ctx, p, r, added); err != nil {
			return err
		}
	}
	_, err = unseen.Exec(ctx)
	return err
}

// recordReactors goes through all pages of both kinds. A new reaction is stamped with the gap's end, so it is newer than
// what was heard before that and older than what came after.
func (s *store) recordReactors(ctx context.Context, p *panel, r discord.MessageReaction, state string) error {
	const isBack = "known.state IN ('gone', 'removed') AND known.stamp < EXCLUDED.stamp"
	bot, err := s.ranks.BotID(ctx)
	plain := r.Count - r.CountDetails.Burst
	for kind, more := range map[discord.MessageReactionType]bool{
		discord.MessageReactionTypeNormal: plain > 1 || plain == 1 && !r.Me, discord.MessageReactionTypeBurst: r.CountDetails.Burst > 0,
	} {
		for after := snowflake.ID(0); more && err == nil; {
			var users []discord.User
			users, err = s.Rest.GetReactions(p.ChannelID, p.MessageID, inURL(emojiOf(r)), kind, int(after), reactionsPage, rest.WithCtx(ctx))
			var page []reaction
			for _, user := range users {
				if after = max(after, user.ID); user.ID != bot {
					page = append(page, reaction{
						PanelID: p.ID, UserID: user.ID, Emoji: emojiOf(r).Spelling(), Type: kind, GuildID: p.GuildID, State: state, Stamp: p.Behind, Seen: p.Behind,
					})
				}
			}
			if more = len(users) == reactionsPage; len(page) > 0 {
				_, err = s.DB.NewInsert().Model(&page).On(onSameReaction).Set("seen = EXCLUDED.seen").
					Set("state = CASE WHEN " + isBack + " THEN EXCLUDED.state ELSE known.state END").
					Set("stamp = CASE WHEN " + isBack + " THEN EXCLUDED.stamp ELSE known.stamp END").Exec(ctx)
			}
		}
	}
	return err
}
