package emulator

import (
	"bytes"
	"fmt"
	"slices"
)

// AddMember has a user join a guild with the given roles. Adding the bot invites it back, with a new role.
func (d *Discord) AddMember(guildID, userID ID, roles ...ID) error {
	return d.changeGuild(guildID, func(g *guild) error { return d.admitMember(g, userID, roles) })
}

func (d *Discord) admitMember(g *guild, userID ID, roles []ID) error {
	user, ok := d.users[userID]
	switch {
	case !ok:
		return missing("user", userID)
	case g.memberIDs.has(userID):
		return fmt.Errorf("%s is already a member of %s", user.Username, g.name)
	case g.banned.has(userID):
		return fmt.Errorf("%s is banned from %s", user.Username, g.name)
	}
	if err := g.checkRoles(roles); err != nil {
		return err
	}
	d.join(g, user, roles)
	return nil
}

// UpdateMember changes a member's Nick, Roles, TimedOutUntil, Mute or Deaf as an administrator would.
// The function runs under the emulator's lock and must not call the emulator.
func (d *Discord) UpdateMember(guildID, userID ID, change func(*Member)) error {
	return d.changeGuild(guildID, func(g *guild) error {
		member, ok := g.members[userID]
		if !ok {
			return missing("member", userID)
		}
		member.Roles = slices.Clone(member.Roles)
		change(&member)
		if err := g.checkRoles(member.Roles); err != nil {
			return err
		}
		member.User = d.users[userID]
		d.updateMemberAs(g.ownerID, g, member, "")
		return nil
	})
}

// GrantRole gives a member a role as a moderator would.
func (d *Discord) GrantRole(guildID, userID, role ID) error {
	return d.UpdateMember(guildID, userID, func(m *Member) { m.setRole(role, true) })
}

// RevokeRole takes a role from a member as a moderator would.
func (d *Discord) RevokeRole(guildID, userID, role ID) error {
	return d.UpdateMember(guildID, userID, func(m *Member) { m.setRole(role, false) })
}

// RemoveMember has a member leave. Removing the bot fires GUILD_DELETE and deletes its role.
func (d *Discord) RemoveMember(guildID, userID ID) error {
	return d.changeGuild(guildID, func(g *guild) error { return d.removeMember(g, userID) })
}

func (d *Discord) removeMember(g *guild, user ID) error {
	switch {
	case !g.memberIDs.has(user):
		return missing("member", user)
	case user == g.ownerID:
		return fmt.Errorf("the owner cannot leave %s", g.name)
	}
	d.leave(g, user)
	return nil
}

// Kick removes a member as the guild's owner would, with its entry in the audit log.
func (d *Discord) Kick(guildID, userID ID, reason string) error {
	return d.changeGuild(guildID, func(g *guild) error {
		err := d.removeMember(g, userID)
		if err == nil {
			d.auditAs(g.ownerID, g, AuditEntry{Action: auditKick, TargetID: userID, Reason: reason})
		}
		return err
	})
}

// Ban bans a user from a guild as a moderator would.
func (d *Discord) Ban(guildID, userID ID, reason string) error {
	return d.changeGuild(guildID, func(g *guild) error {
		if _, ok := d.users[userID]; !ok {
			return missing("user", userID)
		}
		if userID == g.ownerID {
			return fmt.Errorf("the owner cannot be banned from %s", g.name)
		}
		d.ban(g, userID, g.ownerID, reason)
		return nil
	})
}

// Unban lifts a ban as the guild's owner would.
func (d *Discord) Unban(guildID, userID ID) error {
	return d.changeGuild(guildID, func(g *guild) error {
		err := d.unban(g, userID)
		if err == nil {
			d.auditAs(g.ownerID, g, AuditEntry{Action: auditUnban, TargetID: userID})
		}
		return err
	})
}

// Banned reports whether a user is banned from a guild, and why.
func (d *Discord) Banned(guildID, userID ID) (reason string, banned bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		reason, banned = g.banReasons[userID]
	}
	return reason, banned
}

// Member is a member as they are now.
func (d *Discord) Member(guildID, userID ID) (member Member, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if g := d.guilds[guildID]; g != nil {
		member, ok = g.members[userID]
	}
	return member, ok
}

// Members lists a guild's members, the oldest account first.
func (d *Discord) Members(guildID ID) []Member {
	d.mu.Lock()
	defer d.mu.Unlock()
	g := d.guilds[guildID]
	if g == nil {
		return nil
	}
	return mapped(d.oldestFirst(g.memberIDs), func(id ID) Member { return g.members[id] })
}

func (m *Member) setRole(role ID, held bool) {
	m.Roles = without(m.Roles, func(id ID) bool { return id == role })
	if held {
		m.Roles = append(m.Roles, role)
	}
}

func (g *guild) checkRoles(roles []ID) error {
	for _, id := range roles {
		if _, ok := g.roles[id]; !ok || id == g.id {
			return missing("assignable role", id)
		}
	}
	return nil
}

func sortedSet(ids []ID) []ID { return orEmpty(slices.Compact(slices.Sorted(slices.Values(ids)))) }

