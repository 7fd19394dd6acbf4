package emulator

var _ = covers(area{
	name: "Roles",
	routes: routes{
		"GET /guilds/{guild}/roles":               (*Discord).listRoles,
		"POST /guilds/{guild}/roles":              (*Discord).postRole,
		"PATCH /guilds/{guild}/roles":             (*Discord).moveRoles,
		"GET /guilds/{guild}/roles/member-counts": (*Discord).countRoles,
		"GET /guilds/{guild}/roles/{role}":        (*Discord).getRole,
		"PATCH /guilds/{guild}/roles/{role}":      (*Discord).patchRole,
		"DELETE /guilds/{guild}/roles/{role}":     (*Discord).removeRole,
	},
	events: []string{"GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE"},
})

var auditedRole = []string{"name", "permissions", "color", "hoist", "mentionable"}

func (d *Discord) countRoles(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	counts := map[ID]int{}
	for id := range g.roles {
		counts[id] = 0
	}
	for _, member := range g.members {
		for _, id := range member.Roles {
			counts[id]++
		}
	}
	delete(counts, g.id)
	return counts, nil
}

func (d *Discord) listRoles(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	return d.wireRoles(g), nil
}

func (d *Discord) getRole(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	role, ok := g.roles[c.id("role")]
	if !ok {
		return nil, errUnknownRole
	}
	return d.wireRole(g, role), nil
}

// manageableRole is a role that ranks below the bot's highest.
func (d *Discord) manageableRole(g *guild, id ID) (Role, error) {
	role, ok := g.roles[id]
	switch {
	case !ok:
		return role, errUnknownRole
	case !g.canManage(d.bot.ID, role):
		return role, errMissingPermissions
	}
	return role, nil
}

func (d *Discord) roleFor(c *call) (*guild, Role, error) {
	g, err := d.guildFor(c, ManageRoles)
	if err != nil {
		return nil, Role{}, err
	}
	role, err := d.manageableRole(g, c.id("role"))
	return g, role, err
}

// roleFrom is role with the request's changes.
func (d *Discord) roleFrom(c *call, g *guild, role Role) (Role, error) {
	next := struct {
		Role
		Colors struct {
			Primary *int `json:"primary_color"`
		} `json:"colors"`
	}{Role: role}
	if err := c.decode(&next); err != nil {
		return role, err
	}
	if !g.permissions(d.bot.ID).Has(next.Permissions &^ role.Permissions) {
		return role, errMissingPermissions
	}
	next.ID, next.Position, next.Managed, next.Color = role.ID, role.Position, role.Managed, valueOr(next.Colors.Primary, next.Color)
	var f form
	f.text("name", next.Name, 0, 100)
	f.number("color", next.Color, 0, 0xFFFFFF)
	return next.Role, f.err()
}

func (d *Discord) postRole(c *call) (any, error) {
	g, err := d.guildFor(c, ManageRoles)
	if err != nil {
		return nil, err
	}
	if len(g.roles) >= maxRoles {
		return nil, errTooManyRoles
	}
	role, err := d.roleFrom(c, g, Role{Name: "new role", Permissions: g.roles[g.id].Permissions})
	if err != nil {
		return nil, err
	}
	role = d.createRole(g, role)
	d.audit(c, g, AuditEntry{Action: auditRoleCreate, TargetID: role.ID, Changes: changes(nil, role, auditedRole...)})
	return d.wireRole(g, role), nil
}

func (d *Discord) patchRole(c *call) (any, error) {
	g, role, err := d.roleFor(c)
	if err == nil {
		role, err = d.roleFrom(c, g, role)
	}
	if err != nil {
		return nil, err
	}
	changed := changes(g.roles[role.ID], role, auditedRole...)
	d.saveRole(g, "GUILD_ROLE_UPDATE", role)
	d.audit(c, g, AuditEntry{Action: auditRoleUpdate, TargetID: role.ID, Changes: changed})
	return d.wireRole(g, role), nil
}

func (d *Discord) moveRoles(c *call) (any, error) {
	g, err := d.guildFor(c, ManageRoles)
	if err != nil {
		return nil, err
	}
	var moves []Role
	if err := c.decode(&moves); err != nil {
		return nil, err
	}
	var moved []Role
	for _, move := range moves {
		role, err := d.manageableRole(g, move.ID)
		if role.ID != 0 && role.Position == move.Position {
			continue
		}
		if err != nil {
			return nil, err
		}
		if role.Position = move.Position; !g.canManage(d.bot.ID, role) {
			return nil, errMissingPermissions
		}
		moved = append(moved, role)
	}
	for _, role := range moved {
		d.saveRole(g, "GUILD_ROLE_UPDATE", role)
	}
	return d.wireRoles(g), nil
}

func (d *Discord) removeRole(c *call) (any, error) {
	g, role, err := d.roleFor(c)
	switch {
	case err != nil:
		return nil, err
	case role.Managed || role.ID == g.id:
		return nil, errInvalidRole
	}
	d.deleteRole(g, role.ID)
	d.audit(c, g, AuditEntry{Action: auditRoleDelete, TargetID: role.ID, Changes: changes(role, nil, auditedRole...)})
	return nil, nil
}
