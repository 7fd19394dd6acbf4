package emulator

import (
	"slices"
	"time"
)

var _ = covers(area{
	name: "Guilds",
	routes: routes{
		"GET /guilds/{guild}":                  (*Discord).getGuild,
		"PATCH /guilds/{guild}":                (*Discord).patchGuild,
		"GET /guilds/{guild}/preview":          (*Discord).getPreview,
		"GET /guilds/{guild}/widget":           (*Discord).getWidget,
		"PATCH /guilds/{guild}/widget":         (*Discord).patchWidget,
		"GET /guilds/{guild}/welcome-screen":   (*Discord).getWelcomeScreen,
		"PATCH /guilds/{guild}/welcome-screen": (*Discord).patchWelcomeScreen,
		"PUT /guilds/{guild}/incident-actions": (*Discord).putIncidentActions,
		"GET /guilds/{guild}/integrations":     (*Discord).listIntegrations,
		"GET /users/@me/guilds":                (*Discord).listOwnGuilds,
		"DELETE /users/@me/guilds/{guild}":     (*Discord).leaveGuild,
	},
	events: []string{"GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE"},
})

var errUnknownWelcomeScreen = &apiError{status: 404, code: 10069, message: "Unknown Guild Welcome Screen"}

func (d *Discord) withCounts(g *guild, out object) object {
	out["approximate_member_count"], out["approximate_presence_count"] = len(g.members), len(d.online(g, g.memberIDs))
	return out
}

func (d *Discord) getGuild(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	switch {
	case err != nil:
		return nil, err
	case c.flag("with_counts"):
		return d.withCounts(g, d.wireGuild(g)), nil
	}
	return d.wireGuild(g), nil
}

func (d *Discord) getPreview(c *call) (any, error) {
	g := d.guilds[c.id("guild")]
	if g == nil || !d.botGuilds.has(g.id) && !g.hasFeature("DISCOVERABLE") {
		return nil, errUnknownGuild
	}
	return d.withCounts(g, picked(d.wireGuild(g), "id name icon description home_header splash discovery_splash features emojis stickers")), nil
}

func (d *Discord) listOwnGuilds(c *call) (any, error) {
	p, err := c.page(200, 200)
	counts := c.flag("with_counts")
	if err != nil {
		return nil, err
	}
	return mapped(p.of(d.botGuilds), func(id ID) object {
		g := d.guilds[id]
		out := picked(d.wireGuild(g), "id name icon banner features")
		out["owner"], out["permissions"] = g.ownerID == d.bot.ID, g.permissions(d.bot.ID)
		if counts {
			d.withCounts(g, out)
		}
		return out
	}), nil
}

func (d *Discord) leaveGuild(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	if err == nil {
		d.leave(g, d.bot.ID)
	}
	return nil, err
}

