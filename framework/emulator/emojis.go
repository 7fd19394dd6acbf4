package emulator

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var _ = covers(area{
	name: "Emoji",
	routes: routes{
		"GET /guilds/{guild}/emojis":                     (*Discord).listEmojis,
		"POST /guilds/{guild}/emojis":                    (*Discord).postEmoji,
		"GET /guilds/{guild}/emojis/{id}":                (*Discord).getEmoji,
		"PATCH /guilds/{guild}/emojis/{id}":              (*Discord).patchEmoji,
		"DELETE /guilds/{guild}/emojis/{id}":             (*Discord).removeEmoji,
		"GET /applications/{application}/emojis":         (*Discord).listEmojis,
		"POST /applications/{application}/emojis":        (*Discord).postEmoji,
		"GET /applications/{application}/emojis/{id}":    (*Discord).getEmoji,
		"PATCH /applications/{application}/emojis/{id}":  (*Discord).patchEmoji,
		"DELETE /applications/{application}/emojis/{id}": (*Discord).removeEmoji,
	},
	events: []string{"GUILD_EMOJIS_UPDATE"},
})

var (
	errNoSuchEmoji     = &apiError{status: 404, code: 10014, message: "Unknown Emoji"}
	errTooManyEmojis   = &apiError{status: 400, code: 30008, message: "Maximum number of emojis reached"}
	errTooManyAnimated = &apiError{status: 400, code: 30018, message: "Maximum number of animated emojis reached"}
	emojiName          = regexp.MustCompile(`^\w*$`)
)

// customEmoji belongs to a guild, or with no GuildID to the application.
type customEmoji struct {
	Emoji
	GuildID   ID   `json:"guild_id"`
	CreatorID ID   `json:"creator_id"`
	Roles     []ID `json:"roles"` // if any, only their members may use it
}

// AddEmoji gives a guild a custom emoji and returns it with its ID.
func (d *Discord) AddEmoji(guildID ID, emoji Emoji) (Emoji, error) {
	err := d.changeGuild(guildID, func(g *guild) error {
		emoji.ID = d.newID()
		d.saveEmoji(g, customEmoji{Emoji: emoji, GuildID: g.id, CreatorID: g.ownerID})
		return nil
	})
	return emoji, err
}

// DeleteEmoji removes a custom emoji. Reactions with it stay, and their events then carry no name.
func (d *Discord) DeleteEmoji(guildID, emoji ID) error {
	return d.changeGuild(guildID, func(g *guild) error {
		if !g.emojis.has(emoji) {
			return missing("emoji", emoji)
		}
		d.deleteEmoji(g, emoji)
		return nil
	})
}

// emojisOf is a guild's emoji, or for nil the application's.
func (d *Discord) emojisOf(g *guild) *idSet {
	if g == nil {
		return &d.app.Emojis
	}
	return &g.emojis
}

func (d *Discord) saveEmoji(g *guild, e customEmoji) {
	d.emojis[e.ID] = e
	d.emojisOf(g).add(e.ID)
	d.emojisChanged(g)
}

func (d *Discord) deleteEmoji(g *guild, id ID) {
	delete(d.emojis, id)
	d.emojisOf(g).remove(id)
	d.emojisChanged(g)
}

func (d *Discord) emojisChanged(g *guild) {
	if g != nil {
		d.guildEvent(g, IntentExpressions, "GUILD_EMOJIS_UPDATE", object{"guild_id": g.id, "emojis": d.wireEmojis(g)})
	}
}

// mayUseEmoji checks a custom emoji's roles, and that one from elsewhere is allowed in the channel.
func (d *Discord) mayUseEmoji(ch *channel, user, emoji ID) bool {
	e := d.emojis[emoji]
	home := d.guilds[e.GuildID]
	if home == nil {
		return user == d.bot.ID
	}
	if roles := home.existingRoles(e.Roles); len(roles) > 0 && !home.holdsAny(user, roles) {
		return false
	}
	return home == ch.guild || d.permissionsIn(ch, user).Has(UseExternalEmojis)
}

func (g *guild) holdsAny(user ID, roles []ID) bool {
	return slices.ContainsFunc(roles, func(role ID) bool { return role == g.id || slices.Contains(g.members[user].Roles, role) })
}

func (e customEmoji) wire() object {
	return object{"id": e.ID, "name": e.Name, "animated": e.Animated, "roles": orEmpty(e.Roles), "require_colons": true, "managed": false, "available": true}
}

func (d *Discord) wireEmojis(g *guild) []object {
	return mapped(g.emojis, func(id ID) object { return d.emojis[id].wire() })
}

// credited names who made an emoji, sticker or sound, if the bot may know.
func (d *Discord) credited(g *guild, out object, creator ID) object {
	if g == nil || g.permissions(d.bot.ID)&(CreateGuildExpressions|ManageGuildExpressions) != 0 {
		out["user"] = d.users[creator].wire()
	}
	return out
}

