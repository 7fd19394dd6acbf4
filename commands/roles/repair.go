package roles

import (
	"context"
	"errors"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// repair does what is due on a guild's panels.
func (c *command) repair(ctx context.Context, guild snowflake.ID) error {
	ctx = framework.Bulk(ctx)
	return c.locked(ctx, "repair:"+guild.String(), func() error {
		panels, err := c.panelsWith(ctx, "guild_id", guild)
		for _, p := range panels {
			err = errors.Join(err, c.repairPanel(ctx, p))
		}
		return err
	})
}

func (c *command) repairPanel(ctx context.Context, p *panel) (err error) {
	if p.Redraw != 0 {
		err = c.withPanel(ctx, p, func(current *panel) error {
			p = current
			return c.redraw(ctx, p)
		})
	}
	// Members get their roles even while the message cannot be redrawn.
	if p.Behind != 0 && p.MessageID != 0 && !deleted(err) {
		err = errors.Join(err, c.catchUp(ctx, p))
	}
	switch {
	case deleted(err):
		return c.forget(ctx, p)
	case errors.Is(err, errNoPanel):
		return nil
	default:
		return err
	}
}

// redraw brings a panel up to date with its guild's roles, and its message with the panel.
func (c *command) redraw(ctx context.Context, p *panel) error {
	if p.Redraw == 0 {
		return nil
	}
	if p.MessageID == 0 {
		message, err := c.findMessage(ctx, p)
		if err != nil {
			return err
		}
		if message == nil {
			return c.forget(ctx, p)
		}
		p.MessageID = message.ID
		if err := c.markDue(ctx, p, dueCatchUp); err != nil {
			return err
		}
	}
	guild, err := c.ranks.Guild(ctx, p.GuildID)
	if err != nil {
		return err
	}
	for p.Entries = p.currentEntries(guild); ; {
		if err := errors.Join(p.fitStyle(legend{}), c.saveColumns(ctx, p, "entries")); err != nil {
			return err
		}
		if err := c.draw(ctx, p); !p.dropRefusedEmoji(err, guild) {
			return err
		}
	}
}

// dropRefusedEmoji lets a panel do without a custom emoji that has been deleted, and reports whether there was one.
func (p *panel) dropRefusedEmoji(err error, guild *ranks.Guild) (dropped bool) {
	reaction, _ := errors.AsType[*emojiError](err)
	for i, e := range p.Entries {
		own := slices.ContainsFunc(guild.Emojis, func(emoji discord.Emoji) bool { return emoji.ID == e.Emoji.ID })
		if e.Emoji.ID != 0 && (reaction != nil && reaction.emoji == e.Emoji || badComponentEmoji(err) && !own) {
			p.Entries[i].Emoji, dropped = rolelist.Emoji{}, true
		}
	}
	return dropped
}
