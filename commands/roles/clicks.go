package roles

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

// clickTimeout is all that Discord allows, since a click may wait for minutes under the guild's role limit.
const clickTimeout = 14 * time.Minute

type roleButton struct {
	Panel snowflake.ID `json:"panel"`
	Role  snowflake.ID `json:"role"`
}

func (roleButton) Kind() string { return "roles.button" }

// postedMenu is shared by all members, so it shows nobody's ticks.
type postedMenu struct {
	Panel snowflake.ID `json:"panel"`
}

func (postedMenu) Kind() string { return "roles.menu" }

// dropButton sits under a posted menu.
type dropButton postedMenu

func (dropButton) Kind() string { return "roles.drop" }

// ownMenu is shown to one member, with their roles ticked.
type ownMenu struct {
	Panel  snowflake.ID   `json:"panel"`
	Ticked []snowflake.ID `json:"ticked"`
}

func (ownMenu) Kind() string { return "roles.own_menu" }

// clicks answers the buttons and menus.
type clicks struct{ *granter }

func (c *clicks) routes() []framework.Route {
	routes := []framework.Route{
		framework.Button(c.toggle).Thinking(), framework.Select(c.pick).ResetMenu(),
		framework.Button(c.drop).Thinking(), framework.Select(c.tick).ResetMenu(),
	}
	for i, route := range routes {
		routes[i] = route.GuildOnly().Ephemeral().Timeout(clickTimeout).Use(explain)
	}
	return routes
}

func (c *clicks) toggle(ctx context.Context, e *framework.ComponentEvent, b roleButton) error {
	return c.serve(ctx, e, b.Panel, use{add: []snowflake.ID{b.Role}, toggle: true}, false)
}

// pick only adds, except where the panel allows one role: there a pick swaps, and an empty one clears.
func (c *clicks) pick(ctx context.Context, e *framework.ComponentEvent, m postedMenu, picked []snowflake.ID) error {
	return c.serve(ctx, e, m.Panel, use{add: picked, clear: len(picked) == 0}, false)
}

// tick removes only what the member saw ticked and has unticked.
func (c *clicks) tick(ctx context.Context, e *framework.ComponentEvent, m ownMenu, picked []snowflake.ID) error {
	return c.serve(ctx, e, m.Panel, use{add: picked, remove: without(m.Ticked, picked)}, true)
}

func (c *clicks) drop(ctx context.Context, e *framework.ComponentEvent, b dropButton) error {
	p, err := c.panels.get(ctx, e.GuildID(), b.Panel)
	if err != nil {
		return err
	}
	if p.Mode != modeAny || len(p.Entries) == 0 {
		return c.serve(ctx, e, b.Panel, use{clear: true}, false)
	}
	return e.Reply(ctx, discord.MessageCreate{Content: e.T("roles.own_menu"), Components: c.ownMenu(e, p, p.among(e.Member().RoleIDs))})
}

func (c *clicks) ownMenu(e *framework.ComponentEvent, p *panel, held []snowflake.ID) []discord.LayoutComponent {
	id := c.ids.With(framework.Policy{OnlyUser: e.User().ID, Group: p.ID.String()}).Generate(ownMenu{p.ID, held})
	return []discord.LayoutComponent{p.menu(id, e.T("roles.panel.placeholder.any"), held)}
}

// serve carries out a click on the panel as it is when its turn comes. It says what changed, and then what went wrong.
func (c *clicks) serve(ctx context.Context, e *framework.ComponentEvent, id snowflake.ID, u use, inOwnMenu bool) error {
	u.user, u.click, u.arrived, u.listed = e.User().ID, e.ID(), c.now(), append([]snowflake.ID{}, e.Member().RoleIDs...)
	var p *panel
	var r result
	err := c.inTurn(ctx, e.GuildID(), u.user, func() (err error) {
		if p, err = c.panels.get(ctx, e.GuildID(), id); err == nil {
			r, err = c.grant(ctx, p, u)
		}
		return err
	})
	if err == nil && inOwnMenu && p.Mode == modeAny && len(p.Entries) > 0 {
		return e.Update(ctx, discord.MessageUpdate{Content: new(describe(e, p, r)), Components: new(c.ownMenu(e, p, r.held))})
	}
	if err == nil || len(r.added)+len(r.removed) > 0 {
		return errors.Join(err, e.Say(ctx, describe(e, p, r)))
	}
	return err
}

func describe(e *framework.ComponentEvent, p *panel, r result) string {
	var lines []string
	say := func(key string, roles []snowflake.ID) {
		if len(roles) > 0 {
			lines = append(lines, e.T("roles."+key, framework.Args{"Roles": listOf(roles, discord.RoleMention)}))
		}
	}
	say("added", r.added)
	say("removed", r.removed)
	if len(lines) > 0 {
		return strings.Join(lines, "\n")
	}
	lines = append(lines, e.T("roles.unchanged"))
	say("held", r.held)
	if len(r.held) > 0 && (p.Mode == modeAdd || p.Style == styleMenu) {
		lines = append(lines, e.T("roles.how_to_remove."+p.Mode))
	}
	return strings.Join(lines, " ")
}
