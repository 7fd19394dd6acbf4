package emulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"
)

var _ = covers(area{
	name: "Interactions",
	routes: routes{
		RouteCallback: (*Discord).postCallback,
		RouteFollowUp: byToken((*Discord).postFollowUp, (*Discord).executeWebhook),
		"GET /webhooks/{application}/{token}/messages/{message}": byToken((*Discord).getReply, (*Discord).getWebhookMessage),
		RouteEditReply:   byToken((*Discord).patchReply, (*Discord).patchWebhookMessage),
		RouteDeleteReply: byToken((*Discord).deleteReply, (*Discord).deleteWebhookMessage),
	},
	events: []string{"INTERACTION_CREATE"},
})

// byToken serves a route that interactions share with ordinary webhooks.
func byToken(interaction, webhook handler) handler {
	return func(d *Discord, c *call) (any, error) {
		if c.id("application") == d.bot.ID {
			return interaction(d, c)
		}
		return webhook(d, c)
	}
}

func (d *Discord) postCallback(c *call) (any, error) {
	i := d.interactionByToken(c.request.PathValue("token"))
	if i == nil || i.ID != c.id("interaction") {
		return nil, errUnknownInteraction
	}
	withResponse := c.flag("with_response")
	if err := i.acknowledge(c); err != nil || !withResponse {
		return nil, err
	}
	callback := i.outcome.Callback
	summary := object{"id": i.ID, "type": i.Type}
	response := object{"interaction": summary}
	if m := d.messages[i.original]; m != nil {
		summary["response_message_id"], summary["response_message_loading"], summary["response_message_ephemeral"] = m.ID, m.Loading(), m.Private()
		if callback == CallbackMessage || callback == CallbackUpdate {
			response["resource"] = object{"type": callback, "message": d.wireMessage(m)}
		}
	}
	return response, nil
}

func (i *Interaction) acknowledge(c *call) error {
	switch {
	case i.outcome.Err != nil && c.log.Injected:
		return errUnknownInteraction
	case i.outcome.Err != nil:
		return errUnknownInteraction.as(LateAcknowledgement)
	case !i.pending() && (i.replyLost || c.log.Injected): // the bot cannot know, so it is right to try again
		return errAcknowledged
	case !i.pending():
		return errAcknowledged.as(DoubleAcknowledgement)
	}
	var body struct {
		Type CallbackType    `json:"type"`
		Data json.RawMessage `json:"data"`
	}
	if err := c.decode(&body); err != nil {
		return err
	}
	if allowed := i.callbacks(); !slices.Contains(allowed, body.Type) {
		return invalid("type", "BASE_TYPE_CHOICES", fmt.Sprintf("Value must be one of %v.", allowed))
	}
	if body.Data == nil {
		body.Data = []byte("null")
	}
	outcome := Outcome{Callback: body.Type, Latency: time.Since(i.Sent)}
	if err := i.perform(&outcome, body.Data, c.uploads); err != nil {
		return under("data", err)
	}
	i.replyLost = c.replyLost
	i.settle(outcome)
	if c.request == nil || c.log.Injected { // no answer follows, or it may be held up
		close(i.done)
	} else {
		c.acknowledged, c.handOver = i, bytes.Contains(body.Data, []byte(`"custom_id"`)) && len(i.d.attached()) == 0
	}
	return nil
}

// send writes the answer to a call. An interaction is done only once the answer to its callback is out, because
// some libraries start to listen for a click or a submission when they have read that. The one sign that they have
// is their closing the connection, so for an answer with a custom ID they are asked to.
func (c *call) send(w http.ResponseWriter, status int) {
	if c.handOver {
		c.header.Set("Connection", "close")
	}
	if len(c.log.Response) > 0 {
		c.header.Set("Content-Length", strconv.Itoa(len(c.log.Response)))
	}
	w.WriteHeader(status)
	_, _ = w.Write(c.log.Response) // the bot may be gone
	if c.acknowledged == nil {
		return
	}
	defer close(c.acknowledged.done)
	control := http.NewResponseController(w)
	if control.Flush() != nil || !c.handOver {
		return
	}
	if conn, _, err := control.Hijack(); err == nil {
		defer conn.Close()
		_ = conn.SetReadDeadline(time.Now().Add(time.Second)) // fails only if it is closed already
		_, _ = io.Copy(io.Discard, conn)
	}
}

func (i *Interaction) callbacks() []CallbackType {
	if i.Type == AutocompleteInteraction {
		return []CallbackType{CallbackChoices}
	}
	allowed := []CallbackType{CallbackMessage, CallbackDeferred}
	if i.MessageID != 0 {
		allowed = append(allowed, CallbackDeferredUpdate, CallbackUpdate)
	}
	if i.Type != ModalInteraction {
		allowed = append(allowed, CallbackModal)
	}
	return allowed
}