func (d *Discord) join(g *guild, user User, roles []ID) {
	if user.ID == d.bot.ID {
		g.botRoleID = d.namedID("role", user.Username)
		d.createRole(g, Role{ID: g.botRoleID, Name: user.Username, Permissions: valueOr(d.invitePermissions, BotPermissions), Position: BotRolePosition, Managed: true})
		roles = append(slices.Clip(roles), g.botRoleID)
	}
	member := Member{User: user, Roles: sortedSet(roles), JoinedAt: d.Now()}
	g.members[user.ID] = member
	g.memberIDs.add(user.ID)
	if user.ID != d.bot.ID {
		d.memberEvent(g, "GUILD_MEMBER_ADD", member)
		if ch := d.channels[g.settings.SystemChannelID]; ch != nil && g.settings.SystemChannelFlags&1 == 0 {
			d.systemMessage(ch, user, MessageMemberJoined, "", nil)
		}
		return
	}
	d.syncAccess(g) // silently, since GUILD_CREATE tells it all
	d.botGuilds.add(g.id)
	d.announce(g)
}

func (d *Discord) updateMember(g *guild, member Member) {
	member.Roles = sortedSet(member.Roles)
	old := g.members[member.User.ID]
	if bytes.Equal(encode(old.wire()), encode(member.wire())) {
		return
	}
	g.members[member.User.ID] = member
	d.memberEvent(g, "GUILD_MEMBER_UPDATE", member)
	switch state, connected := g.voice[member.User.ID]; {
	case !connected:
	case member.TimedOutUntil.After(d.Now()):
		d.leaveVoice(g, member.User.ID)
	case old.Mute != member.Mute || old.Deaf != member.Deaf:
		d.voiceEvent(g, state)
	}
}

// updateMemberAs is updateMember with its entries in the audit log.
func (d *Discord) updateMemberAs(user ID, g *guild, member Member, reason string) {
	old := g.members[member.User.ID]
	d.updateMember(g, member)
	entry := AuditEntry{Action: auditMemberUpdate, TargetID: member.User.ID, Reason: reason}
	entry.Changes = changes(old.wire(), member.wire(), "nick", "mute", "deaf", "communication_disabled_until", "flags")
	d.auditAs(user, g, entry)
	entry.Action = auditMemberRoles
	entry.Changes = append(g.roleChange("$add", member.Roles, old.Roles), g.roleChange("$remove", old.Roles, member.Roles)...)
	d.auditAs(user, g, entry)
}

func (g *guild) roleChange(key string, among, notAmong []ID) []AuditChange {
	roles := without(sortedSet(among), func(id ID) bool { return slices.Contains(notAmong, id) })
	if len(roles) == 0 {
		return []AuditChange{}
	}
	return []AuditChange{{Key: key, New: encode(mapped(roles, func(id ID) object { return object{"id": id, "name": g.roles[id].Name} }))}}
}

func (d *Discord) renameSelf(g *guild, member Member, nick, reason string) error {
	var f form
	if f.text("nick", nick, 0, 32); len(f) > 0 {
		return f.err()
	}
	if !g.permissions(member.User.ID).Has(ChangeNickname) || member.TimedOutUntil.After(d.Now()) {
		return errMissingPermissions
	}
	member.Nick = nick
	d.updateMemberAs(member.User.ID, g, member, reason)
	return nil
}

func (d *Discord) memberEvent(g *guild, name string, member Member) {
	intent := IntentMembers
	if member.User.ID == d.bot.ID {
		intent = 0
	}
	payload := member.wire()
	payload.GuildID = g.id
	d.guildEvent(g, intent, name, payload)
}

func (d *Discord) leave(g *guild, user ID) {
	d.leaveVoice(g, user)
	d.leaveThreads(g, user)
	delete(g.members, user)
	g.memberIDs.remove(user)
	if user != d.bot.ID {
		d.guildEvent(g, IntentMembers, "GUILD_MEMBER_REMOVE", object{"guild_id": g.id, "user": d.users[user].wire()})
		return
	}
	d.guildEvent(g, IntentGuilds, "GUILD_DELETE", object{"id": g.id})
	d.botGuilds.remove(g.id)
	d.deleteRole(g, g.botRoleID)
	g.botRoleID = 0
	delete(d.commands, g.id)
	clear(g.commandPermissions)
}

func (d *Discord) ban(g *guild, user, by ID, reason string) {
	if !g.banned.add(user) {
		return
	}
	g.banReasons[user] = reason
	d.guildEvent(g, IntentModeration, "GUILD_BAN_ADD", object{"guild_id": g.id, "user": d.users[user].wire()})
	if g.memberIDs.has(user) {
		d.leave(g, user)
	}
	d.auditAs(by, g, AuditEntry{Action: auditBan, TargetID: user, Reason: reason})
}

func (d *Discord) unban(g *guild, user ID) error {
	if !g.banned.remove(user) {
		return errUnknownBan
	}
	delete(g.banReasons, user)
	d.guildEvent(g, IntentModeration, "GUILD_BAN_REMOVE", object{"guild_id": g.id, "user": d.users[user].wire()})
	return nil
}
