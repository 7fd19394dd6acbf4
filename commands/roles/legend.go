package roles

import (
	"context"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
)

// legend is what a panel's emoji meant before an edit. Members' reactions were made under it, so an edit must not
// leave one of them standing for another role.
type legend struct {
	entries []entry
	shown   []discord.MessageReaction
}

// legendOf returns the zero legend unless the edit changes the roles of a reaction panel.
func (c *command) legendOf(ctx context.Context, p *panel, o editOptions) (legend, error) {
	if p.Style != styleReactions || o.Roles == nil || o.Style != nil && *o.Style != styleReactions {
		return legend{}, nil
	}
	message, err := c.rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx))
	if err != nil {
		return legend{}, explainDrawing(p, err)
	}
	return legend{p.Entries, message.Reactions}, nil
}

func (l legend) emojiFor(role snowflake.ID) rolelist.Emoji {
	if i := slices.IndexFunc(l.entries, func(e entry) bool { return e.Role == role }); i >= 0 {
		return l.entries[i].Emoji
	}
	return rolelist.Emoji{}
}

func (l legend) offers(key string) bool {
	return slices.ContainsFunc(l.entries, func(e entry) bool { return e.Emoji.Key() == key })
}

func (l legend) uses(key string) bool {
	return l.offers(key) || slices.ContainsFunc(l.shown, func(r discord.MessageReaction) bool { return emojiOf(r).Key() == key })
}

// clearReassigned clears members' reactions under each emoji that the edit gives to another role, and returns those.
// It comes before the edit, so that there is no moment at which taking one back would remove the wrong role.
func (c *command) clearReassigned(ctx context.Context, before legend, edited *panel) (cleared []string, _ error) {
	for _, shown := range before.shown {
		emoji := emojiOf(shown)
		now, offered := edited.entryFor(emoji)
		onlyTheBot := shown.Me && shown.Count == 1
		if !offered || onlyTheBot || !before.offers(emoji.Key()) || before.emojiFor(now.Role).Key() == emoji.Key() {
			continue
		}
		err := c.rest.RemoveAllReactionsForEmoji(edited.ChannelID, edited.MessageID, inURL(emoji), rest.WithCtx(ctx))
		if forbidden(err) {
			return nil, refuse("setup.cannot_reassign", framework.Args{"Emoji": now.Emoji.String(), "Channel": discord.ChannelMention(edited.ChannelID)})
		}
		if err == nil {
			_, err = c.db.NewDelete().Model((*reaction)(nil)).Where("panel_id = ? AND emoji = ?", edited.ID, spelling(emoji)).Exec(ctx)
		}
		if err != nil {
			return nil, explainDrawing(edited, err)
		}
		cleared = append(cleared, now.Emoji.String())
	}
	return cleared, nil
}
