package emulator

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
)

var _ = covers(area{
	name: "Webhooks",
	routes: routes{
		"GET /guilds/{guild}/webhooks":           (*Discord).listGuildWebhooks,
		"GET /channels/{channel}/webhooks":       (*Discord).listChannelWebhooks,
		"POST /channels/{channel}/webhooks":      (*Discord).postWebhook,
		"GET /webhooks/{application}":            (*Discord).getWebhook,
		"PATCH /webhooks/{application}":          (*Discord).patchWebhook,
		"DELETE /webhooks/{application}":         (*Discord).deleteWebhook,
		"GET /webhooks/{application}/{token}":    (*Discord).getWebhook,
		"PATCH /webhooks/{application}/{token}":  (*Discord).patchWebhook,
		"DELETE /webhooks/{application}/{token}": (*Discord).deleteWebhook,
	},
	events: []string{"WEBHOOKS_UPDATE"},
})

// IntentWebhooks is the intent for WEBHOOKS_UPDATE.
const IntentWebhooks Intents = 1 << 5

const maxWebhooks = 15

var errTooManyWebhooks = &apiError{status: 400, code: 30007, message: "Maximum number of webhooks reached (15)"}

// Webhook posts in a channel under a name of its own.
type Webhook struct {
	ID        ID     `json:"id"`
	ChannelID ID     `json:"channel_id"`
	Name      string `json:"name"`
	CreatorID ID     `json:"creator_id"`
	// SourceID is the announcement channel that the webhook follows. Such a one has no Token.
	SourceID ID     `json:"source_id,omitempty"`
	Token    string `json:"token,omitempty"`
}

type webhook struct {
	Webhook
	avatar string // its hash
}

// AddWebhook creates a webhook as the guild's owner would in the channel's settings.
func (d *Discord) AddWebhook(channelID ID, name string) (Webhook, error) {
	d.mu.Lock()
	defer d.unlock()
	ch := d.channels[channelID]
	if ch == nil || ch.guild == nil {
		return Webhook{}, missing("guild channel", channelID)
	}
	w, err := d.createWebhook(ch, webhook{Webhook: Webhook{Name: name, CreatorID: ch.guild.ownerID}}, "")
	return w.Webhook, err
}

// Webhooks lists a channel's webhooks in order of creation.
func (d *Discord) Webhooks(channelID ID) []Webhook {
	d.mu.Lock()
	defer d.mu.Unlock()
	return mapped(d.webhooksIn(channelID), func(w webhook) Webhook { return w.Webhook })
}

func (d *Discord) findWebhooks(match func(webhook) bool) []webhook {
	all := slices.SortedFunc(maps.Values(d.webhooks), func(a, b webhook) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(all, func(w webhook) bool { return !match(w) })
}

func (d *Discord) webhooksIn(channelID ID) []webhook {
	return d.findWebhooks(func(w webhook) bool { return w.ChannelID == channelID })
}

func (w webhook) applicationID(d *Discord) ID {
	if w.CreatorID == d.bot.ID && w.SourceID == 0 {
		return d.bot.ID
	}
	return 0
}

func (d *Discord) wireWebhook(w webhook) object {
	const incoming, follower = 1, 2
	out := object{
		"id": w.ID, "type": incoming, "name": w.Name, "avatar": orNull(w.avatar), "application_id": w.applicationID(d),
		"channel_id": w.ChannelID, "guild_id": d.channels[w.ChannelID].GuildID, "user": d.users[w.CreatorID].wire(),
	}
	if source := d.channels[w.SourceID]; source != nil {
		out["type"], out["source_channel"] = follower, object{"id": source.ID, "name": source.Name}
		out["source_guild"] = object{"id": source.GuildID, "name": source.guild.name, "icon": nil}
	} else {
		out["token"], out["url"] = w.Token, d.URL()+"/webhooks/"+w.ID.String()+"/"+w.Token
	}
	return out
}

func (d *Discord) wireWebhookAuthor(m *message) object {
	return object{
		"id": m.Author.ID, "username": m.Author.Username, "avatar": orNull(cmp.Or(pictureHash(m.AvatarURL), d.webhooks[m.WebhookID].avatar)),
		"bot": true, "discriminator": "0000", "global_name": nil, "public_flags": 0, "flags": 0, "primary_guild": nil,
	}
}

func pictureHash(picture string) string {
	if picture == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(picture))
	return hex.EncodeToString(sum[:16])
}

func (f *form) webhookName(path, name string) {
	f.text(path, strings.TrimSpace(name), 1, 80)
	for _, word := range []string{"clyde", "discord"} {
		f.require(!strings.Contains(strings.ToLower(name), word), path, "USERNAME_INVALID_CONTAINS", `Username cannot contain "`+word+`"`)
	}
}

func (d *Discord) takesWebhook(ch *channel) error {
	switch {
	case ch.Type.IsThread() || ch.Type == ChannelCategory:
		return errChannelType
	case len(d.webhooksIn(ch.ID)) >= maxWebhooks:
		return errTooManyWebhooks
	}
	return nil
}

