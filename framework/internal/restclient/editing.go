package restclient

import (
	"context"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
)

// Discord cannot change one component, so Disable reads a message and writes all its components back.
// No other edit may come in between, and so the edits of a message take turns while a deadline is near.
const (
	// nearDeadline is when the turns begin. Earlier edits are over by the deadline.
	nearDeadline = 10 * time.Second
	// askTimeout lets an edit go ahead when the database does not answer.
	askTimeout = time.Second
)

func editLock(message snowflake.ID) string { return "edit:" + message.String() }

// Editing takes the message's turn, on all replicas, until done is called. Whoever prepares the [*Body] of an edit
// calls it; for any other edit [Client.Do] does.
func (c *Client) Editing(ctx context.Context, message snowflake.ID) (done func()) {
	if message != 0 && c.dueSoon(ctx, message) {
		if unlock, err := c.config.Cluster.Lock(ctx, editLock(message)); err == nil {
			return unlock
		}
	}
	return func() {}
}

// dueSoon asks after any message if it is given zero.
func (c *Client) dueSoon(ctx context.Context, message snowflake.ID) bool {
	if c.config.Cluster == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	due, _ := c.config.IDs.DueWithin(ctx, uint64(message), nearDeadline)
	return due
}

// edited returns the message that the call edits, or zero for an @original that is not worth a request to learn.
func (c *Client) edited(ctx context.Context, call *call) snowflake.ID {
	if id := call.route.message(); id != 0 || !call.body.setsComponents || !c.dueSoon(ctx, 0) {
		return id
	}
	return c.messageOf(ctx, call)
}

// messageOf returns the ID of the one message in the call's path, or zero if Discord does not tell it.
func (c *Client) messageOf(ctx context.Context, call *call) snowflake.ID {
	if id := call.route.message(); id != 0 {
		return id
	}
	var original shown
	_ = c.getMessage(ctx, call, &original) // the call itself will meet the same refusal
	return original.ID
}

// Disable disables the components of a message that have the given custom IDs, by its token if it has one.
// It works on plain JSON, so that components of kinds unknown to disgo go back as they came.
func (c *Client) Disable(ctx context.Context, message componentstore.Message, customIDs []string) error {
	unlock, err := c.config.Cluster.Lock(ctx, editLock(snowflake.ID(message.ID)))
	if err != nil {
		return err
	}
	defer unlock()
	get, patch, params := rest.GetMessage, rest.UpdateMessage, []any{message.ChannelID, message.ID}
	if message.Token != "" {
		get, patch, params = rest.GetFollowupMessage, rest.UpdateFollowupMessage, []any{c.applicationID, message.Token, message.ID}
	}
	var current struct {
		Flags      discord.MessageFlags `json:"flags,omitempty"`
		Components []any                `json:"components"`
	}
	if err := c.Do(get.Compile(nil, params...), nil, &current, rest.WithCtx(ctx)); err != nil {
		return err
	}
	changed := false
	eachComponent(current.Components, func(component map[string]any) {
		if id, _ := component["custom_id"].(string); slices.Contains(customIDs, id) && component["disabled"] != true {
			component["disabled"], changed = true, true
		}
		// Discord returns a file component with a CDN address, but accepts only the attachment's name.
		if name, ok := component["name"].(string); ok && component["file"] != nil {
			component["file"] = map[string]any{"url": "attachment://" + name}
		}
	})
	if !changed {
		return nil
	}
	current.Flags &= discord.MessageFlagIsComponentsV2 | discord.MessageFlagSuppressEmbeds
	body, err := messageBody(current, editMessage)
	if err != nil {
		return err
	}
	body.CustomIDs, body.setsComponents = nil, false // the message shows what it did, so the store has nothing to learn
	return c.Do(patch.Compile(nil, params...), body, nil, rest.WithCtx(ctx))
}

// eachComponent visits every object on the way from a request or a message down to its innermost components.
func eachComponent(node any, visit func(map[string]any)) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			eachComponent(child, visit)
		}
	case map[string]any:
		visit(node)
		for _, key := range []string{"data", "message", "components", "accessory"} {
			eachComponent(node[key], visit)
		}
	}
}
