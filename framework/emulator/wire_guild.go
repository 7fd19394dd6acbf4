package emulator

type wireUser struct {
	User
	GlobalName           *string `json:"global_name"`
	Discriminator        string  `json:"discriminator"`
	PublicFlags          int     `json:"public_flags"`
	Flags                int     `json:"flags"`
	Avatar               null    `json:"avatar"`
	AvatarDecorationData null    `json:"avatar_decoration_data"`
	Collectibles         null    `json:"collectibles"`
	DisplayNameStyles    null    `json:"display_name_styles"`
	PrimaryGuild         null    `json:"primary_guild"`
}

func (u User) wire() wireUser {
	if u.Bot {
		return wireUser{User: u, Discriminator: "1234"}
	}
	return wireUser{User: u, Discriminator: "0", GlobalName: &u.Username}
}

type wireSelf struct {
	wireUser
	MFAEnabled bool   `json:"mfa_enabled"`
	Verified   bool   `json:"verified"`
	Locale     string `json:"locale"`
}

func (d *Discord) wireSelf() wireSelf {
	return wireSelf{wireUser: d.bot.wire(), Verified: true, Locale: defaultLocale}
}

type wireMember struct {
	GuildID       ID           `json:"guild_id,omitempty"`
	User          *wireUser    `json:"user,omitempty"`
	Nick          *string      `json:"nick"`
	Roles         []ID         `json:"roles"`
	JoinedAt      *string      `json:"joined_at"`
	TimedOutUntil *string      `json:"communication_disabled_until"`
	Permissions   *Permissions `json:"permissions,omitempty"`
	Flags         int          `json:"flags"`
	Pending       bool         `json:"pending"`
	Deaf          *bool        `json:"deaf,omitempty"`
	Mute          *bool        `json:"mute,omitempty"`
	Avatar        null         `json:"avatar"`
	Banner        null         `json:"banner"`
	PremiumSince  null         `json:"premium_since"`
}

func (m Member) wire() wireMember {
	return wireMember{
		User: new(m.User.wire()), Nick: orNull(m.Nick), Roles: orEmpty(m.Roles), Deaf: &m.Deaf, Mute: &m.Mute, Flags: m.Flags,
		JoinedAt: timestamp(m.JoinedAt), TimedOutUntil: timestamp(m.TimedOutUntil),
	}
}

func (d *Discord) wireRole(g *guild, r Role) object {
	role := object{
		"id": r.ID, "name": r.Name, "permissions": r.Permissions, "position": r.Position, "color": r.Color,
		"colors": object{"primary_color": r.Color, "secondary_color": nil, "tertiary_color": nil},
		"hoist":  r.Hoist, "managed": r.Managed, "mentionable": r.Mentionable, "icon": nil, "unicode_emoji": nil, "flags": 0,
	}
	if r.ID == g.botRoleID {
		role["tags"] = object{"bot_id": d.bot.ID}
	} else if r.Managed {
		role["tags"] = object{"integration_id": r.ID}
	}
	return role
}

func (d *Discord) wireRoles(g *guild) []object {
	return mapped(g.rankedRoles(), func(r Role) object { return d.wireRole(g, r) })
}

func (g *guild) wireEmojis() []object {
	return mapped(g.emojis, func(e Emoji) object {
		return object{"id": e.ID, "name": e.Name, "animated": e.Animated, "roles": []ID{}, "require_colons": true, "managed": false, "available": true}
	})
}

func (d *Discord) wireGuild(g *guild) object {
	return object{
		"id": g.id, "name": g.name, "owner_id": g.ownerID, "preferred_locale": g.locale,
		"roles": d.wireRoles(g), "emojis": g.wireEmojis(), "stickers": d.wireStickers(g), "features": []string{},
		"icon": nil, "description": nil, "home_header": nil, "splash": nil, "discovery_splash": nil, "banner": nil,
		"application_id": nil, "region": "deprecated", "afk_channel_id": nil, "afk_timeout": 300,
		"system_channel_id": nil, "system_channel_flags": 0, "widget_enabled": false, "widget_channel_id": nil,
		"verification_level": 0, "default_message_notifications": 1, "mfa_level": 0, "explicit_content_filter": 0,
		"max_presences": nil, "max_members": 500_000, "max_stage_video_channel_users": 50, "max_video_channel_users": 25,
		"vanity_url_code": nil, "premium_tier": 0, "premium_subscription_count": 0, "premium_progress_bar_enabled": false,
		"rules_channel_id": nil, "safety_alerts_channel_id": nil, "public_updates_channel_id": nil,
		"nsfw": false, "nsfw_level": 0, "incidents_data": nil,
	}
}

// wireGuildCreate lists the bot and those in voice. With the presences intent it adds the other members,
// or in a large guild those who are online.
func (d *Discord) wireGuildCreate(g *guild, r *receiver) object {
	large := len(g.memberIDs) > r.largeThreshold
	members := append(g.voiceUsers(), d.bot.ID)
	switch {
	case !r.intents.has(IntentPresences) || len(g.memberIDs) > 75_000:
	case large:
		members = append(members, d.online(g, g.memberIDs)...)
	default:
		members = g.memberIDs
	}
	members = sortedSet(members)
	out := d.wireGuild(g)
	out["members"], out["presences"] = g.wireMembers(members), d.wirePresences(g, members)
	out["channels"], out["threads"] = d.wireChannels(g, false), d.wireChannels(g, true)
	out["joined_at"], out["unavailable"] = timestamp(g.members[d.bot.ID].JoinedAt), false
	out["member_count"], out["large"] = len(g.memberIDs), large
	out["voice_states"] = mapped(g.voiceStates(), g.wirePartialVoice)
	for _, list := range []string{"stage_instances", "guild_scheduled_events", "soundboard_sounds"} {
		out[list] = []object{}
	}
	return out
}

func (g *guild) wireMembers(users idSet) []wireMember {
	return mapped(users, func(user ID) wireMember { return g.members[user].wire() })
}