func (d *Discord) createWebhook(ch *channel, w webhook, reason string) (webhook, error) {
	var f form
	if w.SourceID == 0 {
		f.webhookName("name", w.Name)
		w.Token = (rand.Text() + rand.Text() + rand.Text())[:68] // libraries check the length
	}
	if err := cmp.Or(d.takesWebhook(ch), f.err()); err != nil {
		return webhook{}, err
	}
	w.ID, w.ChannelID = d.newID(), ch.ID
	d.webhooks[w.ID] = w
	d.webhooksEvent(ch)
	d.auditAs(w.CreatorID, ch.guild, AuditEntry{Action: auditWebhookCreate, TargetID: w.ID, Reason: reason, Changes: changes(nil, w.audited())})
	return w, nil
}

func (w webhook) audited() object {
	return object{"name": w.Name, "channel_id": w.ChannelID, "avatar_hash": orNull(w.avatar)}
}

func (d *Discord) webhooksEvent(ch *channel) {
	d.guildEvent(ch.guild, IntentWebhooks, "WEBHOOKS_UPDATE", object{"guild_id": ch.GuildID, "channel_id": ch.ID})
}

func (d *Discord) listGuildWebhooks(c *call) (any, error) {
	g, err := d.guildFor(c, ManageWebhooks)
	if err != nil {
		return nil, err
	}
	return mapped(d.findWebhooks(func(w webhook) bool { return g.channels.has(w.ChannelID) }), d.wireWebhook), nil
}

func (d *Discord) listChannelWebhooks(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageWebhooks)
	if err != nil {
		return nil, err
	}
	return mapped(d.webhooksIn(ch.ID), d.wireWebhook), nil
}

func (d *Discord) postWebhook(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageWebhooks)
	if err != nil {
		return nil, err
	}
	var body struct {
		Name   string `json:"name"`
		Avatar string `json:"avatar"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	w, err := d.createWebhook(ch, webhook{Webhook{Name: body.Name, CreatorID: d.bot.ID}, pictureHash(body.Avatar)}, c.log.Reason)
	if err != nil {
		return nil, err
	}
	return d.wireWebhook(w), nil
}

func (c *call) hasToken() bool { return c.request.PathValue("token") != "" }

// hookFor is the webhook in the path, if the path has its token or the bot may manage it.
func (d *Discord) hookFor(c *call) (webhook, error) {
	w, ok := d.webhooks[c.id("application")]
	switch {
	case !ok:
		return w, errUnknownWebhook
	case c.hasToken() && c.request.PathValue("token") != w.Token:
		return w, errExpiredToken
	case c.hasToken() || w.applicationID(d) != 0 && strings.HasPrefix(c.log.Route, "GET"):
	case !d.permissionsIn(d.channels[w.ChannelID], d.bot.ID).Has(ManageWebhooks):
		return w, errMissingPermissions
	default:
		return w, d.secondFactor(d.channels[w.ChannelID].guild, ManageWebhooks)
	}
	return w, nil
}

func (d *Discord) getWebhook(c *call) (any, error) {
	w, err := d.hookFor(c)
	if err != nil {
		return nil, err
	}
	out := d.wireWebhook(w)
	if c.hasToken() {
		delete(out, "user")
	}
	return out, nil
}

func (d *Discord) patchWebhook(c *call) (any, error) {
	old, err := d.hookFor(c)
	if err != nil {
		return nil, err
	}
	var body struct {
		Name      *string          `json:"name"`
		Avatar    optional[string] `json:"avatar"`
		ChannelID ID               `json:"channel_id"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	w := old
	w.Name, w.ChannelID = valueOr(body.Name, w.Name), cmp.Or(body.ChannelID, w.ChannelID)
	if body.Avatar.set {
		w.avatar = pictureHash(body.Avatar.value)
	}
	var f form
	f.webhookName("name", w.Name)
	f.require(!c.hasToken() || body.ChannelID == 0, "channel_id", "WEBHOOK_CHANNEL_INVALID", "A token cannot move its webhook.")
	from, to := d.channels[old.ChannelID], d.channels[w.ChannelID]
	switch {
	case len(f) > 0:
		return nil, f.err()
	case to == from:
	case to == nil || to.guild != from.guild:
		return nil, errUnknownChannel
	case !d.permissionsIn(to, d.bot.ID).Has(ManageWebhooks):
		return nil, errMissingPermissions
	default:
		if err := d.takesWebhook(to); err != nil {
			return nil, err
		}
		d.webhooksEvent(from)
	}
	d.webhooks[w.ID] = w
	d.webhooksEvent(to)
	out := d.wireWebhook(w)
	if c.hasToken() {
		delete(out, "user")
	} else {
		d.audit(c, to.guild, AuditEntry{Action: auditWebhookUpdate, TargetID: w.ID, Changes: changes(old.audited(), w.audited())})
	}
	return out, nil
}

func (d *Discord) deleteWebhook(c *call) (any, error) {
	w, err := d.hookFor(c)
	if err != nil {
		return nil, err
	}
	ch := d.channels[w.ChannelID]
	delete(d.webhooks, w.ID)
	d.webhooksEvent(ch)
	if !c.hasToken() {
		d.audit(c, ch.guild, AuditEntry{Action: auditWebhookDelete, TargetID: w.ID, Changes: changes(w.audited(), nil)})
	}
	return nil, nil
}
