package roles

import (
	"context"
	"maps"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
)

const reactorsPage = 100

// catchUp learns whether the panel's message still exists, and of the reactions that were added unheard.
// One that was removed unheard is only forgotten: nobody loses a role by it.
func (c *command) catchUp(ctx context.Context, p *panel) error {
	if p.Style == styleReactions && !c.system.Enabled(p.GuildID, pluginName) {
		return nil // it stays due
	}
	message, err := c.rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
	if err != nil {
		return err
	}
	if p.Style == styleReactions {
		if err := c.compareReactions(ctx, p, message.Reactions); err != nil {
			return err
		}
	}
	return c.markDone(ctx, p, dueCatchUp, p.Behind)
}

func (c *command) compareReactions(ctx context.Context, p *panel, shown []discord.MessageReaction) error {
	var known []reaction
	if err := c.db.NewSelect().Model(&known).Where("panel_id = ? AND stamp < ?", p.ID, p.Behind).Scan(ctx); err != nil {
		return err
	}
	unseen := make(map[reactionKey]reaction, len(known))
	for _, r := range known {
		unseen[r.key()] = r
	}
	defer c.reactions.Wake(p.GuildID)
	seeded := map[snowflake.ID]bool{}
	for _, summary := range shown {
		e, offered := p.entryFor(emojiOf(summary))
		if !offered { // its reactions stand, and must not look new if it is offered again
			spelt := spelling(emojiOf(summary))
			maps.DeleteFunc(unseen, func(key reactionKey, _ reaction) bool { return key.emoji == spelt })
			continue
		}
		plain := summary.Count - summary.CountDetails.Burst
		if summary.Me {
			seeded[e.Role] = true
			plain--
		}
		for kind, members := range []int{discord.MessageReactionTypeNormal: plain, discord.MessageReactionTypeBurst: summary.CountDetails.Burst} {
			if members <= 0 {
				continue
			}
			if err := c.listReactors(ctx, p, emojiOf(summary), discord.MessageReactionType(kind), unseen); err != nil {
				return err
			}
		}
	}
	if len(seeded) < len(p.Entries) && p.Redraw == 0 {
		if err := c.markDue(ctx, p, dueRedraw); err != nil {
			return err
		}
	}
	return c.forgetUnseen(ctx, p, slices.Collect(maps.Values(unseen)))
}

// listReactors records the new reactions with one emoji, through all pages, and strikes those it sees off unseen.
// They get the stamp of the gap's end, so they are newer than what was heard before it and older than what came after.
func (c *command) listReactors(ctx context.Context, p *panel, emoji rolelist.Emoji, kind discord.MessageReactionType, unseen map[reactionKey]reaction) error {
	bot, err := c.ranks.BotID(ctx)
	if err != nil {
		return err
	}
	for after := snowflake.ID(0); ; {
		users, err := c.rest.GetReactions(p.ChannelID, p.MessageID, inURL(emoji), kind, int(after), reactorsPage, rest.WithCtx(ctx))
		if err != nil {
			return err
		}
		var missed []reaction
		for _, user := range users {
			after = max(after, user.ID)
			r := reaction{PanelID: p.ID, UserID: user.ID, Emoji: spelling(emoji), Type: kind, GuildID: p.GuildID, State: added, Stamp: p.Behind}
			if known, exists := unseen[r.key()]; user.ID != bot && (!exists || known.State == gone || known.State == removed) {
				missed = append(missed, r)
			}
			delete(unseen, r.key())
		}
		if len(missed) > 0 {
			_, err := c.db.NewInsert().Model(&missed).On(onSameReaction).Set("state = EXCLUDED.state, stamp = EXCLUDED.stamp").
				Where("known.stamp < EXCLUDED.stamp").Exec(ctx)
			if err != nil {
				return err
			}
		}
		if len(users) < reactorsPage {
			return nil
		}
	}
}

// forgetUnseen drops the rows of reactions that no longer stand, unless they are pending or have been heard of since.
func (c *command) forgetUnseen(ctx context.Context, p *panel, unseen []reaction) error {
	for batch := range slices.Chunk(unseen, reactionBatch) {
		err := c.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			for _, r := range batch {
				if _, err := tx.NewDelete().Model(&r).WherePK().Where("stamp < ? AND NOT "+isPending, p.Behind).Exec(ctx); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
