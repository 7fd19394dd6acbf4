package emulator

type wireUser struct {
	User
	GlobalName           *string `json:"global_name"`
	Discriminator        string  `json:"discriminator"`
	PublicFlags          int     `json:"public_flags"`
	Flags                int     `json:"flags"`
	Avatar               *string `json:"avatar"`
	AvatarDecorationData null    `json:"avatar_decoration_data"`
	Collectibles         null    `json:"collectibles"`
	DisplayNameStyles    null    `json:"display_name_styles"`
	PrimaryGuild         null    `json:"primary_guild"`
}

func (u User) wire() wireUser {
	if u.Bot {
		return wireUser{User: u, Discriminator: "1234", Avatar: orNull(u.Avatar)}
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
	return wireSelf{wireUser: d.bot.wire(), MFAEnabled: d.app.OwnerTwoFactor, Verified: true, Locale: defaultLocale}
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

func (d *Discord) wireGuild(g *guild) object {
	s := g.settings
	out := object{
		"id": g.id, "name": g.name, "owner_id": g.ownerID, "preferred_locale": g.locale, "features": orEmpty(s.Features),
		"roles": d.wireRoles(g), "emojis": d.wireEmojis(g), "stickers": d.wireStickers(g),
		"icon": orNull(s.Icon), "description": orNull(s.Description), "home_header": nil, "splash": nil, "discovery_splash": nil, "banner": nil,
		"application_id": nil, "region": "deprecated", "afk_timeout": s.AFKTimeout,
		"system_channel_flags": s.SystemChannelFlags, "widget_enabled": s.WidgetEnabled, "verification_level": s.VerificationLevel,
		"default_message_notifications": s.DefaultNotifications, "mfa_level": 0, "explicit_content_filter": s.ContentFilter,
		"max_presences": nil, "max_members": 500_000, "max_stage_video_channel_users": 50, "max_video_channel_users": 25,
		"vanity_url_code": nil, "premium_tier": 0, "premium_subscription_count": 0, "premium_progress_bar_enabled": s.BoostBar,
		"nsfw": false, "nsfw_level": 0, "incidents_data": nil,
	}
	for field, id := range s.channelSettings() {
		out[field] = *id
	}
	if s.RequiresTwoFactor {
		out["mfa_level"] = 1
	}
	if !s.InvitesPausedUntil.IsZero() || !s.DMsPausedUntil.IsZero() {
		out["incidents_data"] = s.wireIncidents()
	}
	return out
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
	out["stage_instances"], out["guild_scheduled_events"], out["soundboard_sounds"] = inOrder(g.stages), d.wireEvents(g, false), g.wireSounds()
	return out
}

func (g *guild) wireMembers(users idSet) []wireMember {
	return mapped(users, func(user ID) wireMember { return g.members[user].wire() })
}
