package emulator

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
)

var _ = covers(area{
	name: "Application and users",
	routes: routes{
		"GET /applications/@me":            (*Discord).getApplication,
		"GET /oauth2/applications/@me":     (*Discord).getApplication,
		"GET /users/@me":                   (*Discord).getSelf,
		"GET /users/{user}":                (*Discord).getUser,
		"GET /users/@me/guilds":            (*Discord).listOwnGuilds,
		"DELETE /users/@me/guilds/{guild}": (*Discord).leaveGuild,
		"POST /users/@me/channels":         (*Discord).postDM,
	},
})

// TeamMember is a user on the team that owns the application.
type TeamMember struct {
	UserID ID
	// Role is "admin", "developer" (the default) or "read_only".
	Role string
	// Invited marks someone who has not accepted yet.
	Invited bool
}

// SetTeam hands the application to a team of [Discord.Owner] and these members.
func (d *Discord) SetTeam(members ...TeamMember) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, member := range members {
		if _, ok := d.users[member.UserID]; !ok {
			return missing("user", member.UserID)
		}
	}
	d.team = slices.Concat([]TeamMember{{UserID: d.owner.ID, Role: "admin"}}, members)
	return nil
}

// applicationFlags has the "limited" flag of each allowed privileged intent, as a bot in few guilds does.
func (d *Discord) applicationFlags() (flags int) {
	for intent, flag := range map[Intents]int{IntentPresences: 1 << 13, IntentMembers: 1 << 15, IntentMessageContent: 1 << 19} {
		if !d.config.DisallowedIntents.has(intent) {
			flags |= flag
		}
	}
	return flags
}

func (d *Discord) getApplication(*call) (any, error) {
	app := object{
		"id": d.bot.ID, "name": d.bot.Username, "icon": nil, "description": "", "type": nil, "bot": d.bot.wire(),
		"bot_public": true, "bot_require_code_grant": false, "verify_key": hex.EncodeToString(d.PublicKey()),
		"flags": d.applicationFlags(), "flags_new": strconv.Itoa(d.applicationFlags()), "owner": d.owner.wire(), "team": nil,
		"redirect_uris": []string{}, "interactions_endpoint_url": orNull(d.endpoint), "role_connections_verification_url": nil,
		"approximate_guild_count": len(d.botGuilds), "approximate_user_install_count": 0, "approximate_user_authorization_count": 0,
		"explicit_content_filter": 0, "eligible_oauth2_scopes": []string{}, "integration_types_config": object{"0": object{}},
	}
	if d.team == nil {
		return app, nil
	}
	// A team's application is owned by a stand-in user with the team's ID.
	team := d.bot.ID - 1
	app["owner"] = User{ID: team, Username: "team" + team.String()}.wire()
	app["team"] = object{
		"id": team, "icon": nil, "name": "Team", "owner_user_id": d.owner.ID,
		"members": mapped(d.team, func(m TeamMember) object {
			state := 2
			if m.Invited {
				state = 1
			}
			return object{"user": d.users[m.UserID].wire(), "team_id": team, "membership_state": state, "role": cmp.Or(m.Role, "developer"), "permissions": []string{"*"}}
		}),
	}
	return app, nil
}

func (d *Discord) getSelf(*call) (any, error) { return d.wireSelf(), nil }

func (d *Discord) getUser(c *call) (any, error) {
	user, ok := d.users[c.id("user")]
	if !ok {
		return nil, errUnknownUser
	}
	return user.wire(), nil
}

func (d *Discord) listOwnGuilds(c *call) (any, error) {
	p, err := c.page(200, 200)
	if err != nil {
		return nil, err
	}
	return mapped(p.of(d.botGuilds), func(id ID) object {
		g := d.guilds[id]
		return object{"id": id, "name": g.name, "icon": nil, "banner": nil, "owner": false, "permissions": g.permissions(d.bot.ID), "features": []string{}}
	}), nil
}

func (d *Discord) leaveGuild(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err == nil {
		d.leave(g, d.bot.ID)
	}
	return nil, err
}

func (d *Discord) postDM(c *call) (any, error) {
	var body struct {
		Recipient ID `json:"recipient_id"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	if _, ok := d.users[body.Recipient]; !ok {
		return nil, errUnknownUser
	}
	return d.wireChannel(d.openDM(body.Recipient)), nil
}
