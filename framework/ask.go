package framework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

// Answer routes the answers to the questions that [Event.Ask] asked with a P. Replies and refusals go to the channel.
// After a private question they are private, unless the route is [Route.Public]: by direct message, once Discord's
// 15 minutes are over. A bot with such a route asks for the privileged Message Content intent.
func Answer[P Payload](handle func(context.Context, *Event, P, discord.Message) error) Route {
	d := componentDeclaration[P](answerRoute)
	d.decode = func(e *Event, stored string) (handler, error) {
		var payload P
		var posted gateway.EventMessageCreate
		err := errors.Join(decodePayload(stored, &payload), wire.DecodeEvent(e.in.Raw, &posted))
		return func(ctx context.Context) error { return handle(ctx, e, payload, posted.Message) }, err
	}
	return newRoute(d, handle == nil)
}

// Ask replies with the question, unless it is empty, and returns. The user's next message in this channel then runs the
// payload's [Answer] route, once, also after a restart. If none comes within the limit, its [OnTimeout] route runs.
// A question replaces the last one to that user in that channel, and a handler that dislikes an answer asks again.
func (e *Event) Ask(ctx context.Context, question string, payload Payload, within time.Duration) error {
	target := e.system.table.Load().answers[payload.Kind()]
	encoded, err := codec.MarshalStored(payload)
	origin := cmp.Or(e.asked, e.in)
	switch asked := reflect.Indirect(reflect.ValueOf(payload)).Type(); {
	case target == nil || target.payload != asked:
		return fmt.Errorf("ask: no Answer route takes a %s", asked)
	case err != nil:
		return fmt.Errorf("ask: %w", err)
	case len(encoded) > componentstore.MaxPayload:
		return fmt.Errorf("ask: the payload has %d bytes; the limit is %d", len(encoded), componentstore.MaxPayload)
	case within <= 0 || e.in.User.ID == 0:
		return errors.New("ask: it takes a user, and a time limit above zero")
	case e.Autocompleting(), e.private() && origin.InChat(): // nothing can be shown
		return nil
	case e.outsideThread(ctx):
		return e.refuse("obstacle.private_thread")
	case !e.mayPost(): // it would never hear the answer, or could not reply
		return e.refuse("bot_permissions", Args{"Permissions": PermissionNames(e.botLacks(discord.PermissionViewChannel | discord.PermissionSendMessages))})
	}
	q := storedQuestion{
		GuildID: int64(e.in.GuildID), ChannelID: int64(e.in.ChannelID), UserID: int64(e.in.User.ID), Follows: int64(origin.ID),
		Kind: payload.Kind(), Payload: string(encoded), Locale: string(e.in.Locale),
	}
	if e.private() || question == "" && e.replies().LatestIsPrivate() {
		q.Token = origin.Token
	}
	questions := e.system.chat.questions
	if err = questions.put(ctx, &q, within); err == nil && question != "" {
		err = e.Say(ctx, question)
	}
	if err != nil { // a question that was not shown must take no message
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout)
		defer cancel()
		_ = questions.remove(ctx, &q) // the first error is the one to act on
	}
	return err
}

// resolveAnswer uses up the question that the message answers, if it is still open.
func (x *exchange) resolveAnswer(ctx context.Context) (answered bool, err error) {
	if x.heard.question == "" {
		return false, nil
	}
	q, err := x.system.chat.questions.claim(ctx, x.in, x.heard.question)
	if err != nil {
		return false, err
	}
	if x.heard.question = ""; q == nil {
		return false, nil
	}
	x.in.Locale, x.record.Payload = discord.Locale(q.Locale), q.Payload
	x.route, x.followsPrivate = cmp.Or(x.system.table.Load().answers[q.Kind], noRoute), q.Token != ""
	if x.private() {
		x.whisperAfter(q)
	}
	if x.route == noRoute {
		return true, x.refuse("unknown_component").as(wiring.Unknown)
	}
	return true, nil
}

// whisperAfter has replies follow up the interaction that asked, for as long as Discord allows that.
func (e *Event) whisperAfter(q *storedQuestion) {
	asked := *e.in
	asked.ID, asked.Token = snowflake.ID(q.Follows), q.Token
	e.asked = &asked
	if e.system.services.Now().Add(tokenMargin).Before(asked.ID.Time().Add(restclient.TokenLife)) {
		e.whisper = reply.Afterwards(e.system.services.Client, e.asked)
	}
}
