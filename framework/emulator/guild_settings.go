package emulator

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// GuildSettings is what a guild's administrators can change beside its name and language.
type GuildSettings struct {
	Description string `json:"description,omitempty"`
	// Icon is the image's hash. The image itself is not kept.
	Icon string `json:"icon,omitempty"`
	// SystemChannelID is where Discord greets new members, unless bit 0 of SystemChannelFlags is set.
	SystemChannelID        ID       `json:"system_channel_id,omitempty"`
	SystemChannelFlags     int      `json:"system_channel_flags,omitempty"`
	RulesChannelID         ID       `json:"rules_channel_id,omitempty"`
	PublicUpdatesChannelID ID       `json:"public_updates_channel_id,omitempty"`
	SafetyAlertsChannelID  ID       `json:"safety_alerts_channel_id,omitempty"`
	AFKChannelID           ID       `json:"afk_channel_id,omitempty"`
	AFKTimeout             int      `json:"afk_timeout,omitempty"` // in seconds
	WidgetEnabled          bool     `json:"widget_enabled,omitempty"`
	WidgetChannelID        ID       `json:"widget_channel_id,omitempty"`
	VerificationLevel      int      `json:"verification_level,omitempty"`
	DefaultNotifications   int      `json:"default_message_notifications,omitempty"`
	ContentFilter          int      `json:"explicit_content_filter,omitempty"`
	BoostBar               bool     `json:"premium_progress_bar_enabled,omitempty"`
	Features               []string `json:"features,omitempty"`
	// RequiresTwoFactor refuses the bot's moderation with 60003 until [Discord.SetOwnerTwoFactor].
	RequiresTwoFactor  bool      `json:"requires_two_factor,omitempty"`
	InvitesPausedUntil time.Time `json:"invites_disabled_until,omitzero"`
	DMsPausedUntil     time.Time `json:"dms_disabled_until,omitzero"`
}

var errTwoFactor = &apiError{status: 403, code: 60003, message: "Two factor is required for this operation"}

// UpdateGuild changes a guild's Name, OwnerID, Locale or [GuildSettings] as its owner would.
// The function runs under the emulator's lock and must not call the emulator.
func (d *Discord) UpdateGuild(id ID, change func(*Guild)) error {
	return d.changeGuild(id, func(g *guild) error {
		next := d.guildSnapshot(g)
		next.Features = slices.Clone(next.Features)
		change(&next)
		if !g.memberIDs.has(next.OwnerID) {
			return missing("member", next.OwnerID)
		}
		return d.saveGuild(g, next, g.ownerID, "")
	})
}

// SetOwnerTwoFactor says whether the application's owner uses two-factor authentication. At first they do not.
func (d *Discord) SetOwnerTwoFactor(on bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.app.OwnerTwoFactor = on
}

// secondFactor refuses the use of a moderator's permission in a guild that requires two-factor authentication.
func (d *Discord) secondFactor(g *guild, used Permissions) error {
	const elevated = KickMembers | BanMembers | Administrator | ManageChannels | ManageGuild | ManageMessages |
		ManageRoles | ManageWebhooks | ManageGuildExpressions | ManageThreads
	if g != nil && g.settings.RequiresTwoFactor && used&elevated != 0 && !d.app.OwnerTwoFactor {
		return errTwoFactor
	}
	return nil
}

// verified says why the guild's verification level keeps a member from taking part. Every user has an email
// address and a phone, so only the levels that make them wait can.
func (d *Discord) verified(g *guild, user ID) error {
	const medium, high = 2, 3
	if g == nil {
		return nil
	}
	member, isMember := g.members[user] // a webhook is none
	level := g.settings.VerificationLevel
	switch {
	case !isMember, member.User.Bot, user == g.ownerID, len(member.Roles) > 0, member.Flags&bypassesVerification != 0:
	case (level == medium || level == high) && d.Now().Sub(user.Time()) <= 5*time.Minute:
		return errors.New("the guild's verification level asks for an account that is over 5 minutes old")
	case level == high && d.Now().Sub(member.JoinedAt) <= 10*time.Minute:
		return errors.New("the guild's verification level asks for over 10 minutes as a member")
	}
	return nil
}

// channelSettings are the settings that name a channel, by their field in JSON.
func (s *GuildSettings) channelSettings() map[string]*ID {
	return map[string]*ID{
		"system_channel_id": &s.SystemChannelID, "rules_channel_id": &s.RulesChannelID, "afk_channel_id": &s.AFKChannelID,
		"public_updates_channel_id": &s.PublicUpdatesChannelID, "safety_alerts_channel_id": &s.SafetyAlertsChannelID,
		"widget_channel_id": &s.WidgetChannelID,
	}
}

func (d *Discord) saveGuild(g *guild, next Guild, by ID, reason string) error {
	next.AFKTimeout, next.Locale = cmp.Or(next.AFKTimeout, g.settings.AFKTimeout), cmp.Or(next.Locale, defaultLocale)
	var f form
	if next.Name != g.name {
		f.text("name", next.Name, 2, 100)
	}
	f.text("description", next.Description, 0, 300)
	f.number("verification_level", next.VerificationLevel, 0, 4)
	f.number("default_message_notifications", next.DefaultNotifications, 0, 1)
	f.number("explicit_content_filter", next.ContentFilter, 0, 2)
	among(&f, "afk_timeout", next.AFKTimeout, 60, 300, 900, 1800, 3600)
	among(&f, "preferred_locale", next.Locale, locales...)
	for field, id := range next.channelSettings() {
		ch := d.channels[*id]
		fits := ch != nil && ch.guild == g
		if fits && field != "widget_channel_id" {
			fits = ch.Type == ChannelText && field != "afk_channel_id" || ch.Type == ChannelVoice && field == "afk_channel_id"
		}
		f.require(*id == 0 || fits, field, "CHANNEL_INVALID", "No channel of the right type in this guild.")
	}
	if len(f) > 0 {
		return f.err()
	}
	before := d.wireGuild(g)
	g.name, g.locale, g.ownerID, g.settings = next.Name, next.Locale, next.OwnerID, next.GuildSettings
	after := d.wireGuild(g)
	if changed := changes(before, after); len(changed) > 0 {
		d.guildEvent(g, IntentGuilds, "GUILD_UPDATE", after)
		d.auditAs(by, g, AuditEntry{Action: auditGuildUpdate, TargetID: g.id, Reason: reason, Changes: changed})
	}
	return nil
}

func (d *Discord) releaseSettings(g *guild, channel ID) {
	for _, id := range g.settings.channelSettings() {
		if *id == channel {
			*id = 0
			d.guildEvent(g, IntentGuilds, "GUILD_UPDATE", d.wireGuild(g))
		}
	}
	g.welcome.Channels = without(g.welcome.Channels, func(w welcomeChannel) bool { return w.ChannelID == channel })
}

func (g *guild) hasFeature(name string) bool { return slices.Contains(g.settings.Features, name) }

func withFeature(features []string, name string, on bool) []string {
	if slices.Contains(features, name) == on {
		return features
	}
	if on {
		return append(slices.Clip(features), name)
	}
	return without(features, func(f string) bool { return f == name })
}
