package emulator

import (
	"net/http"
	"slices"
	"time"
)

var _ = covers(area{
	name: "Members",
	routes: routes{
		"GET /guilds/{guild}/members":           (*Discord).listMembers,
		RouteGetMember:                          (*Discord).getMember,
		"PATCH /guilds/{guild}/members/{user}":  (*Discord).patchMember,
		"DELETE /guilds/{guild}/members/{user}": (*Discord).kickMember,
		RouteAddMemberRole:                      (*Discord).changeMemberRole,
		RouteRemoveMemberRole:                   (*Discord).changeMemberRole,
		"GET /guilds/{guild}/bans":              (*Discord).listBans,
		"GET /guilds/{guild}/bans/{user}":       (*Discord).getBan,
		RouteBan:                                (*Discord).putBan,
		"DELETE /guilds/{guild}/bans/{user}":    (*Discord).deleteBan,
	},
	events: []string{"GUILD_MEMBER_ADD", "GUILD_MEMBER_UPDATE", "GUILD_MEMBER_REMOVE", "GUILD_BAN_ADD", "GUILD_BAN_REMOVE"},
})

func (d *Discord) memberFor(c *call, needed Permissions) (*guild, Member, error) {
	g, err := d.guildFor(c, needed)
	if err != nil {
		return nil, Member{}, err
	}
	member, ok := g.members[c.id("user")]
	if !ok {
		return nil, member, errUnknownMember
	}
	return g, member, nil
}

func (d *Discord) getMember(c *call) (any, error) {
	_, member, err := d.memberFor(c, 0)
	if err != nil {
		return nil, err
	}
	return member.wire(), nil
}

func (d *Discord) listMembers(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	if d.config.DisallowedIntents.has(IntentMembers) {
		return nil, errMissingAccess
	}
	p, err := c.page(1, 1000)
	if err != nil {
		return nil, err
	}
	return g.wireMembers(g.memberIDs.after(p.after, p.limit)), nil
}

func (d *Discord) mayAssign(g *guild, id ID) error {
	role, err := d.manageableRole(g, id)
	switch {
	case err != nil:
		return err
	case role.ID == g.id:
		return errInvalidRole
	case role.Managed:
		return errMissingPermissions
	}
	return nil
}

func (d *Discord) changeMemberRole(c *call) (any, error) {
	g, member, err := d.memberFor(c, ManageRoles)
	if err == nil {
		err = d.mayAssign(g, c.id("role"))
	}
	if err == nil {
		member.setRole(c.id("role"), c.log.Method == http.MethodPut)
		d.updateMemberAs(d.bot.ID, g, member, c.log.Reason)
	}
	return nil, err
}

