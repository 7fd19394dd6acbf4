package emulator

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

var _ = covers(area{
	name: "Messages",
	routes: routes{
		RouteListMessages:  (*Discord).listMessages,
		RouteCreateMessage: (*Discord).postMessage,
		"GET /channels/{channel}/messages/{message}": (*Discord).getMessage,
		RouteEditMessage:   (*Discord).patchMessage,
		RouteDeleteMessage: (*Discord).removeMessage,
		"POST /channels/{channel}/messages/bulk-delete": (*Discord).bulkDelete,
		"POST /channels/{channel}/typing":               (*Discord).postTyping,
	},
	events: []string{"MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_DELETE", "MESSAGE_DELETE_BULK", "TYPING_START"},
})

// The intents for TYPING_START.
const (
	IntentTyping   Intents = 1 << 11
	IntentDMTyping Intents = 1 << 14
)

// NonceWindow is how long enforce_nonce remembers a message. Discord says only "a few minutes".
const NonceWindow = 3 * time.Minute

type usedNonce struct {
	nonce   string
	message ID
}

// readable is a message as a REST call returns it, which depends on the application's switches.
func (d *Discord) readable(m *message) wireMessage {
	return d.wireReadable(m, ^d.config.DisallowedIntents)
}

func (d *Discord) listMessages(c *call) (any, error) {
	ch, err := d.historyFor(c, 0)
	if err != nil {
		return nil, err
	}
	p, err := c.page(50, 100)
	if err != nil {
		return nil, err
	}
	var ids idSet
	switch {
	case !d.permissionsIn(ch, d.bot.ID).Has(ReadMessageHistory):
	case p.around != 0:
		ids = slices.Concat(ch.public.before(p.around, p.limit/2), ch.public.after(p.around-1, p.limit-p.limit/2))
	case p.forward:
		ids = ch.public.after(p.after, p.limit)
	default:
		ids = ch.public.before(p.before, p.limit)
	}
	newestFirst := mapped(ids, func(id ID) wireMessage { return d.readable(d.messages[id]) })
	slices.Reverse(newestFirst)
	return newestFirst, nil
}

func (d *Discord) getMessage(c *call) (any, error) {
	m, err := d.messageFor(c, ReadMessageHistory)
	if err != nil {
		return nil, err
	}
	return d.readable(m), nil
}

func (d *Discord) postMessage(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	body, err := c.messageBody()
	if err != nil {
		return nil, err
	}
	if err := d.maySend(ch, d.bot.ID, body); err != nil {
		return nil, err
	}
	if string(body.Nonce) == "null" {
		body.Nonce = nil
	}
	nonce := strings.Trim(string(body.Nonce), `"`)
	if length(nonce) > 25 {
		return nil, invalid("nonce", "NONCE_TYPE_TOO_LONG", "Must be 25 or fewer characters long.")
	}
	m := d.messages[d.nonces[nonce]]
	if !body.EnforceNonce || m == nil || d.Now().Sub(m.Timestamp) > NonceWindow {
		if m, err = d.send(ch, d.bot, body); err != nil {
			return nil, err
		}
		d.rememberNonce(nonce, m.ID)
	}
	out := d.wireMessage(m)
	out.Nonce = body.Nonce
	return out, nil
}

func (d *Discord) rememberNonce(nonce string, message ID) {
	if nonce == "" {
		return
	}
	d.nonces[nonce] = message
	if oldest, full := d.recentNonces.push(usedNonce{nonce, message}, d.config.Retain); full && d.nonces[oldest.nonce] == oldest.message {
		delete(d.nonces, oldest.nonce)
	}
}

func (d *Discord) patchMessage(c *call) (any, error) {
	m, err := d.messageFor(c, 0)
	if err == nil {
		err = d.mayChange(m, d.bot.ID)
	}
	switch {
	case err != nil:
		return nil, err
	case m.Author.ID != d.bot.ID:
		return d.suppressEmbeds(c, m)
	}
	return d.editFrom(c, m)
}

// suppressEmbeds is the one edit that a moderator can make to the message of another.
func (d *Discord) suppressEmbeds(c *call, m *message) (any, error) {
	body, err := c.messageBody()
	switch {
	case err != nil:
		return nil, err
	case body.Flags == nil || body.Content.set || body.Embeds.set || body.Components.set || body.Attachments.set || len(body.uploads) > 0:
		return nil, errNotAuthor
	case !d.permissionsIn(m.channel, d.bot.ID).Has(ManageMessages):
		return nil, errMissingPermissions
	case d.secondFactor(m.channel.guild, ManageMessages) != nil:
		return nil, errTwoFactor
	}
	m.Flags = m.Flags&^FlagSuppressEmbeds | *body.Flags&FlagSuppressEmbeds
	d.messageEvent(m, "MESSAGE_UPDATE", nil)
	return d.readable(m), nil
}

func (d *Discord) editFrom(c *call, m *message) (any, error) {
	body, err := c.messageBody()
	if err != nil {
		return nil, err
	}
	if err := d.editInPlace(m, body); err != nil {
		return nil, err
	}
	return d.wireMessage(m), nil
}

// editInPlace is edit for a bot that may believe that it is choosing the message's visibility.
func (d *Discord) editInPlace(m *message, body messageBody) error {
	err := d.edit(m, body)
	if err == nil && body.flags()&FlagEphemeral != 0 && !m.Private() {
		d.violate(VisibilityIgnored, "message "+m.ID.String()+" is public, and no edit or follow-up can make it private")
	}
	return err
}

func (d *Discord) removeMessage(c *call) (any, error) {
	m, err := d.messageFor(c, 0)
	if err != nil {
		return nil, err
	}
	return nil, d.deleteAs(d.bot.ID, m, c.log.Reason)
}

func (d *Discord) postTyping(c *call) (any, error) {
	ch, err := d.channelFor(c, 0)
	if err != nil {
		return nil, err
	}
	return nil, d.startTyping(ch, d.bot.ID)
}

func (d *Discord) bulkDelete(c *call) (any, error) {
	ch, err := d.channelFor(c, ManageMessages)
	if err != nil {
		return nil, err
	}
	var body struct {
		Messages []ID `json:"messages"`
	}
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	var f form
	f.count("messages", len(body.Messages), 2, 100)
	f.require(len(sortedSet(body.Messages)) == len(body.Messages), "messages", "SET_TYPE_ALREADY_CONTAINS_VALUE", "The set already contains this value")
	if err := f.err(); err != nil {
		return nil, err
	}
	var doomed []*message
	for _, id := range body.Messages {
		if d.Now().Sub(id.Time()) > 14*24*time.Hour {
			return nil, errTooOldToBulkDelete
		}
		if ch.public.has(id) {
			doomed = append(doomed, d.messages[id])
		}
	}
	d.deleteMessages(doomed...)
	d.audit(c, ch.guild, AuditEntry{Action: auditMessageBulkDelete, TargetID: ch.ID, Options: map[string]string{"count": strconv.Itoa(len(doomed))}})
	return nil, nil
}
