package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

var _ = covers(area{
	name: "Invites",
	routes: routes{
		"GET /guilds/{guild}/invites":      (*Discord).listGuildInvites,
		"GET /channels/{channel}/invites":  (*Discord).listChannelInvites,
		"POST /channels/{channel}/invites": (*Discord).postInvite,
		"GET /invites/{code}":              (*Discord).getInvite,
		"DELETE /invites/{code}":           (*Discord).removeInvite,
	},
	events: []string{"INVITE_CREATE", "INVITE_DELETE"},
})

var (
	errUnknownInvite  = &apiError{status: 404, code: 10006, message: "Unknown Invite"}
	errTooManyInvites = &apiError{status: 400, code: 30016, message: "Maximum number of invites reached (1000)"}
)

// Invite is a link into a guild.
type Invite struct {
	Code      string    `json:"code"`
	GuildID   ID        `json:"guild_id"`
	ChannelID ID        `json:"channel_id"`
	InviterID ID        `json:"inviter_id"`
	CreatedAt time.Time `json:"created_at"`
	// MaxAge is in seconds. Zero is no limit, for MaxUses too.
	MaxAge  int `json:"max_age"`
	MaxUses int `json:"max_uses"`
	Uses    int `json:"uses"`
	// Roles are given to those who accept.
	Roles []ID `json:"role_ids,omitempty"`
}

// Invites lists a guild's invites that can still be used, oldest first.
func (d *Discord) Invites(guildID ID) []Invite {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.invitesOf(guildID)
}

// CreateInvite makes an invite to the client's channel, with the MaxAge and MaxUses of spec.
func (c Client) CreateInvite(spec Invite) (invite Invite, err error) {
	err = c.asMember(func(*guild, Member) error {
		invite, err = c.d.createInvite(c.d.channels[c.ChannelID], Invite{InviterID: c.UserID, MaxAge: spec.MaxAge, MaxUses: spec.MaxUses}, "")
		return err
	})
	return invite, err
}

// AcceptInvite has the user join a guild by an invite's code, wherever the client is open.
func (c Client) AcceptInvite(code string) error {
	d := c.d
	d.mu.Lock()
	defer d.unlock()
	invite, ok := d.invites[code]
	if !ok || invite.expired(d.Now()) {
		return fmt.Errorf("the invite %q does not exist or has expired", code)
	}
	g := d.guilds[invite.GuildID]
	if g.hasFeature("INVITES_DISABLED") || g.settings.InvitesPausedUntil.After(d.Now()) {
		return errors.New("invites to " + g.name + " are paused")
	}
	if err := d.admitMember(g, c.UserID, g.existingRoles(invite.Roles)); err != nil {
		return err
	}
	invite.Uses++
	if d.invites[code] = invite; invite.Uses == invite.MaxUses {
		d.deleteInvite(invite)
	}
	return nil
}

func (g *guild) existingRoles(roles []ID) []ID {
	return without(roles, func(id ID) bool { return g.roles[id].ID == 0 })
}

func (i Invite) expiry() time.Time {
	if i.MaxAge == 0 {
		return time.Time{}
	}
	return i.CreatedAt.Add(time.Duration(i.MaxAge) * time.Second)
}

func (i Invite) expired(now time.Time) bool { return i.MaxAge != 0 && !now.Before(i.expiry()) }

// invitesOf also forgets the invites that have expired, which fire no event.
func (d *Discord) invitesOf(guild ID) []Invite {
	now := d.Now()
	maps.DeleteFunc(d.invites, func(_ string, i Invite) bool { return i.expired(now) })
	all := slices.SortedFunc(maps.Values(d.invites), func(a, b Invite) int { return cmp.Compare(a.Code, b.Code) })
	return without(all, func(i Invite) bool { return i.GuildID != guild })
}

func (d *Discord) createInvite(ch *channel, invite Invite, reason string) (Invite, error) {
	var f form
	f.number("max_age", invite.MaxAge, 0, 7*24*60*60)
	f.number("max_uses", invite.MaxUses, 0, 100)
	switch {
	case ch.Type == ChannelCategory || ch.Type.IsThread():
		return invite, errChannelType
	case !d.permissionsIn(ch, invite.InviterID).Has(CreateInstantInvite):
		return invite, errMissingPermissions
	case len(f) > 0:
		return invite, f.err()
	case len(d.invitesOf(ch.GuildID)) >= 1000:
		return invite, errTooManyInvites
	}
	invite.Code, invite.GuildID, invite.ChannelID, invite.CreatedAt = strconv.FormatUint(uint64(d.newID()), 36), ch.GuildID, ch.ID, d.Now()
	d.invites[invite.Code] = invite
	payload := picked(d.wireInvite(invite, true), "code guild_id inviter created_at expires_at max_age max_uses uses temporary")
	payload["role_ids"] = orEmpty(invite.Roles)
	d.inviteEvent(invite, "INVITE_CREATE", payload)
	d.auditAs(invite.InviterID, ch.guild, AuditEntry{Action: auditInviteCreate, Reason: reason, Changes: changes(nil, invite, auditedInvite...)})
	return invite, nil
}