// mayAlterExpression lets the bot change its own with either permission, and another's only as a manager.
func (d *Discord) mayAlterExpression(g *guild, creator ID) error {
	switch {
	case g == nil, creator == d.bot.ID && g.permissions(d.bot.ID).Has(CreateGuildExpressions):
		return nil
	case !g.permissions(d.bot.ID).Has(ManageGuildExpressions):
		return errMissingPermissions
	}
	return d.secondFactor(g, ManageGuildExpressions)
}

// emojiOwnerFor is the guild in the path, or nil for the application.
func (d *Discord) emojiOwnerFor(c *call, needed Permissions) (*guild, error) {
	if c.request.PathValue("guild") != "" {
		return d.guildFor(c, needed)
	}
	return nil, d.ownApplication(c)
}

func (d *Discord) emojiFor(c *call) (*guild, customEmoji, error) {
	g, err := d.emojiOwnerFor(c, 0)
	if err == nil && !d.emojisOf(g).has(c.id("id")) {
		err = errNoSuchEmoji
	}
	return g, d.emojis[c.id("id")], err
}

func (d *Discord) listEmojis(c *call) (any, error) {
	g, err := d.emojiOwnerFor(c, 0)
	if err != nil {
		return nil, err
	}
	list := mapped(*d.emojisOf(g), func(id ID) object { return d.credited(g, d.emojis[id].wire(), d.emojis[id].CreatorID) })
	if g == nil {
		return object{"items": list}, nil
	}
	return list, nil
}

func (d *Discord) getEmoji(c *call) (any, error) {
	g, e, err := d.emojiFor(c)
	if err != nil {
		return nil, err
	}
	return d.credited(g, e.wire(), e.CreatorID), nil
}

type emojiBody struct {
	Name  optional[string] `json:"name"`
	Roles optional[[]ID]   `json:"roles"`
}

func (d *Discord) applyEmoji(f *form, g *guild, body emojiBody, e *customEmoji) {
	body.Name.assign(&e.Name)
	f.text("name", e.Name, 2, 32)
	f.require(emojiName.MatchString(e.Name), "name", "STRING_TYPE_REGEX", "String value did not match validation regex.")
	if g != nil {
		body.Roles.assign(&e.Roles)
		e.Roles = g.existingRoles(e.Roles)
		return
	}
	taken := slices.ContainsFunc(d.app.Emojis, func(id ID) bool { return id != e.ID && d.emojis[id].Name == e.Name })
	f.require(!taken, "name", "APPLICATION_EMOJI_NAME_ALREADY_TAKEN", "An emoji with this name already exists for this application.")
}

func (d *Discord) postEmoji(c *call) (any, error) {
	var body struct {
		emojiBody
		Image string `json:"image"`
	}
	g, err := d.emojiOwnerFor(c, CreateGuildExpressions)
	if err == nil {
		err = c.decode(&body)
	}
	if err != nil {
		return nil, err
	}
	var f form
	e := customEmoji{GuildID: c.id("guild"), CreatorID: d.bot.ID}
	f.present(body.Image != "", "image")
	e.Animated = strings.HasPrefix(f.imageHash("image", body.Image, 256<<10), "a_")
	d.applyEmoji(&f, g, body.emojiBody, &e)
	alike := without(*d.emojisOf(g), func(id ID) bool { return g != nil && d.emojis[id].Animated != e.Animated })
	switch {
	case len(f) > 0:
		return nil, f.err()
	case g != nil && len(alike) >= 50 && e.Animated:
		return nil, errTooManyAnimated
	case g != nil && len(alike) >= 50, len(alike) >= 2000:
		return nil, errTooManyEmojis
	}
	e.ID = d.newID()
	d.saveEmoji(g, e)
	d.audit(c, g, AuditEntry{Action: auditEmojiCreate, TargetID: e.ID, Changes: changes(nil, e, "name")})
	return reply{http.StatusCreated, d.credited(g, e.wire(), e.CreatorID)}, nil
}

func (d *Discord) patchEmoji(c *call) (any, error) {
	var body emojiBody
	g, old, err := d.emojiFor(c)
	if err == nil {
		err = cmp.Or(d.mayAlterExpression(g, old.CreatorID), c.decode(&body))
	}
	if err != nil {
		return nil, err
	}
	var f form
	e := old
	if d.applyEmoji(&f, g, body, &e); len(f) > 0 {
		return nil, f.err()
	}
	d.saveEmoji(g, e)
	d.audit(c, g, AuditEntry{Action: auditEmojiUpdate, TargetID: e.ID, Changes: changes(old, e, "name")})
	return d.credited(g, e.wire(), e.CreatorID), nil
}

func (d *Discord) removeEmoji(c *call) (any, error) {
	g, e, err := d.emojiFor(c)
	if err == nil {
		err = d.mayAlterExpression(g, e.CreatorID)
	}
	if err == nil {
		d.deleteEmoji(g, e.ID)
		d.audit(c, g, AuditEntry{Action: auditEmojiDelete, TargetID: e.ID, Changes: changes(e, nil, "name")})
	}
	return nil, err
}