func (d *Discord) patchGuild(c *call) (any, error) {
	var body struct {
		Name          optional[string]   `json:"name"`
		Description   optional[string]   `json:"description"`
		Icon          optional[string]   `json:"icon"`
		Locale        optional[string]   `json:"preferred_locale"`
		System        optional[ID]       `json:"system_channel_id"`
		SystemFlags   optional[int]      `json:"system_channel_flags"`
		Rules         optional[ID]       `json:"rules_channel_id"`
		Updates       optional[ID]       `json:"public_updates_channel_id"`
		Alerts        optional[ID]       `json:"safety_alerts_channel_id"`
		AFK           optional[ID]       `json:"afk_channel_id"`
		AFKTimeout    optional[int]      `json:"afk_timeout"`
		Verification  optional[int]      `json:"verification_level"`
		Notifications optional[int]      `json:"default_message_notifications"`
		Filter        optional[int]      `json:"explicit_content_filter"`
		BoostBar      optional[bool]     `json:"premium_progress_bar_enabled"`
		Features      optional[[]string] `json:"features"`
	}
	g, err := d.guildWithBody(c, ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	next := d.guildSnapshot(g)
	body.Name.assign(&next.Name)
	body.Description.assign(&next.Description)
	body.Locale.assign(&next.Locale)
	body.System.assign(&next.SystemChannelID)
	body.SystemFlags.assign(&next.SystemChannelFlags)
	body.Rules.assign(&next.RulesChannelID)
	body.Updates.assign(&next.PublicUpdatesChannelID)
	body.Alerts.assign(&next.SafetyAlertsChannelID)
	body.AFK.assign(&next.AFKChannelID)
	body.AFKTimeout.assign(&next.AFKTimeout)
	body.Verification.assign(&next.VerificationLevel)
	body.Notifications.assign(&next.DefaultNotifications)
	body.Filter.assign(&next.ContentFilter)
	body.BoostBar.assign(&next.BoostBar)
	for _, feature := range []string{"COMMUNITY", "DISCOVERABLE", "INVITES_DISABLED", "RAID_ALERTS_DISABLED"} { // the others are Discord's to set
		on := slices.Contains(body.Features.value, feature)
		if !body.Features.set || on == g.hasFeature(feature) {
			continue
		}
		if (feature == "COMMUNITY" || feature == "DISCOVERABLE") && !g.permissions(d.bot.ID).Has(Administrator) {
			return nil, errMissingPermissions
		}
		next.Features = withFeature(next.Features, feature, on)
	}
	var f form
	if f.assignImage("icon", body.Icon, &next.Icon); len(f) > 0 {
		return nil, f.err()
	}
	err = d.saveGuild(g, next, d.bot.ID, c.log.Reason)
	return d.wireGuild(g), err
}

// guildWithBody is guildFor and decode.
func (d *Discord) guildWithBody(c *call, needed Permissions, body any) (*guild, error) {
	g, err := d.guildFor(c, needed)
	if err != nil {
		return nil, err
	}
	return g, c.decode(body)
}

func (d *Discord) getWidget(c *call) (any, error) {
	g, err := d.guildFor(c, ManageGuild)
	if err != nil {
		return nil, err
	}
	return object{"enabled": g.settings.WidgetEnabled, "channel_id": g.settings.WidgetChannelID}, nil
}

func (d *Discord) patchWidget(c *call) (any, error) {
	var body struct {
		Enabled optional[bool] `json:"enabled"`
		Channel optional[ID]   `json:"channel_id"`
	}
	g, err := d.guildWithBody(c, ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	next := d.guildSnapshot(g)
	body.Enabled.assign(&next.WidgetEnabled)
	body.Channel.assign(&next.WidgetChannelID)
	if err := d.saveGuild(g, next, d.bot.ID, c.log.Reason); err != nil {
		return nil, err
	}
	return d.getWidget(c)
}

const welcomeFeature = "WELCOME_SCREEN_ENABLED"

type welcomeScreen struct {
	Description *string          `json:"description"`
	Channels    []welcomeChannel `json:"welcome_channels"`
}

type welcomeChannel struct {
	ChannelID   ID     `json:"channel_id"`
	Description string `json:"description"`
	TagEmoji
}

func (d *Discord) getWelcomeScreen(c *call) (any, error) {
	g, err := d.guildFor(c, 0)
	switch {
	case err != nil:
		return nil, err
	case !g.hasFeature(welcomeFeature) && !g.permissions(d.bot.ID).Has(ManageGuild):
		return nil, errMissingPermissions
	case g.welcome.Channels == nil:
		return nil, errUnknownWelcomeScreen
	}
	return g.welcome, nil
}

func (d *Discord) patchWelcomeScreen(c *call) (any, error) {
	var body struct {
		Enabled     *bool                      `json:"enabled"`
		Description optional[*string]          `json:"description"`
		Channels    optional[[]welcomeChannel] `json:"welcome_channels"`
	}
	g, err := d.guildWithBody(c, ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	var f form
	f.text("description", valueOr(body.Description.value, ""), 0, 140)
	f.count("welcome_channels", len(body.Channels.value), 0, 5)
	for i, w := range body.Channels.value {
		f.text(index("welcome_channels", i)+".description", w.Description, 1, 50)
		f.require(g.channels.has(w.ChannelID), index("welcome_channels", i)+".channel_id", "CHANNEL_INVALID", "No such channel in this guild.")
	}
	if len(f) > 0 {
		return nil, f.err()
	}
	body.Description.assign(&g.welcome.Description)
	body.Channels.assign(&g.welcome.Channels)
	g.welcome.Channels = orEmpty(g.welcome.Channels)
	next := d.guildSnapshot(g)
	next.Features = withFeature(next.Features, welcomeFeature, valueOr(body.Enabled, g.hasFeature(welcomeFeature)))
	return g.welcome, d.saveGuild(g, next, d.bot.ID, c.log.Reason)
}

func (d *Discord) putIncidentActions(c *call) (any, error) {
	var body struct {
		Invites optional[time.Time] `json:"invites_disabled_until"`
		DMs     optional[time.Time] `json:"dms_disabled_until"`
	}
	g, err := d.guildWithBody(c, ManageGuild, &body)
	if err != nil {
		return nil, err
	}
	var f form
	for field, until := range map[string]time.Time{"invites_disabled_until": body.Invites.value, "dms_disabled_until": body.DMs.value} {
		f.require(until.Sub(d.Now()) <= 24*time.Hour, field, "DATE_TIME_TYPE_MAX", "At most 24 hours ahead.")
	}
	if len(f) > 0 {
		return nil, f.err()
	}
	next := d.guildSnapshot(g)
	body.Invites.assign(&next.InvitesPausedUntil)
	body.DMs.assign(&next.DMsPausedUntil)
	return next.wireIncidents(), d.saveGuild(g, next, d.bot.ID, c.log.Reason)
}

func (s *GuildSettings) wireIncidents() object {
	return object{"invites_disabled_until": timestamp(s.InvitesPausedUntil), "dms_disabled_until": timestamp(s.DMsPausedUntil)}
}

// listIntegrations has one entry, since the emulator has one application.
func (d *Discord) listIntegrations(c *call) (any, error) {
	g, err := d.guildFor(c, ManageGuild)
	if err != nil {
		return nil, err
	}
	return []object{{
		"id": g.botRoleID, "type": "discord", "name": d.config.BotName, "enabled": true, "scopes": []string{"applications.commands", "bot"},
		"account": object{"id": d.bot.ID, "name": d.config.BotName}, "user": d.users[g.ownerID].wire(),
		"application": picked(d.wireApplication(), "id name icon description summary type bot"),
	}}, nil
}
