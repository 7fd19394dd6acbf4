package emulator

import (
	"cmp"
	"slices"
)

// A webhook's other routes have the same shape as an interaction's: see [byToken].
var _ = covers(area{
	name:   "Webhooks",
	routes: routes{"POST /webhooks/{application}/{token}/slack": (*Discord).executeSlackWebhook},
})

var (
	errForumNeedsThread = &apiError{status: 400, code: 220001, message: "Webhooks posted to forum channels must have a thread_name or thread_id"}
	errThreadNameAndID  = &apiError{status: 400, code: 220002, message: "Webhooks posted to forum channels cannot have both a thread_name and thread_id"}
	errNotForum         = &apiError{status: 400, code: 220003, message: "Webhooks can only create threads in forum channels"}
)

type webhookBody struct {
	messageBody
	Username    string `json:"username"`
	AvatarURL   string `json:"avatar_url"`
	ThreadName  string `json:"thread_name"`
	AppliedTags []ID   `json:"applied_tags"`
}

// hookChannel is the webhook in the path, and its channel or the thread in the query.
func (d *Discord) hookChannel(c *call) (webhook, *channel, error) {
	w, err := d.hookFor(c)
	var f form
	threadID := cmp.Or(c.ids(&f, "thread_id")...)
	ch := d.channels[cmp.Or(threadID, w.ChannelID)]
	if err = cmp.Or(err, f.err()); err == nil && threadID != 0 && (ch == nil || ch.ParentID != w.ChannelID) {
		err = errUnknownChannel
	}
	return w, ch, err
}

// limitComponents applies the rule for a webhook that the application does not own.
func (d *Discord) limitComponents(c *call, w webhook, body *messageBody) error {
	switch asked := c.flag("with_components"); {
	case w.applicationID(d) != 0:
	case !asked:
		body.Components = optional[[]Component]{}
	case slices.ContainsFunc(Flatten(body.Components.value), func(c Component) bool { return c.CustomID != "" }):
		return invalid("components", "COMPONENT_INTERACTIVE_NOT_ALLOWED", "Only an application's own webhook can send interactive components.")
	}
	return nil
}

func (d *Discord) executeWebhook(c *call) (any, error) {
	body := webhookBody{messageBody: messageBody{uploads: c.uploads}}
	m, err := d.postAsWebhook(c, &body, func() error { return c.decode(&body) })
	if err != nil || !c.flag("wait") {
		return nil, err
	}
	return d.wireMessage(m), nil
}

func (d *Discord) executeSlackWebhook(c *call) (any, error) {
	var body webhookBody
	c.flag("wait") // the answer is the same
	_, err := d.postAsWebhook(c, &body, func() error {
		var slack struct {
			Text     string `json:"text"`
			Username string `json:"username"`
			IconURL  string `json:"icon_url"`
		}
		err := c.decode(&slack)
		body.Content.value, body.Username, body.AvatarURL = slack.Text, slack.Username, slack.IconURL
		return err
	})
	return "ok", err
}

// postAsWebhook has read fill in the body once the token has been accepted.
func (d *Discord) postAsWebhook(c *call, body *webhookBody, read func() error) (*message, error) {
	w, ch, err := d.hookChannel(c)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(read(), d.limitComponents(c, w, &body.messageBody)); err != nil {
		return nil, err
	}
	author := User{ID: w.ID, Username: cmp.Or(body.Username, w.Name), Bot: true}
	body.avatarURL = body.AvatarURL
	var f form
	f.webhookName("username", author.Username)
	switch {
	case len(f) > 0:
		return nil, f.err()
	case body.Reference != nil || len(body.StickerIDs) > 0:
		return nil, uncovered("message_reference and sticker_ids from a webhook")
	case body.ThreadName == "" && ch.Type.IsForum():
		return nil, errForumNeedsThread
	case body.ThreadName == "" && ch.Locked:
		return nil, errLocked
	case body.ThreadName == "":
		return d.send(ch, author, body.messageBody)
	case !d.channels[w.ChannelID].Type.IsForum():
		return nil, errNotForum
	case ch.Type.IsThread():
		return nil, errThreadNameAndID
	}
	post, err := d.startThread(ch, author, nil, threadBody{Name: body.ThreadName, AppliedTags: body.AppliedTags, Message: &body.messageBody}, "")
	if err != nil {
		return nil, err
	}
	return d.messages[post.ID], nil
}

func (d *Discord) hookMessage(c *call) (webhook, *message, error) {
	w, ch, err := d.hookChannel(c)
	m := d.messages[c.id("message")]
	if err == nil && (m == nil || m.channel != ch || m.WebhookID != w.ID) {
		err = errUnknownMessage
	}
	return w, m, err
}

func (d *Discord) getWebhookMessage(c *call) (any, error) {
	_, m, err := d.hookMessage(c)
	if err != nil {
		return nil, err
	}
	return d.wireMessage(m), nil
}

func (d *Discord) patchWebhookMessage(c *call) (any, error) {
	w, m, err := d.hookMessage(c)
	if err != nil {
		return nil, err
	}
	body, err := c.messageBody()
	if err := cmp.Or(err, d.mayChange(m, w.ID), d.limitComponents(c, w, &body)); err != nil {
		return nil, err
	}
	if err := d.editInPlace(m, body); err != nil {
		return nil, err
	}
	return d.wireMessage(m), nil
}

func (d *Discord) deleteWebhookMessage(c *call) (any, error) {
	_, m, err := d.hookMessage(c)
	if err == nil {
		d.deleteMessages(m)
	}
	return nil, err
}
