package restclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// revokeTimeout bounds the clean-up after a deletion, which outlives its caller's context.
const revokeTimeout = 5 * time.Second

// IDs is the part of the component store that sending needs.
type IDs interface {
	Commit(ctx context.Context, customIDs ...string) error
	Bind(message componentstore.Message, customIDs ...string)
	RevokeMessages(ctx context.Context, messageIDs ...uint64) (int, error)
	DueWithin(ctx context.Context, messageID uint64, limit time.Duration) (bool, error)
}

// giveUp is called with a message that could not be prepared.
func (c *Client) giveUp(any) {}

// shown reads a message from any reply that holds one.
type shown struct {
	ID        snowflake.ID `json:"id"`
	ChannelID snowflake.ID `json:"channel_id"`
	GuildID   snowflake.ID `json:"guild_id"`
	Resource  *shown       `json:"resource"` // in a callback's reply
	Message   *shown       `json:"message"`  // in a resource or a forum post
}

// sendTracked sends, and tells the store which messages appeared or went.
func (c *Client) sendTracked(ctx context.Context, call *call) ([]byte, error) {
	var doomed []uint64
	if c.config.IDs != nil {
		doomed = c.doomedBy(ctx, call)
	}
	binds := c.config.IDs != nil && call.body.message && len(call.body.CustomIDs) > 0
	if binds {
		call.askForMessage()
	}

	reply, err := c.send(ctx, call)
	if errors.Is(err, errLanded) {
		reply, err = c.lostReply(ctx, call), nil
	}
	if err != nil {
		return nil, err
	}
	if binds {
		c.bind(ctx, call, reply)
	}
	if len(doomed) > 0 {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), revokeTimeout)
		defer cancel()
		if _, err := c.config.IDs.RevokeMessages(ctx, doomed...); err != nil {
			c.config.Log.WarnContext(ctx, "could not revoke the IDs of deleted messages", "error", err)
		}
	}
	return reply, nil
}

// askForMessage has Discord return the message on the routes where it otherwise would not.
func (call *call) askForMessage() {
	var parameter string
	switch call.route.action {
	case answerInteraction:
		parameter = "with_response"
	case postToWebhook:
		parameter = "wait"
	default:
		return
	}
	query := call.request.URL.Query()
	query.Set(parameter, "true")
	call.request.URL.RawQuery = query.Encode()
}

func (c *Client) bind(ctx context.Context, call *call, reply []byte) {
	var outer shown
	err := codec.Unmarshal(reply, &outer)
	message := cmp.Or(outer.Resource, &outer)
	message = cmp.Or(message.Message, message)
	if err != nil || message.ID == 0 {
		c.config.Log.DebugContext(ctx, "Discord returned no message to bind IDs to", "error", err)
		return
	}
	bound := componentstore.Message{
		GuildID:   uint64(cmp.Or(message.GuildID, outer.GuildID, call.place.GuildID)),
		ChannelID: uint64(cmp.Or(message.ChannelID, call.place.ChannelID)),
		ID:        uint64(message.ID),
	}
	if call.route.interaction {
		bound.Token = call.route.token
	}
	c.config.IDs.Bind(bound, call.body.CustomIDs...)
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

func (c *Client) getMessage(ctx context.Context, call *call, message any) error {
	return c.Do(rest.GetInteractionResponse.Compile(nil, c.applicationID, call.route.token), nil, message, rest.WithCtx(ctx))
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
