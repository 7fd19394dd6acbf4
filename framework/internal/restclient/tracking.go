package restclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

const (
	// revokeTimeout bounds the clean-up after a deletion, which outlives its caller's context.
	revokeTimeout = 5 * time.Second
	// TokenLife is how long after an interaction its token works.
	TokenLife = 15 * time.Minute
)

// IDs is the part of [componentstore.Store] that sending needs.
type IDs interface {
	Commit(ctx context.Context, customIDs ...string) error
	StartSend(ctx context.Context, customIDs ...string) (componentstore.Send, error)
	FinishSend(send componentstore.Send, outcome componentstore.Outcome, message componentstore.Message)
	RevokeMessages(ctx context.Context, messageIDs ...uint64) (int, error)
	DueWithin(ctx context.Context, messageID uint64, limit time.Duration) (bool, error)
}

// shown reads a message from any reply that holds one.
type shown struct {
	ID          snowflake.ID         `json:"id"`
	ChannelID   snowflake.ID         `json:"channel_id"`
	GuildID     snowflake.ID         `json:"guild_id"`
	Flags       discord.MessageFlags `json:"flags"`
	Interaction struct {
		ID snowflake.ID `json:"id"`
	} `json:"interaction_metadata"`
	Resource *shown `json:"resource"` // in a callback's reply
	Message  *shown `json:"message"`  // in a resource or a forum post
}

// sendTracked sends, and tells the store which IDs and messages appeared or went.
func (c *Client) sendTracked(ctx context.Context, call *call) ([]byte, error) {
	if c.config.IDs == nil {
		return c.deliver(ctx, call)
	}
	if body := call.body; body.message && (len(body.CustomIDs) > 0 || body.edits && body.setsComponents) {
		return c.show(ctx, call)
	}
	doomed := c.doomedBy(ctx, call)
	reply, err := c.deliver(ctx, call)
	if err == nil && len(doomed) > 0 {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), revokeTimeout)
		defer cancel()
		if _, err := c.config.IDs.RevokeMessages(ctx, doomed...); err != nil {
			c.config.Log.WarnContext(ctx, "could not revoke the IDs of deleted messages", "error", err)
		}
	}
	return reply, err
}

func (c *Client) deliver(ctx context.Context, call *call) ([]byte, error) {
	reply, err := c.send(ctx, call)
	if errors.Is(err, errLanded) {
		return c.lostReply(ctx, call), nil
	}
	return reply, err
}

// show sends a message that has IDs, or an edit that may take some away.
func (c *Client) show(ctx context.Context, call *call) (reply []byte, err error) {
	added := call.body.CustomIDs
	if host := call.host(); host != nil { // the click has just heated those that are on it
		added = slices.DeleteFunc(slices.Clone(added), func(id string) bool { return wire.Find(host.Components, id) != nil })
	}
	send, err := c.config.IDs.StartSend(ctx, added...)
	send.UUIDs = call.body.CustomIDs
	if err != nil {
		err = fmt.Errorf("nothing was sent, because its component IDs could not be checked: %w", err)
	} else if err = c.refuseDead(ctx, call, send.Dead); err == nil {
		call.askForMessage()
		reply, err = c.deliver(ctx, call)
	}

	outcome := componentstore.Posted
	switch {
	case err != nil && call.doubtful:
		outcome = componentstore.Unknown
	case err != nil:
		outcome = componentstore.Refused
	case call.body.edits || call.route.action == editMessage:
		outcome = componentstore.Edited
	}
	message := call.destination(reply)
	if err == nil { // or it is not known whether the message is private
		message.ApplicationID = uint64(c.applicationID)
	}
	c.config.IDs.FinishSend(send, outcome, message)
	return reply, err
}

// host returns the message that a callback edits, as it was at the click.
func (call *call) host() *wire.Message {
	if call.route.action == answerInteraction && call.body.edits {
		return call.place.Host
	}
	return nil
}

// refuseDead fails a call that would offer a component which can only answer that it has expired.
// One that is disabled may go, and so may one that an edit merely leaves in place.
func (c *Client) refuseDead(ctx context.Context, call *call, dead []string) error {
	if len(dead) == 0 {
		return nil
	}
	payload := call.body.Bytes
	if call.body.ContentType != contentTypeJSON {
		payload, _, _ = splitMultipart(&discord.MultipartBuffer{Buffer: bytes.NewBuffer(payload), ContentType: call.body.ContentType})
	}
	enabled := customIDs(payload)
	dead = slices.DeleteFunc(slices.Clone(dead), func(id string) bool { return !enabled[id] })
	if len(dead) > 0 && call.route.action == editMessage {
		var current json.RawMessage
		if err := c.getMessage(ctx, call, &current); err != nil {
			return err
		}
		enabled = customIDs(current)
		dead = slices.DeleteFunc(dead, func(id string) bool { return enabled[id] })
	}
	if len(dead) == 0 {
		return nil
	}
	return fmt.Errorf("nothing was sent, because the custom ID %s has expired, was revoked or went with its message; "+
		"generate a new one, or disable its component: %w", strings.Join(dead, ", "), componentstore.ErrNotFound)
}