func (d *Discord) patchMember(c *call) (any, error) {
	g, member, err := d.memberFor(c, 0)
	if err != nil {
		return nil, err
	}
	var body struct {
		Nick    optional[string]    `json:"nick"`
		Roles   optional[[]ID]      `json:"roles"`
		Timeout optional[time.Time] `json:"communication_disabled_until"`
		Flags   *int                `json:"flags"`
		voiceChanges
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	var f form
	f.text("nick", body.Nick.value, 0, 32)
	f.require(body.Timeout.value.Before(d.Now().AddDate(0, 0, 28)), "communication_disabled_until", "INVALID_COMMUNICATION_DISABLED_TIMESTAMP", "At most 28 days ahead.")
	if err := f.err(); err != nil {
		return nil, err
	}
	held, outranks := g.permissions(d.bot.ID), g.outranks(d.bot.ID, member.User.ID)
	mayRename := outranks && held.Has(ManageNicknames)
	mayTimeOut := outranks && held.Has(ModerateMembers) && !g.permissions(member.User.ID).Has(Administrator)
	if body.Nick.set && !mayRename || body.Timeout.set && !mayTimeOut {
		return nil, errMissingPermissions
	}
	if err := d.checkVoiceChanges(g, member.User.ID, body.voiceChanges); err != nil {
		return nil, err
	}
	next := member
	next.Mute, next.Deaf = valueOr(body.Mute, member.Mute), valueOr(body.Deaf, member.Deaf)
	if body.Flags != nil {
		const bypassesVerification = 1 << 2 // the only flag that can be edited
		if !held.Has(ManageGuild) && !held.Has(ManageRoles) && !held.Has(ModerateMembers|KickMembers|BanMembers) {
			return nil, errMissingPermissions
		}
		next.Flags = member.Flags&^bypassesVerification | *body.Flags&bypassesVerification
	}
	body.Nick.assign(&next.Nick)
	body.Timeout.assign(&next.TimedOutUntil)
	body.Roles.assign(&next.Roles)
	next.setRole(g.id, false) // some libraries list @everyone
	for _, role := range slices.Concat(member.Roles, next.Roles) {
		if slices.Contains(member.Roles, role) == slices.Contains(next.Roles, role) {
			continue
		}
		if err := d.mayAssign(g, role); err != nil {
			return nil, err
		}
	}
	if body.ChannelID.set {
		d.dragVoice(c, g, member.User.ID, body.ChannelID.value)
	}
	d.updateMemberAs(d.bot.ID, g, next, c.log.Reason)
	return g.members[member.User.ID].wire(), nil
}

func (d *Discord) kickMember(c *call) (any, error) {
	g, member, err := d.memberFor(c, KickMembers)
	switch {
	case err != nil:
		return nil, err
	case !g.outranks(d.bot.ID, member.User.ID):
		return nil, errMissingPermissions
	}
	d.leave(g, member.User.ID)
	return nil, nil
}

func (d *Discord) wireBan(g *guild, user ID) object {
	return object{"user": d.users[user].wire(), "reason": orNull(g.banReasons[user])}
}

func (d *Discord) listBans(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	if err != nil {
		return nil, err
	}
	p, err := c.page(1000, 1000)
	if err != nil {
		return nil, err
	}
	return mapped(p.of(g.banned), func(user ID) object { return d.wireBan(g, user) }), nil
}

func (d *Discord) getBan(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	switch {
	case err != nil:
		return nil, err
	case !g.banned.has(c.id("user")):
		return nil, errUnknownBan
	}
	return d.wireBan(g, c.id("user")), nil
}

func (d *Discord) putBan(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	if err != nil {
		return nil, err
	}
	var body struct {
		Seconds int `json:"delete_message_seconds"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	var f form
	f.number("delete_message_seconds", body.Seconds, 0, 7*24*60*60)
	user, known := d.users[c.id("user")]
	switch {
	case f.err() != nil:
		return nil, f.err()
	case !known:
		return nil, errUnknownUser
	case g.memberIDs.has(user.ID) && !g.outranks(d.bot.ID, user.ID):
		return nil, errMissingPermissions
	}
	d.ban(g, user.ID, c.log.Reason)
	if body.Seconds > 0 {
		d.purge(g, user.ID, d.Now().Add(-time.Duration(body.Seconds)*time.Second))
	}
	return nil, nil
}

func (d *Discord) purge(g *guild, author ID, since time.Time) {
	for _, channelID := range g.channels {
		var doomed []*message
		for _, id := range slices.Backward(d.channels[channelID].public) {
			if id.Time().Before(since) {
				break
			}
			if m := d.messages[id]; m.Author.ID == author {
				doomed = append(doomed, m)
			}
		}
		d.deleteMessages(doomed...)
	}
}

func (d *Discord) deleteBan(c *call) (any, error) {
	g, err := d.guildFor(c, BanMembers)
	user := c.id("user")
	switch {
	case err != nil:
		return nil, err
	case !g.banned.remove(user):
		return nil, errUnknownBan
	}
	delete(g.banReasons, user)
	d.guildEvent(g, IntentModeration, "GUILD_BAN_REMOVE", object{"guild_id": g.id, "user": d.users[user].wire()})
	return nil, nil
}
