package roles

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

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
type dropButton struct {
	Panel snowflake.ID `json:"panel"`
}

func (dropButton) Kind() string { return "roles.drop" }

// ownMenu is shown to one member, with their roles ticked.
type ownMenu struct {
	Panel  snowflake.ID   `json:"panel"`
	Ticked []snowflake.ID `json:"ticked"`
}

func (ownMenu) Kind() string { return "roles.own_menu" }

func (c *command) toggle(ctx context.Context, e *framework.ComponentEvent, b roleButton) error {
	p, r, err := c.serve(ctx, e, b.Panel, wish{Toggle: b.Role})
	return tell(ctx, e, p, r, err)
}

// pick only adds, except where the panel allows one role: there a pick swaps, and an empty one clears.
func (c *command) pick(ctx context.Context, e *framework.ComponentEvent, m postedMenu, picked []snowflake.ID) error {
	p, r, err := c.serve(ctx, e, m.Panel, wish{Add: picked, Clear: len(picked) == 0})
	return tell(ctx, e, p, r, err)
}

func (c *command) drop(ctx context.Context, e *framework.ComponentEvent, b dropButton) error {
	p, err := c.panel(ctx, e.GuildID(), b.Panel)
	if err != nil {
		return explain(&e.Interaction, err)
	}
	if p.Mode != modeAny || len(p.Entries) == 0 {
		p, r, err := c.serve(ctx, e, b.Panel, wish{Clear: true})
		return tell(ctx, e, p, r, err)
	}
	h, err := c.history(ctx, p.GuildID, e.User().ID)
	if err != nil {
		return err
	}
	held, err := c.heldRoles(ctx, p, h, c.useOf(e, wish{}))
	if err != nil {
		return err
	}
	return e.Reply(ctx, discord.MessageCreate{Content: e.T("roles.own_menu"), Components: c.ownMenu(e, p, held)})
}

// tick removes only what the member saw ticked and has unticked.
func (c *command) tick(ctx context.Context, e *framework.ComponentEvent, m ownMenu, picked []snowflake.ID) error {
	p, r, err := c.serve(ctx, e, m.Panel, wish{Add: picked, Remove: without(m.Ticked, picked)})
	if err != nil || p.Mode != modeAny || len(p.Entries) == 0 {
		return tell(ctx, e, p, r, err)
	}
	return e.Update(ctx, discord.MessageUpdate{Content: new(describe(e, p, r)), Components: new(c.ownMenu(e, p, r.held))})
}

func (c *command) ownMenu(e *framework.ComponentEvent, p *panel, held []snowflake.ID) []discord.LayoutComponent {
	id := c.ids.With(framework.Policy{OnlyUser: e.User().ID, Group: p.ID.String()}).Generate(ownMenu{p.ID, held})
	return []discord.LayoutComponent{p.menu(id, e.T("roles.panel.placeholder.any"), held)}
}

// serve waits for the click's turn, and carries it out on the panel as it is by then.
func (c *command) serve(ctx context.Context, e *framework.ComponentEvent, id snowflake.ID, w wish) (p *panel, r result, err error) {
	u := c.useOf(e, w)
	err = c.inTurn(ctx, e.GuildID(), u.user, func(l *line) error {
		if p, err = c.panel(ctx, e.GuildID(), id); err != nil {
			return err
		}
		if len(p.among(w.Add)) < len(w.Add) || w.Toggle != 0 && !slices.Contains(p.roles(), w.Toggle) {
			return refuse("not_offered", nil)
		}
		r, err = c.grant(ctx, l, p, u)
		return err
	})
	return p, r, err
}

func (c *command) useOf(e *framework.ComponentEvent, w wish) use {
	return use{user: e.User().ID, wish: w, arrived: c.now(), click: e.ID(), listed: listedRoles(&e.Member().Member)}
}

// listedRoles is never nil for a member, even one without roles.
func listedRoles(member *discord.Member) []snowflake.ID {
	if member == nil {
		return nil
	}
	return append([]snowflake.ID{}, member.RoleIDs...)
}

// tell says what changed, and then what went wrong.
func tell(ctx context.Context, e *framework.ComponentEvent, p *panel, r result, err error) error {
	if err == nil || len(r.added)+len(r.removed) > 0 {
		err = errors.Join(err, e.Say(ctx, describe(e, p, r)))
	}
	return explain(&e.Interaction, err)
}

func describe(e *framework.ComponentEvent, p *panel, r result) string {
	var lines []string
	say := func(key string, roles []snowflake.ID) {
		if len(roles) > 0 {
			lines = append(lines, e.T("roles."+key, framework.Args{"Roles": mentions(roles)}))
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