func (i *Interaction) perform(outcome *Outcome, data []byte, uploads []upload) error {
	switch outcome.Callback {
	case CallbackModal:
		outcome.Modal = new(Modal)
		if err := decode(data, outcome.Modal); err != nil {
			return err
		}
		return outcome.Modal.check()
	case CallbackChoices:
		var body struct {
			Choices []Choice `json:"choices"`
		}
		if err := decode(data, &body); err != nil {
			return err
		}
		check := commandCheck{form: new(form)}
		check.choices("choices", body.Choices, i.focused)
		outcome.Choices = body.Choices
		return check.err()
	case CallbackDeferredUpdate:
		i.original = i.MessageID
		return nil
	default:
		body := messageBody{uploads: uploads, fileLimit: i.fileLimit}
		if err := decode(data, &body); err != nil {
			return err
		}
		return i.show(outcome.Callback, body)
	}
}

// show makes the original response.
func (i *Interaction) show(callback CallbackType, body messageBody) (err error) {
	m := i.d.messages[i.MessageID]
	switch {
	case callback != CallbackUpdate:
		m, err = i.send(body, callback == CallbackDeferred)
	case m == nil:
		err = errUnknownMessage
	default:
		err = i.d.editInPlace(m, body)
	}
	if err == nil {
		i.original = m.ID
		i.touched(m)
	}
	return err
}

func (i *Interaction) send(body messageBody, placeholder bool) (*message, error) {
	d := i.d
	ch := d.channels[i.ChannelID]
	if ch == nil {
		return nil, errUnknownChannel
	}
	m := draft(ch, d.bot)
	m.Origin, m.metadata = new(i.Origin), new(i.metadata)
	m.metadata.OriginalID = i.original
	m.Flags, m.TTS = body.flags()&(FlagEphemeral|FlagSilent), body.TTS
	switch {
	case body.Reference != nil || len(body.StickerIDs) > 0:
		return nil, uncovered("message_reference and sticker_ids in the answer to an interaction")
	case i.Type != CommandInteraction || i.original != 0:
	case i.metadata.CommandType == SlashCommand:
		m.Type = MessageSlashAnswer
	default:
		m.Type = MessageContextMenuAnswer
		if target := d.messages[i.metadata.TargetID]; target != nil {
			m.reference = target.pointer()
		}
	}
	if err := i.limitGuest(m); err != nil {
		return nil, err
	}
	if placeholder {
		if body.flags()&^FlagEphemeral != 0 {
			return nil, invalid("flags", "MESSAGE_FLAGS_INVALID", "Only EPHEMERAL can be set on a deferred response.")
		}
		m.Flags |= FlagLoading
	} else if err := d.compose(m, body); err != nil {
		return nil, err
	}
	d.publish(m, nil)
	return m, nil
}

func (i *Interaction) touched(m *message) {
	if !slices.Contains(i.messages, m.ID) {
		i.messages.push(m.ID, keptPerInteraction)
	}
}

// webhookFor is the interaction whose token is in the path, if the token works now.
func (d *Discord) webhookFor(c *call) (*Interaction, error) {
	i := d.interactionByToken(c.request.PathValue("token"))
	c.flag("with_components") // an application's own webhook always takes them
	switch {
	case i == nil || d.Now().Sub(i.ID.Time()) > tokenLife:
		return nil, errExpiredToken
	case i.pending():
		return nil, errUnknownWebhook.as(NotAcknowledged)
	case i.outcome.Err != nil || i.Type == AutocompleteInteraction:
		return nil, errUnknownWebhook
	}
	c.interaction = i
	return i, nil
}

func (d *Discord) postFollowUp(c *call) (any, error) {
	i, err := d.webhookFor(c)
	if err != nil {
		return nil, err
	}
	c.flag("wait") // a follow-up always waits
	if m := d.messages[i.original]; m != nil && m.Loading() {
		return d.editFrom(c, m) // the first follow-up fills the placeholder, whose visibility stays
	}
	body, err := c.messageBody()
	if err != nil {
		return nil, err
	}
	m, err := i.send(body, false)
	if err != nil {
		return nil, err
	}
	i.touched(m)
	return d.wireMessage(m), nil
}

func (d *Discord) replyFor(c *call) (*Interaction, *message, error) {
	i, err := d.webhookFor(c)
	if err != nil {
		return nil, nil, err
	}
	id := c.id("message")
	if c.request.PathValue("message") == "@original" {
		id = i.original
	}
	m := d.messages[id]
	if m == nil || id != i.original && !slices.Contains(i.messages, id) {
		return nil, nil, errUnknownMessage
	}
	return i, m, nil
}

func (d *Discord) getReply(c *call) (any, error) {
	_, m, err := d.replyFor(c)
	if err != nil {
		return nil, err
	}
	return d.wireMessage(m), nil
}

func (d *Discord) patchReply(c *call) (any, error) {
	i, m, err := d.replyFor(c)
	if err != nil {
		return nil, err
	}
	edited, err := d.editFrom(c, m)
	if err == nil {
		i.touched(m)
	}
	return edited, err
}

func (d *Discord) deleteReply(c *call) (any, error) {
	_, m, err := d.replyFor(c)
	if err == nil {
		d.deleteMessages(m)
	}
	return nil, err
}