var auditedInvite = []string{"code", "channel_id", "inviter_id", "uses", "max_uses", "max_age"}

func (d *Discord) deleteInvite(invite Invite) {
	delete(d.invites, invite.Code)
	d.inviteEvent(invite, "INVITE_DELETE", object{"code": invite.Code, "guild_id": invite.GuildID})
}

// inviteEvent reaches only a bot that may manage the channel.
func (d *Discord) inviteEvent(invite Invite, name string, payload object) {
	payload["channel_id"] = invite.ChannelID
	if d.botMay(invite.ChannelID, ManageChannels) {
		d.guildEvent(d.guilds[invite.GuildID], IntentInvites, name, payload)
	}
}

func (d *Discord) wireInvite(i Invite, metadata bool) object {
	g, ch := d.guilds[i.GuildID], d.channels[i.ChannelID]
	out := object{
		"type": 0, "code": i.Code, "guild_id": g.id, "inviter": d.users[i.InviterID].wire(), "expires_at": timestamp(i.expiry()),
		"channel": object{"id": ch.ID, "type": ch.Type, "name": ch.Name},
		"guild":   picked(d.wireGuild(g), "id name splash banner description icon features verification_level vanity_url_code nsfw_level nsfw premium_subscription_count"),
	}
	if roles := g.existingRoles(i.Roles); len(roles) > 0 {
		out["roles"] = mapped(roles, func(id ID) object {
			return picked(d.wireRole(g, g.roles[id]), "id name position color colors icon unicode_emoji")
		})
	}
	if metadata {
		out["uses"], out["max_uses"], out["max_age"], out["temporary"], out["created_at"] = i.Uses, i.MaxUses, i.MaxAge, false, timestamp(i.CreatedAt)
	}
	return out
}

func (d *Discord) listGuildInvites(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err != nil {
		return nil, err
	}
	held := g.permissions(d.bot.ID)
	if held&(ManageGuild|ViewAuditLog) == 0 {
		return nil, errMissingPermissions
	}
	return mapped(d.invitesOf(g.id), func(i Invite) object { return d.wireInvite(i, held.Has(ManageGuild)) }), nil
}

func (d *Discord) listChannelInvites(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageChannels)
	if err != nil {
		return nil, err
	}
	invites := without(d.invitesOf(ch.GuildID), func(i Invite) bool { return i.ChannelID != ch.ID })
	return mapped(invites, func(i Invite) object { return d.wireInvite(i, true) }), nil
}

func (d *Discord) postInvite(c *call) (any, error) {
	ch, err := d.channelFor(c, CreateInstantInvite)
	if err != nil {
		return nil, err
	}
	var body struct {
		MaxAge  *int      `json:"max_age"`
		MaxUses int       `json:"max_uses"`
		Unique  bool      `json:"unique"`
		Roles   oneOrMore `json:"role_ids"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	for _, role := range body.Roles {
		if err := d.mayAssign(ch.guild, role); err != nil {
			return nil, err
		}
	}
	wanted := Invite{InviterID: d.bot.ID, MaxAge: valueOr(body.MaxAge, 24*60*60), MaxUses: body.MaxUses, Roles: body.Roles}
	invite, found := find(d.invitesOf(ch.GuildID), func(i Invite) bool {
		return i.ChannelID == ch.ID && i.InviterID == d.bot.ID && i.MaxAge == wanted.MaxAge && i.MaxUses == wanted.MaxUses && slices.Equal(i.Roles, wanted.Roles)
	})
	if body.Unique || !found {
		if invite, err = d.createInvite(ch, wanted, c.log.Reason); err != nil {
			return nil, err
		}
	}
	return d.wireInvite(invite, true), nil
}

func (d *Discord) inviteFor(c *call) (Invite, error) {
	invite, ok := d.invites[c.request.PathValue("code")]
	if !ok || invite.expired(d.Now()) {
		return invite, errUnknownInvite
	}
	return invite, nil
}

func (d *Discord) getInvite(c *call) (any, error) {
	invite, err := d.inviteFor(c)
	if err != nil {
		return nil, err
	}
	c.flag("with_expiration") // it is always sent
	out := d.wireInvite(invite, false)
	if c.flag("with_counts") {
		d.withCounts(d.guilds[invite.GuildID], out)
	}
	return out, nil
}

func (d *Discord) removeInvite(c *call) (any, error) {
	invite, err := d.inviteFor(c)
	if err != nil {
		return nil, err
	}
	g := d.guilds[invite.GuildID]
	if !d.botMay(invite.ChannelID, ManageChannels) && !g.permissions(d.bot.ID).Has(ManageGuild) {
		return nil, errMissingPermissions
	}
	if err := d.secondFactor(g, ManageChannels); err != nil {
		return nil, err
	}
	d.deleteInvite(invite)
	d.audit(c, g, AuditEntry{Action: auditInviteDelete, Changes: changes(invite, nil, auditedInvite...)})
	return d.wireInvite(invite, false), nil
}
