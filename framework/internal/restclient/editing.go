package restclient

import (
	"context"

	"github.com/disgoorg/snowflake/v2"
)

type guardedKey struct{}

// Guarded says that the caller already keeps other edits of the message away.
func Guarded(ctx context.Context, message snowflake.ID) context.Context {
	return context.WithValue(ctx, guardedKey{}, message)
}

// Editing guards an edit of the message until done is called. [Client.Do] does that by itself,
// except for a prepared [*Body] that goes to @original. An ID of zero needs no guard.
func (c *Client) Editing(ctx context.Context, message snowflake.ID) (_ context.Context, done func()) {
	if c.config.GuardEdit == nil || message == 0 || ctx.Value(guardedKey{}) == message {
		return ctx, func() {}
	}
	return Guarded(ctx, message), c.config.GuardEdit(ctx, message)
}

// edited returns the message that the call edits. Only new components are worth a request to learn that of @original.
func (c *Client) edited(ctx context.Context, call *call, prepared bool) snowflake.ID {
	if c.config.GuardEdit == nil || prepared || !call.body.setsComponents {
		return call.route.message()
	}
	return c.messageOf(ctx, call)
}

// messageOf returns the ID of the one message in the call's path, or zero if Discord does not tell it.
func (c *Client) messageOf(ctx context.Context, call *call) snowflake.ID {
	if id := call.route.message(); id != 0 {
		return id
	}
	var original shown
	_ = c.getOriginal(ctx, call, &original) // the call itself will meet the same refusal
	return original.ID
}
