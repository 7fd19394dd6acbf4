package emulator

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
)

// application is what the developer portal holds.
type application struct {
	Description, Icon   string
	Tags                []string
	Team                []TeamMember
	OwnerTwoFactor      bool
	Emojis, InstalledBy idSet
	LinkedRoleFields    []linkedRoleField
}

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
	d.app.Team = slices.Concat([]TeamMember{{UserID: d.owner.ID, Role: "admin"}}, members)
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

func (d *Discord) wireApplication() object {
	app := object{
		"id": d.bot.ID, "name": d.config.BotName, "icon": orNull(d.app.Icon), "description": d.app.Description, "tags": orEmpty(d.app.Tags), "summary": "", "type": nil, "bot": d.bot.wire(),
		"bot_public": true, "bot_require_code_grant": false, "verify_key": hex.EncodeToString(d.PublicKey()),
		"flags": d.applicationFlags(), "flags_new": strconv.Itoa(d.applicationFlags()), "owner": d.owner.wire(), "team": nil,
		"redirect_uris": []string{}, "interactions_endpoint_url": orNull(d.endpoint), "role_connections_verification_url": nil,
		"approximate_guild_count": len(d.botGuilds), "approximate_user_install_count": len(d.app.InstalledBy), "approximate_user_authorization_count": 0,
		"explicit_content_filter": 0, "eligible_oauth2_scopes": []string{}, "integration_types_config": object{guildInstall: object{}, userInstall: object{}},
	}
	if d.app.Team == nil {
		return app
	}
	// A team's application is owned by a stand-in user with the team's ID.
	team := d.bot.ID - 1
	app["owner"] = User{ID: team, Username: "team" + team.String()}.wire()
	app["team"] = object{
		"id": team, "icon": nil, "name": "Team", "owner_user_id": d.owner.ID,
		"members": mapped(d.app.Team, func(m TeamMember) object {
			state := 2
			if m.Invited {
				state = 1
			}
			return object{"user": d.users[m.UserID].wire(), "team_id": team, "membership_state": state, "role": cmp.Or(m.Role, "developer"), "permissions": []string{"*"}}
		}),
	}
	return app
}
