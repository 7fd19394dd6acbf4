package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

var _ = covers(area{
	name: "Commands",
	routes: routes{
		"GET /applications/{application}/guilds/{guild}/commands/permissions":           inScope((*Discord).listCommandPermissions),
		"GET /applications/{application}/guilds/{guild}/commands/{command}/permissions": inScope((*Discord).getCommandPermissions),
	},
	events: []string{"APPLICATION_COMMAND_PERMISSIONS_UPDATE"},
})

var errUnknownCommandPermissions = &apiError{status: 404, code: 10066, message: "Unknown application command permissions"}

// CommandPermission allows or denies a command to a role, a member or a channel. The guild's ID stands for
// @everyone, and that ID less one for all channels.
type CommandPermission struct {
	ID    ID   `json:"id"`
	Allow bool `json:"permission"`
}

// SetCommandPermissions replaces a command's overrides as an administrator would in the guild's settings.
// The bot's ID in place of a command's sets those of the whole application.
func (d *Discord) SetCommandPermissions(guildID, commandID ID, permissions ...CommandPermission) error {
	return d.changeGuild(guildID, func(g *guild) error {
		_, registered := find(slices.Concat(d.commands[0], d.commands[g.id]), func(c Command) bool { return c.ID == commandID })
		switch {
		case !registered && commandID != d.bot.ID:
			return missing("command", commandID)
		case len(permissions) > 100:
			return fmt.Errorf("a command takes 100 overrides, not %d", len(permissions))
		}
		for _, p := range permissions {
			if g.roles[p.ID].ID == 0 && !g.memberIDs.has(p.ID) && !g.channels.has(p.ID) && p.ID != g.id-1 {
				return missing("role, member or channel", p.ID)
			}
		}
		if g.commandPermissions[commandID] = slices.Clone(permissions); len(permissions) == 0 {
			delete(g.commandPermissions, commandID)
		}
		d.guildEvent(g, 0, "APPLICATION_COMMAND_PERMISSIONS_UPDATE", d.wireCommandPermissions(g, commandID))
		d.auditAs(g.ownerID, g, AuditEntry{Action: auditCommandPermissions, TargetID: commandID, Options: map[string]string{"application_id": d.bot.ID.String()}})
		return nil
	})
}

// verdict is what the first tier of IDs that has an override says, or nil. Within a tier, one that allows wins.
func verdict(overrides []CommandPermission, tiers ...[]ID) (allowed *bool) {
	for _, tier := range tiers {
		for _, o := range overrides {
			if slices.Contains(tier, o.ID) {
				allowed = new(o.Allow || valueOr(allowed, false))
			}
		}
		if allowed != nil {
			break
		}
	}
	return allowed
}

// commandBarred says why a member may not use a command in a channel, or "" if they may. A command's overrides
// come before the application's, and only they can lift its default member permissions.
func (d *Discord) commandBarred(c Command, ch *channel, user ID) string {
	g, held, place := ch.guild, d.permissionsIn(ch, user), ch.ID
	if ch.Type.IsThread() {
		place = ch.ParentID
	}
	own, shared := g.commandPermissions[c.ID], g.commandPermissions[d.bot.ID]
	where, who := [][]ID{{place}, {g.id - 1}}, [][]ID{{user}, g.members[user].Roles, {g.id}}
	required := c.DefaultMemberPermissions
	switch {
	case held.Has(Administrator):
	case !valueOr(cmp.Or(verdict(own, where...), verdict(shared, where...)), true):
		return "the guild has switched it off in this channel"
	case !valueOr(cmp.Or(verdict(own, who...), verdict(shared, who...)), true):
		return "the guild has switched it off for them"
	case verdict(own, who...) == nil && required != nil && (*required == 0 || !held.Has(*required)):
		return "they lack its default member permissions"
	}
	return ""
}

// forgetOverrides erases the overrides of the commands that were deleted or renamed.
func (d *Discord) forgetOverrides(before, after []Command) {
	for _, old := range before {
		if !slices.ContainsFunc(after, func(c Command) bool { return c.ID == old.ID && c.Name == old.Name }) {
			for _, g := range d.guilds {
				delete(g.commandPermissions, old.ID)
			}
		}
	}
}

func (d *Discord) wireCommandPermissions(g *guild, command ID) object {
	const role, user, channel = 1, 2, 3
	return object{"id": command, "application_id": d.bot.ID, "guild_id": g.id, "permissions": mapped(g.commandPermissions[command], func(p CommandPermission) object {
		kind := role
		if _, isUser := d.users[p.ID]; isUser {
			kind = user
		} else if p.ID == g.id-1 || g.channels.has(p.ID) {
			kind = channel
		}
		return object{"id": p.ID, "type": kind, "permission": p.Allow}
	})}
}

func (d *Discord) listCommandPermissions(_ *call, scope ID) (any, error) {
	g := d.guilds[scope]
	return mapped(slices.Sorted(maps.Keys(g.commandPermissions)), func(id ID) object { return d.wireCommandPermissions(g, id) }), nil
}

func (d *Discord) getCommandPermissions(c *call, scope ID) (any, error) {
	g := d.guilds[scope]
	if g.commandPermissions[c.id("command")] == nil {
		return nil, errUnknownCommandPermissions
	}
	return d.wireCommandPermissions(g, c.id("command")), nil
}
