package emulator

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

var _ = covers(area{
	name: "Members",
	routes: routes{
		"GET /guilds/{guild}/members":            (*Discord).listMembers,
		RouteGetMember:                           (*Discord).getMember,
		"PATCH /guilds/{guild}/members/{user}":   (*Discord).patchMember,
		"DELETE /guilds/{guild}/members/{user}":  (*Discord).kickMember,
		RouteAddMemberRole:                       (*Discord).changeMemberRole,
		RouteRemoveMemberRole:                    (*Discord).changeMemberRole,
		"GET /guilds/{guild}/members/search":     (*Discord).searchMembers,
		"PATCH /guilds/{guild}/members/@me":      (*Discord).patchOwnMember,
		"PATCH /guilds/{guild}/members/@me/nick": (*Discord).patchOwnMember,
	},
	events: []string{"GUILD_MEMBER_ADD", "GUILD_MEMBER_UPDATE", "GUILD_MEMBER_REMOVE"},
})

// bypassesVerification is the only flag of a member that can be edited.
const bypassesVerification = 1 << 2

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

func (d *Discord) searchMembers(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	p, pageErr := c.page(1, 1000)
	var f form
	f.text("query", c.query("query"), 1, 100)
	if err := cmp.Or(err, pageErr, f.err()); err != nil {
		return nil, err
	}
	return g.wireMembers(g.search(c.query("query")).after(0, p.limit)), nil
}

func (d *Discord) patchOwnMember(c *call) (any, error) {
	var body struct {
		Nick optional[string] `json:"nick"`
	}
	g, err := d.guildWithBody(c, 0, &body)
	if err == nil && body.Nick.set {
		err = d.renameSelf(g, g.members[d.bot.ID], body.Nick.value, c.log.Reason)
	}
	if err != nil {
		return nil, err
	}
	return g.members[d.bot.ID].wire(), nil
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
	return d.secondFactor(g, ManageRoles)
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
	mayRename := outranks && held.Has(ManageNicknames) || member.User.ID == d.bot.ID && held.Has(ChangeNickname)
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
	d.audit(c, g, AuditEntry{Action: auditKick, TargetID: member.User.ID})
	return nil, nil
}
