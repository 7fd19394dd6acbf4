package roles

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/commands/roles/internal/rolelist"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

const (
	mostPanels = 100
	// setupTimeout leaves time to seed twenty reactions in a busy channel.
	setupTimeout = 3 * time.Minute
)

// manager answers /roles.
type manager struct {
	*services
	panels    *store
	poster    *poster
	reactions *reactions
}

func (m *manager) routes() []framework.Route {
	return []framework.Route{framework.Group("roles", "Panels from which members take their own roles",
		framework.Slash("create", "Post a role panel", m.create),
		framework.Slash("edit", "Change a role panel", m.edit, framework.Autocomplete("panel", suggestPanels[editOptions](m))),
		framework.Slash("list", "List this server's role panels", m.list),
		framework.Slash("delete", "Delete a role panel", m.delete, framework.Autocomplete("panel", suggestPanels[deleteOptions](m))),
	).Require(discord.PermissionManageRoles).Ephemeral().Timeout(setupTimeout).Use(explain)}
}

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

func (m *manager) create(ctx context.Context, e *framework.SlashEvent, o createOptions) error {
	p := &panel{ID: e.ID(), GuildID: e.GuildID(), ChannelID: e.ChannelID(), Locale: cmp.Or(e.GuildLocale(), e.Locale())}
	if o.Channel != nil {
		p.ChannelID = o.Channel.ID
	}
	if existing, err := m.panels.where(ctx, "guild_id = ?", p.GuildID); err != nil || len(existing) >= mostPanels {
		return cmp.Or(err, refuse("setup.too_many_panels", framework.Args{"Most": mostPanels}))
	}
	given := editOptions{Title: &o.Title, Roles: &o.Roles, Style: &o.Style, Description: o.Description, Mode: &o.Mode}
	if err := m.compose(ctx, e, p, given, nil, nil); err != nil {
		return err
	}
	if err := m.locked(ctx, p.lockName(), func() error { return m.poster.publish(ctx, p) }); err != nil {
		return explainDrawing(p, err)
	}
	return e.Say(ctx, e.T("roles.created", framework.Args{"Link": p.link()}))
}

func (m *manager) edit(ctx context.Context, e *framework.SlashEvent, o editOptions) error {
	if o == (editOptions{Panel: o.Panel}) {
		return refuse("setup.no_change", nil)
	}
	return m.changeNamed(ctx, e, o.Panel, func(old *panel) (err error) {
		edited, message, before := *old, new(discord.Message), []entry(nil)
		if old.Style == styleReactions && o.Roles != nil && *cmp.Or(o.Style, &old.Style) == styleReactions {
			before = old.Entries
			if message, err = m.Rest.GetMessage(old.ChannelID, old.MessageID, rest.WithCtx(ctx)); err != nil {
				return explainDrawing(old, err)
			}
		}
		if err := m.compose(ctx, e, &edited, o, before, message.Reactions); err != nil {
			return err
		}
		cleared, err := m.reactions.clearReassigned(ctx, old, &edited, message.Reactions)
		if err == nil {
			err = m.poster.revise(ctx, old, &edited)
		}
		if err != nil {
			return explainDrawing(old, err)
		}
		answer := e.T("roles.edited", framework.Args{"Link": edited.link()})
		if len(cleared) > 0 {
			answer += "\n" + e.T("roles.reactions_cleared", framework.Args{"Emoji": strings.Join(cleared, " ")})
		}
		return e.Say(ctx, answer)
	})
}

func (m *manager) delete(ctx context.Context, e *framework.SlashEvent, o deleteOptions) error {
	return m.changeNamed(ctx, e, o.Panel, func(p *panel) error {
		if _, err := m.managedGuild(ctx, e); err != nil {
			return err
		}
		answer, err := "roles.deleted", m.poster.remove(ctx, p)
		if rejected(err) {
			answer, err = "roles.deleted_but_shown", m.panels.forget(ctx, p)
		}
		if err != nil {
			return err
		}
		return e.Say(ctx, e.T(answer, framework.Args{"Title": framework.Escape(p.Title), "Link": p.link()}))
	})
}

// managedGuild asks for Manage Roles in the whole guild. The route's own check is not enough:
// a channel's overwrite can give the same bit, where it means only Manage Permissions.
func (m *manager) managedGuild(ctx context.Context, e *framework.SlashEvent) (*ranks.Guild, error) {
	guild, err := m.ranks.Guild(ctx, e.GuildID())
	if err == nil && !guild.Permissions(e.Member().Member).Has(discord.PermissionManageRoles) {
		err = refuse("setup.not_manager", nil)
	}
	return guild, err
}

// compose sets what the options give, and vets the whole panel for the caller.
func (m *manager) compose(ctx context.Context, e *framework.SlashEvent, p *panel, o editOptions, before []entry, shown []discord.MessageReaction) error {
	guild, err := m.managedGuild(ctx, e)
	if err != nil {
		return err
	}
	p.Style, p.Mode, p.Entries = *cmp.Or(o.Style, &p.Style), *cmp.Or(o.Mode, &p.Mode), p.currentEntries(guild)
	if p.Title = strings.TrimSpace(*cmp.Or(o.Title, &p.Title)); p.Title == "" {
		return refuse("setup.no_title", nil)
	}
	if p.Description = strings.TrimSpace(strings.ReplaceAll(*cmp.Or(o.Description, &p.Description), `\n`, "\n")); p.Description == "-" {
		p.Description = ""
	}
	if o.Roles != nil {
		p.Entries, err = rolelist.Parse(*o.Roles, slices.Collect(maps.Values(guild.Roles)), guild.Emojis)
	}
	if unreadable, ok := errors.AsType[*rolelist.Error](err); ok {
		if unreadable.Reason != rolelist.LoneEmoji {
			unreadable.Text = framework.Escape(unreadable.Text)
		}
		return refuse("parse."+string(unreadable.Reason), framework.Args{"Text": unreadable.Text})
	}
	if err := p.fitStyle(before, shown); err != nil {
		return err
	}
	if err := m.ranks.VetHandout(ctx, guild, &e.Member().Member, p.roles()...); err != nil {
		return refuseUnfit(err)
	}
	return m.vetChannel(ctx, guild, e.Member().Member, p)
}

// vetChannel refuses a channel where the caller could not post, or the bot could not run the panel. It notes a thread's parent.
func (m *manager) vetChannel(ctx context.Context, guild *ranks.Guild, caller discord.Member, p *panel) error {
	channel, err := m.ranks.Channel(ctx, p.ChannelID, caller.User.ID)
	if err != nil && !forbidden(err) { // a channel that the bot cannot see leaves it no permissions
		return err
	}
	if channel.IsThread() {
		p.ParentID = channel.ParentID
	}
	posting := discord.PermissionViewChannel | channel.SendPermission()
	needed := posting | discord.PermissionEmbedLinks | discord.PermissionReadMessageHistory
	if p.Style == styleReactions {
		needed |= discord.PermissionAddReactions
	}
	if p.Style == styleReactions && p.Mode == modeOne {
		needed |= discord.PermissionManageMessages // to take back the previous pick's reaction
	}
	missing := needed &^ guild.PermissionsIn(channel, guild.Bot)
	args := framework.Args{"Channel": discord.ChannelMention(p.ChannelID), "Permissions": framework.PermissionNames(missing)}
	if missing != 0 {
		return refuse("setup.bot_channel", args)
	}
	if !guild.PermissionsIn(channel, caller).Has(posting) {
		return refuse("setup.caller_channel", args)
	}
	return nil
}
