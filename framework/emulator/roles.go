package emulator

import (
	"fmt"
	"slices"
)

const maxRoles = 250

// AddRole creates a role and returns it with its ID. Without a Position it is the lowest above @everyone.
func (d *Discord) AddRole(guildID ID, role Role) (Role, error) {
	err := d.changeGuild(guildID, func(g *guild) error {
		if len(g.roles) >= maxRoles {
			return errTooManyRoles
		}
		role.ID = d.namedID("role", role.Name)
		role = d.createRole(g, role)
		d.auditAs(g.ownerID, g, AuditEntry{Action: auditRoleCreate, TargetID: role.ID, Changes: changes(nil, role, auditedRole...)})
		return nil
	})
	return role, err
}

// UpdateRole changes a role as the guild's owner would, the bot's role and @everyone included.
// The function runs under the emulator's lock and must not call the emulator.
func (d *Discord) UpdateRole(guildID, roleID ID, change func(*Role)) error {
	return d.changeGuild(guildID, func(g *guild) error {
		role, ok := g.roles[roleID]
		if !ok {
			return missing("role", roleID)
		}
		change(&role)
		role.ID = roleID
		changed := changes(g.roles[roleID], role, auditedRole...)
		d.saveRole(g, "GUILD_ROLE_UPDATE", role)
		d.auditAs(g.ownerID, g, AuditEntry{Action: auditRoleUpdate, TargetID: roleID, Changes: changed})
		return nil
	})
}

// DeleteRole deletes a role. As on Discord, its members lose it with no event of their own.
func (d *Discord) DeleteRole(guildID, roleID ID) error {
	return d.changeGuild(guildID, func(g *guild) error {
		role, ok := g.roles[roleID]
		switch {
		case !ok:
			return missing("role", roleID)
		case roleID == g.id || roleID == g.botRoleID:
			return fmt.Errorf("the role %s cannot be deleted", role.Name)
		}
		d.deleteRole(g, roleID)
		d.auditAs(g.ownerID, g, AuditEntry{Action: auditRoleDelete, TargetID: roleID, Changes: changes(role, nil, auditedRole...)})
		return nil
	})
}

func (d *Discord) createRole(g *guild, role Role) Role {
	if role.ID == 0 {
		role.ID = d.newID()
	}
	return d.saveRole(g, "GUILD_ROLE_CREATE", role)
}

func (d *Discord) saveRole(g *guild, event string, role Role) Role {
	role.Position = max(role.Position, 1)
	if role.ID == g.id {
		role.Position = 0
	}
	g.roles[role.ID] = role
	d.guildEvent(g, IntentGuilds, event, object{"guild_id": g.id, "role": d.wireRole(g, role)})
	return role
}

func (d *Discord) deleteRole(g *guild, role ID) {
	delete(g.roles, role)
	for id, member := range g.members {
		if slices.Contains(member.Roles, role) {
			member.setRole(role, false)
			g.members[id] = member
		}
	}
	for _, id := range g.channels {
		d.channels[id].removeOverwrite(role)
	}
	d.guildEvent(g, IntentGuilds, "GUILD_ROLE_DELETE", object{"guild_id": g.id, "role_id": role})
}
