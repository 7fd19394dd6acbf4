package roles

import (
	"cmp"
	"context"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/framework"
)

const mostPanels = 100

type createOptions struct {
	Title       string                   `desc:"The panel's heading" max:"256"`
	Roles       string                   `desc:"Role mentions, IDs or names, each with an optional emoji before it" max:"6000"`
	Style       string                   `desc:"How members choose" choices:"buttons,menu,reactions"`
	Description *string                  `desc:"Text under the heading; \\n starts a new line" max:"2000"`
	Channel     *discord.ResolvedChannel `desc:"Where to post it, if not here" channels:"text,news,voice,stage,public_thread,private_thread,news_thread"`
	Mode        string                   `desc:"What members may do; any by default" choices:"any=any,one=pick one,add=add only" default:"any"`
}

type editOptions struct {
	Panel       string  `desc:"Which panel"`
	Title       *string `desc:"A new heading" max:"256"`
	Roles       *string `desc:"The whole new list of roles, each with an optional emoji before it" max:"6000"`
	Style       *string `desc:"How members choose" choices:"buttons,menu,reactions"`
	Description *string `desc:"New text under the heading, or - for none" max:"2000"`
	Mode        *string `desc:"What members may do" choices:"any=any,one=pick one,add=add only"`
}

type deleteOptions struct {
	Panel string `desc:"Which panel"`
}

func (c *command) create(ctx context.Context, e *framework.SlashEvent, o createOptions) error {
	p := &panel{ID: e.ID(), GuildID: e.GuildID(), ChannelID: e.ChannelID(), Locale: cmp.Or(e.GuildLocale(), e.Locale())}
	if o.Channel != nil {
		p.ChannelID = o.Channel.ID
	}
	existing, err := c.db.NewSelect().Model(p).Where("guild_id = ?", p.GuildID).Count(ctx)
	if err != nil {
		return err
	}
	if existing >= mostPanels {
		return framework.Refuse(e.T("roles.setup.too_many_panels", framework.Args{"Most": mostPanels}))
	}
	err = c.compose(ctx, e.Member().Member, p, editOptions{Title: &o.Title, Roles: &o.Roles, Style: &o.Style, Description: o.Description, Mode: &o.Mode}, legend{})
	if err == nil {
		err = c.locked(ctx, p.lockName(), func() error { return c.publish(ctx, p) })
	}
	if err != nil {
		return explain(&e.Interaction, err)
	}
	return e.Say(ctx, e.T("roles.created", framework.Args{"Link": p.link()}))
}

// compose sets what the options give, and vets the whole panel for the caller.
func (c *command) compose(ctx context.Context, caller discord.Member, p *panel, o editOptions, before legend) error {
	guild, err := c.ranks.Guild(ctx, p.GuildID)
	if err != nil {
		return err
	}
	if err := requireManager(guild, caller); err != nil {
		return err
	}
	p.Title = strings.TrimSpace(*cmp.Or(o.Title, &p.Title))
	p.Style, p.Mode = *cmp.Or(o.Style, &p.Style), *cmp.Or(o.Mode, &p.Mode)
	if p.Title == "" {
		return refuse("setup.no_title", nil)
	}
	if o.Description != nil {
		p.Description = strings.TrimSpace(strings.ReplaceAll(*o.Description, `\n`, "\n"))
	}
	if p.Description == "-" {
		p.Description = ""
	}
	p.Entries = p.currentEntries(guild)
	if o.Roles != nil {
		if p.Entries, err = parseEntries(*o.Roles, guild); err != nil {
			return err
		}
	}
	if err := p.fitStyle(before); err != nil {
		return err
	}
	return c.vetSetup(ctx, guild, caller, p)
}

func (c *command) edit(ctx context.Context, e *framework.SlashEvent, o editOptions) error {
	if o == (editOptions{Panel: o.Panel}) {
		return framework.Refuse(e.T("roles.setup.no_change"))
	}
	return c.withNamedPanel(ctx, e, o.Panel, func(old *panel) error {
		edited := *old
		var cleared []string
		before, err := c.legendOf(ctx, old, o)
		if err == nil {
			err = c.compose(ctx, e.Member().Member, &edited, o, before)
		}
		if err == nil {
			cleared, err = c.clearReassigned(ctx, before, &edited)
		}
		if err == nil {
			err = c.revise(ctx, old, &edited)
		}
		if deleted(err) {
			return cmp.Or(c.forget(ctx, old), errNoPanel)
		}
		if err != nil {
			return err
		}
		answer := e.T("roles.edited", framework.Args{"Link": edited.link()})
		if len(cleared) > 0 {
			answer += "\n" + e.T("roles.reactions_cleared", framework.Args{"Emoji": strings.Join(cleared, " ")})
		}
		return e.Say(ctx, answer)
	})
}

func (c *command) delete(ctx context.Context, e *framework.SlashEvent, o deleteOptions) error {
	return c.withNamedPanel(ctx, e, o.Panel, func(p *panel) error {
		guild, err := c.ranks.Guild(ctx, p.GuildID)
		if err != nil {
			return err
		}
		if err := requireManager(guild, e.Member().Member); err != nil {
			return err
		}
		answer := e.T("roles.deleted", framework.Args{"Title": framework.Escape(p.Title)})
		switch err := c.rest.DeleteMessage(p.ChannelID, p.MessageID, rest.WithCtx(ctx)); {
		case err == nil, deleted(err):
		case rejected(err):
			answer = e.T("roles.deleted_but_shown", framework.Args{"Link": p.link()})
		default:
			return err
		}
		if err := c.forget(ctx, p); err != nil {
			return err
		}
		return e.Say(ctx, answer)
	})
}

func (c *command) withNamedPanel(ctx context.Context, e *framework.SlashEvent, name string, work func(*panel) error) error {
	p, err := c.namedPanel(ctx, e.GuildID(), name)
	if err == nil {
		err = c.withPanel(ctx, p, work)
	}
	return explain(&e.Interaction, err)
}
