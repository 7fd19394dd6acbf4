package roles

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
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
	mostPanels     = 100
	setupTimeout   = 3 * time.Minute // leaves time to seed twenty reactions in a busy channel
	longestMessage = 2000
	askingTimeout  = 5 * time.Second // after which a list shows the panels that Discord has not answered about
	postedIn       = "guild_id = ? AND message_id <> 0"
)

// manager answers /roles.
type manager struct{ *poster }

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
	if err := cmp.Or(m.compose(ctx, e, p, given), p.fitStyle(nil, nil)); err != nil {
		return err
	}
	if err := m.locked(ctx, p.lockName(), func() error { return m.publish(ctx, p) }); err != nil {
		return err
	}
	return e.Say(ctx, e.T("roles.created", framework.Args{"Link": p.link()}))
}

func (m *manager) edit(ctx context.Context, e *framework.SlashEvent, o editOptions) error {
	if o == (editOptions{Panel: o.Panel}) {
		return refuse("setup.no_change", nil)
	}
	return m.changeNamed(ctx, e, o.Panel, func(old *panel) (answer string, err error) {
		edited := *old
		if err := m.compose(ctx, e, &edited, o); err != nil {
			return "", err
		}
		cleared, err := m.revise(ctx, old, &edited)
		if answer = e.T("roles.edited", framework.Args{"Link": old.link()}); len(cleared) > 0 {
			answer += "\n" + e.T("roles.reactions_cleared", framework.Args{"Emoji": strings.Join(cleared, " ")})
		}
		return answer, err
	})
}

func (m *manager) delete(ctx context.Context, e *framework.SlashEvent, o deleteOptions) error {
	return m.changeNamed(ctx, e, o.Panel, func(p *panel) (string, error) {
		if _, err := m.managedGuild(ctx, e); err != nil {
			return "", err
		}
		answer, err := "roles.deleted", m.remove(ctx, p)
		if rejected(err) {
			answer, err = "roles.deleted_but_shown", m.panels.forget(ctx, p)
		}
		return e.T(answer, framework.Args{"Title": framework.Escape(p.Title), "Link": p.link()}), err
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
func (m *manager) compose(ctx context.Context, e *framework.SlashEvent, p *panel, o editOptions) error {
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
		if unreadable.Reason != "lone_emoji" {
			unreadable.Text = framework.Escape(unreadable.Text)
		}
		return refuse("parse."+unreadable.Reason, framework.Args{"Text": unreadable.Text})
	}
	return cmp.Or(m.ranks.VetHandout(ctx, guild, &e.Member().Member, p.roles()...), m.vetChannel(ctx, guild, e.Member().Member, p))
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

// list first forgets the panels whose messages are gone.
func (m *manager) list(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	panels, err := m.panels.where(ctx, postedIn, e.GuildID())
	asking, cancel := context.WithTimeout(ctx, askingTimeout)
	defer cancel()
	panels = slices.DeleteFunc(panels, func(p *panel) bool {
		_, err := m.Rest.GetMessage(p.ChannelID, p.MessageID, rest.WithCtx(asking))
		return deleted(err) && m.panels.forget(ctx, p) == nil
	})
	if err != nil {
		return err
	} else if len(panels) == 0 {
		return e.Say(ctx, e.T("roles.list.none"))
	}
	var page string
	for _, p := range panels {
		line := e.T("roles.list.line", framework.Args{
			"Title": framework.Escape(p.Title), "Link": p.link(), "Roles": listOf(p.roles(), discord.RoleMention),
			"Style": e.T("roles.style." + p.Style), "Mode": e.T("roles.mode." + p.Mode),
		})
		if page != "" && len(page)+len(line) >= longestMessage {
			if err := e.Say(ctx, page); err != nil {
				return err
			}
			page = ""
		}
		page += line + "\n"
	}
	return e.Say(ctx, page)
}

func listOf[T any](items []T, text func(T) string) string {
	each := make([]string, len(items))
	for i, item := range items {
		each[i] = text(item)
	}
	return strings.Join(each, ", ")
}

func suggestPanels[O any](m *manager) func(context.Context, *framework.AutocompleteEvent, O) ([]framework.Choice[string], error) {
	return func(ctx context.Context, e *framework.AutocompleteEvent, _ O) ([]framework.Choice[string], error) {
		panels, err := m.panels.where(ctx, postedIn, e.GuildID())
		typed := framework.Fold(e.Text())
		var choices []framework.Choice[string]
		for _, p := range slices.Backward(panels) {
			if label := p.choiceLabel(e.Interaction, panels); strings.Contains(framework.Fold(p.Title), typed) || framework.Fold(label) == typed {
				choices = append(choices, framework.Choice[string]{Name: label, Value: p.MessageID.String()})
			}
		}
		return choices, err
	}
}

// choiceLabel names the panel in 100 characters. One that shares its title also shows its roles, its day and the end
// of its message's ID, which differs when all else is the same.
func (p *panel) choiceLabel(i *framework.Interaction, all []*panel) string {
	const longestTitle, longestTwinPart, idDigits = 70, 24, 6
	title := framework.Shorten(p.Title, longestTitle)
	args := framework.Args{"Title": title, "Style": i.T("roles.style." + p.Style), "Count": len(p.Entries)}
	folded := framework.Fold(title)
	if !slices.ContainsFunc(all, func(other *panel) bool {
		return other != p && framework.Fold(framework.Shorten(other.Title, longestTitle)) == folded
	}) {
		return i.T("roles.list.choice", args)
	}
	id := p.MessageID.String()
	args["Title"], args["Roles"] = framework.Shorten(title, longestTwinPart), framework.Shorten(listOf(p.Entries, func(e entry) string { return e.Name }), longestTwinPart)
	args["Date"], args["ID"] = p.MessageID.Time().UTC().Format(time.DateOnly), id[max(0, len(id)-idDigits):]
	return i.T("roles.list.twin", args)
}

// changeNamed finds a panel by its message's ID, which autocomplete fills in, by a link to it, or by its title.
// The answer is sent afterwards, since its "unknown message" would say nothing of the panel's.
func (m *manager) changeNamed(ctx context.Context, e *framework.SlashEvent, name string, work func(*panel) (string, error)) error {
	panels, err := m.panels.where(ctx, postedIn, e.GuildID())
	panels = slices.DeleteFunc(panels, func(p *panel) bool {
		return p.MessageID.String() != path.Base(strings.TrimSpace(name)) && framework.Fold(p.Title) != framework.Fold(name)
	})
	if len(panels) == 0 {
		return cmp.Or(err, refuse("setup.unknown_panel", nil))
	} else if len(panels) > 1 {
		return refuse("setup.ambiguous_panel", nil)
	}
	var answer string
	if err := m.panels.change(ctx, panels[0], func(p *panel) (err error) { answer, err = work(p); return err }); err != nil {
		return err
	}
	return e.Say(ctx, answer)
}