// customIDs tells of each custom ID in a request or a message whether its component is enabled.
func customIDs(encoded []byte) map[string]bool {
	var tree any
	_ = json.Unmarshal(encoded, &tree) // what is not JSON has none
	enabled := map[string]bool{}
	eachComponent(tree, func(component map[string]any) {
		if id, ok := component["custom_id"].(string); ok {
			enabled[id] = component["disabled"] != true
		}
	})
	return enabled
}

// GiveUp reports the IDs of a message as refused, when it has failed before it could be sent.
// It does no harm after an attempt to send it.
func (c *Client) GiveUp(value any) {
	encoded, err := encodeJSON(value)
	if err != nil || c.config.IDs == nil {
		return
	}
	var send componentstore.Send
	for id := range customIDs(encoded) {
		send.UUIDs = append(send.UUIDs, id)
	}
	c.config.IDs.FinishSend(send, componentstore.Refused, componentstore.Message{})
}

// askForMessage has Discord return the message on the routes where it otherwise would not.
func (call *call) askForMessage() {
	var parameter string
	switch {
	case call.route.action == answerInteraction && call.host() == nil && len(call.body.CustomIDs) > 0:
		parameter = "with_response"
	case call.route.action == postToWebhook:
		parameter = "wait"
	default:
		return
	}
	query := call.request.URL.Query()
	query.Set(parameter, "true")
	call.request.URL.RawQuery = query.Encode()
}

// destination returns the message that the call went to, as far as the call and its reply, if any, tell.
func (call *call) destination(reply []byte) componentstore.Message {
	var outer shown
	if host := call.host(); host != nil {
		outer.ID, outer.Flags = host.ID, host.Flags
	} else if codec.Unmarshal(reply, &outer) != nil && call.route.action == editMessage {
		outer.ID = call.route.message()
		if call.route.token == "" {
			outer.ChannelID, _ = snowflake.Parse(call.route.segments[1])
		}
	}
	message := cmp.Or(outer.Resource, &outer)
	message = cmp.Or(message.Message, message)
	found := componentstore.Message{
		GuildID:   uint64(cmp.Or(message.GuildID, outer.GuildID, call.place.GuildID)),
		ChannelID: uint64(cmp.Or(message.ChannelID, call.place.ChannelID)),
		ID:        uint64(message.ID),
		Private:   message.Flags.Has(discord.MessageFlagEphemeral),
	}
	if call.route.interaction {
		found.Token = call.route.token
		found.TokenExpires = cmp.Or(call.place.ID, message.Interaction.ID, message.ID).Time().Add(TokenLife)
	}
	return found
}

// lostReply stands in for the reply to a callback that landed unseen.
func (c *Client) lostReply(ctx context.Context, call *call) []byte {
	if call.route.action != answerInteraction || call.request.URL.RawQuery == "" {
		return nil
	}
	var original json.RawMessage
	if !call.body.message || c.getMessage(ctx, call, &original) != nil || len(original) == 0 {
		return []byte(`{}`)
	}
	return []byte(`{"resource":{"message":` + string(original) + `}}`)
}

// getMessage reads the message that the call edits or deletes, or else the @original of its interaction.
func (c *Client) getMessage(ctx context.Context, call *call, message any) error {
	endpoint := rest.GetInteractionResponse.Compile(nil, c.applicationID, call.route.token)
	if s := call.route.segments; call.route.action != answerInteraction {
		if endpoint = rest.GetMessage.Compile(nil, s[1], s[len(s)-1]); call.route.token != "" {
			endpoint = rest.GetWebhookMessage.Compile(nil, s[1], call.route.token, s[len(s)-1])
		}
		if thread := call.request.URL.Query().Get("thread_id"); thread != "" {
			endpoint.URL += "?thread_id=" + thread
		}
	}
	return c.Do(endpoint, nil, message, rest.WithCtx(ctx))
}

// doomedBy lists the messages that the call will delete.
func (c *Client) doomedBy(ctx context.Context, call *call) []uint64 {
	switch call.route.action {
	case deleteMessage:
		// Even @original is looked up, because no event tells of a private message's deletion.
		if id := c.messageOf(ctx, call); id != 0 {
			return []uint64{uint64(id)}
		}
	case deleteMessages:
		var bulk struct {
			Messages []json.Number `json:"messages"`
		}
		_ = json.Unmarshal(call.body.Bytes, &bulk) // Discord refuses what cannot be read
		var ids []uint64
		for _, message := range bulk.Messages {
			if id, err := snowflake.Parse(message.String()); err == nil {
				ids = append(ids, uint64(id))
			}
		}
		return ids
	}
	return nil
}
