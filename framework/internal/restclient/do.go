package restclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Do sends a request and decodes the reply into rsBody, unless that is nil.
// rqBody is whatever disgo's client takes, raw JSON, or a prepared [*Body].
// Discord's refusals are [*rest.Error] values.
func (c *Client) Do(endpoint *rest.CompiledEndpoint, rqBody, rsBody any, opts ...rest.RequestOpt) error {
	return c.DoFor(Interaction{}, endpoint, rqBody, rsBody, opts...)
}

// DoFor is [Client.Do] for a request about an interaction's messages. Discord's replies
// tell neither their guild, which their IDs would then outlive, nor the age of the token.
func (c *Client) DoFor(interaction Interaction, endpoint *rest.CompiledEndpoint, rqBody, rsBody any, opts ...rest.RequestOpt) error {
	method := endpoint.Endpoint.Method
	call := call{route: c.routeOf(endpoint), name: endpoint.Endpoint.Route, place: interaction}
	if update, adds := updateAddingFiles(rqBody); adds && call.route.action == answerInteraction {
		return c.deferThenEdit(endpoint, call.route.token, update, rsBody, opts)
	}
	address, err := url.Parse(c.base.String() + mendedPath(endpoint))
	if err != nil {
		return fmt.Errorf("%s %s: a parameter is not valid in a URL", method, c.redact(call.name, call.route))
	}
	call.request = &http.Request{Method: method, URL: address, Header: newHeader("")}
	if endpoint.Endpoint.BotAuth {
		call.request.Header.Set("Authorization", c.authorization)
	}

	options := newOptions(opts)
	options.Request = call.request
	for _, opt := range opts {
		opt(options)
	}
	ctx := cmp.Or(options.Ctx, context.Background())
	call.checks = options.Checks
	fitReason(call.request.Header)

	if call.body, err = c.prepare(ctx, rqBody, call.route.action); err != nil {
		return err
	}
	if call.body.ContentType != "" && call.request.Header.Get("Content-Type") == "" {
		call.request.Header.Set("Content-Type", call.body.ContentType)
	}
	if call.route.action != answerInteraction {
		call.limits = new(call.route.limitsFor(endpoint.Endpoint, call.body))
		call.limits.Bulk = ctx.Value(bulkKey{}) != nil
	}
	if options.Delay > 0 && wait.For(ctx, options.Delay) != nil {
		c.GiveUp(rqBody)
		return ctx.Err()
	}

	if _, prepared := rqBody.(*Body); call.route.action == editMessage && !prepared {
		defer c.Editing(ctx, c.edited(ctx, &call))()
	}
	var reply []byte
	if call.route.action == editMessage && call.body.edits && (call.body.addsFiles || call.body.unlisted != nil) {
		reply, err = c.addFiles(ctx, endpoint, &call)
	} else {
		reply, err = c.sendTracked(ctx, &call)
	}
	if err != nil || rsBody == nil || len(reply) == 0 {
		return err
	}
	if err := codec.Unmarshal(reply, rsBody); err != nil {
		return fmt.Errorf("decode Discord's reply to %s %s: %s", method, c.redact(call.name, call.route), c.redact(err.Error(), call.route))
	}
	return nil
}

// fitReason shortens an audit-log reason and drops a blank one, for either would fail the action that it explains.
func fitReason(header http.Header) {
	const name, longest = "X-Audit-Log-Reason", 512
	reason := header.Get(name)
	if decoded, err := url.PathUnescape(reason); err == nil { // one that was set by hand may not be encoded
		reason = decoded
	}
	if strings.TrimSpace(reason) == "" {
		header.Del(name)
	} else if short := plain.Shorten(reason, longest); short != reason {
		header.Set(name, strings.ReplaceAll(url.QueryEscape(short), "+", "%20"))
	}
}

// newOptions returns the struct that disgo's request options fill in. Its fields
// are exported but its name is not, so the type has to be inferred.
func newOptions[Options any, Opt ~func(*Options)]([]Opt) *Options { return new(Options) }

// Interaction says which interaction to answer, and where it happened.
type Interaction struct {
	ID, GuildID, ChannelID snowflake.ID
	Token                  string
	// Host is the message that holds the component, if one was used.
	Host *wire.Message
}

// Respond sends an interaction's callback, which [Client.Prepare] made from a
// discord.InteractionResponse. It retries for as long as Discord's three seconds
// may last, counted from the call, or until ctx ends.
func (c *Client) Respond(ctx context.Context, interaction Interaction, body *Body) error {
	address := *c.base
	address.Path += "/interactions/" + interaction.ID.String() + "/" + interaction.Token + "/callback"
	header := c.jsonHeader
	if body.ContentType != contentTypeJSON {
		header = newHeader(body.ContentType)
	}
	_, err := c.sendTracked(ctx, &call{
		name:    rest.CreateInteractionResponse.Route,
		route:   route{action: answerInteraction, token: interaction.Token, interaction: true},
		request: &http.Request{Method: http.MethodPost, URL: &address, Header: header},
		body:    body,
		place:   interaction,
	})
	return err
}
