package framework

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// TimeoutEvent is the end of the time for a question or a component. Nobody acted, so it has no Member, and its User has
// only the ID of who was asked, or of the one user that the [Policy] allows.
//
// Replies go to the channel. If the question or the message was private they are too, and once Discord no longer allows
// that, 15 minutes on, they do nothing. Update and Finish do nothing for a question, or for a message that is out of reach.
type TimeoutEvent struct {
	*Event
	messageEditor
}

// OnTimeout routes the end of the time for a P: that of a question which nobody answered (see [Event.Ask]), or that of
// a message's components with the lifespan [Within], once they are disabled. It runs once for a message, with the payload
// of any one of them, and not if they were removed, revoked or single-use and used.
//
// It runs after a restart too, and again if an outage or a crash cuts it short.
func OnTimeout[P Payload](handle func(context.Context, *TimeoutEvent, P) error) Route {
	d := componentDeclaration[P](timeoutRoute)
	d.decode = func(e *Event, stored string) (handler, error) {
		var payload P
		err := decodePayload(stored, &payload)
		return func(ctx context.Context) error { return handle(ctx, &TimeoutEvent{e, messageEditor{e}}, payload) }, err
	}
	return newRoute(d, handle == nil)
}

func (b *tableBuilder) addTimeout(r *route, kind string) {
	if other := b.timeouts[kind]; other != nil {
		b.mistake(r, fmt.Errorf("plugin %s already has an OnTimeout for it", other.plugin.Name))
	}
	b.timeouts[kind] = r
}

func (b *tableBuilder) checkTimeout(r *route) {
	takes := func(other *route) bool {
		return other.payload == r.payload && (other.kind == buttonRoute || other.kind == selectRoute || other.kind == answerRoute)
	}
	if !slices.ContainsFunc(b.all, takes) {
		b.mistake(r, fmt.Errorf("no Button, Select or Answer route takes a %s", r.payload))
	}
}

// timeoutOf returns the OnTimeout route that goes with another, or nil.
func (t *table) timeoutOf(r *route) *route {
	if r == nil || t.timeouts[r.name] == nil || t.timeouts[r.name].payload != r.payload {
		return nil
	}
	return t.timeouts[r.name]
}

// A lapse is a question or a component whose time has run out. Only a question has no message ID.
type lapse struct {
	componentstore.Message
	route   *route
	payload string
	user    snowflake.ID
	locale  discord.Locale
}

func (c *chat) timeOutQuestion(ctx context.Context, q storedQuestion) error {
	t := c.system.table.Load()
	r := t.timeoutOf(t.answers[q.Kind])
	if r == nil {
		return nil
	}
	return c.timeOut(ctx, lapse{route: r, payload: q.Payload, user: snowflake.ID(q.UserID), locale: discord.Locale(q.Locale), Message: componentstore.Message{
		GuildID: uint64(q.GuildID), ChannelID: uint64(q.ChannelID),
		Private: q.Token != "", Token: q.Token, TokenExpires: snowflake.ID(q.Follows).Time().Add(restclient.TokenLife),
	}})
}

// timeOutComponents runs the route of each kind whose last IDs on the message are among the overdue ones.
func (c *chat) timeOutComponents(ctx context.Context, m overdueMessage) error {
	t := c.system.table.Load()
	if len(t.timeouts) == 0 {
		return nil
	}
	shown, err := c.system.services.Store.DeadlinesOn(ctx, m.ID)
	if err != nil {
		return err
	}
	spared := map[*route]bool{nil: true}
	for _, id := range shown {
		if id.Claimed || !slices.Contains(m.uuids, id.UUID) {
			spared[t.timeoutOf(t.components[id.Kind])] = true
		}
	}
	for _, id := range shown {
		r := t.timeoutOf(t.components[id.Kind])
		if spared[r] {
			continue
		}
		spared[r] = true
		l := lapse{Message: m.Message, route: r, payload: id.Payload}
		if len(id.Users) == 1 {
			l.user = snowflake.ID(id.Users[0])
		}
		if err := c.timeOut(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// timeOut runs the handler, and returns an error only if another attempt may do better.
func (c *chat) timeOut(ctx context.Context, l lapse) error {
	s, r := c.system, l.route
	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	done := make(chan error, 2) // it has a goroutine of its own, so that one that hangs holds up no other deadline
	go func() {
		defer watch(r.timeout, &r.stuck, cancel, func() {
			s.report.abandoned(r.name)
			done <- errTimedOut
		}).stop()
		done <- wait.Contain(func() error {
			e, err := c.eventOf(limited, l)
			if err != nil || !r.whileOff && !s.Enabled(e.GuildID(), r.plugin.Name) {
				return err
			}
			handle, err := r.decode(e, l.payload)
			if err != nil {
				return err
			}
			return handle(limited)
		})
	}()
	err := <-done
	_, refused := errors.AsType[*Refusal](err)
	switch {
	case err == nil || refused: // there is nobody to tell
		s.report.trace(wiring.Trace{Route: r.name, Outcome: wiring.OK})
	case ctx.Err() != nil || limited.Err() == nil && faultOutcome(err) == wiring.Unavailable:
		return err
	default:
		s.report.unattended(r.name, err)
	}
	return nil
}

// eventOf asks Discord what an interaction would have told. What is gone or out of reach is left out.
func (c *chat) eventOf(ctx context.Context, l lapse) (*Event, error) {
	s := c.system
	in := &wire.Interaction{
		Header:  wire.Header{ID: snowflake.ID(l.ID), Type: discord.InteractionTypeComponent, Locale: l.locale},
		GuildID: snowflake.ID(l.GuildID), ChannelID: snowflake.ID(l.ChannelID), User: discord.User{ID: l.user},
	}
	ways := waysTo(l.Message, s.services.Now())
	if len(ways) > 0 && ways[0].Token != "" {
		in.Token = l.Token
		if !l.TokenExpires.IsZero() { // the client tells a token's age by this
			in.ID = snowflake.New(l.TokenExpires.Add(-restclient.TokenLife))
		}
	}
	var err error
	if in.GuildID == 0 && in.ChannelID != 0 { // Discord's reply to a post does not tell it
		var channel ranks.Channel
		channel, err = ranks.From(c.state).Channel(ctx, in.ChannelID)
		in.GuildID = channel.GuildID
	}
	if err == nil {
		_, err = c.situate(ctx, in)
	}
	if l.ID != 0 && len(ways) > 0 && !mayPass(ctx, err) {
		err = c.readHost(ctx, in, l.ID)
	}
	if mayPass(ctx, err) {
		return nil, err
	}
	e := &Event{
		Interaction: Interaction{in: in, system: s, route: l.route, config: s.files.current()},
		state:       reply.Afterwards(s.services.Client, in), followsPrivate: l.Private,
	}
	if !l.Private && e.mayPost() {
		e.state.MayPost()
	}
	return e, nil
}

// mayPass reports whether err is a failure that may not come again, rather than Discord's verdict.
func mayPass(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || faultOutcome(err) == wiring.Unavailable)
}

func (c *chat) readHost(ctx context.Context, in *wire.Interaction, id uint64) error {
	client := c.system.services.Client
	endpoint := rest.GetMessage.Compile(nil, in.ChannelID, id)
	if !in.InChat() {
		endpoint = rest.GetFollowupMessage.Compile(nil, client.ApplicationID(), in.Token, id)
	}
	var message json.RawMessage
	if err := client.Do(endpoint, nil, &message, rest.WithCtx(ctx)); err != nil {
		return err
	}
	var err error
	in.Raw, err = codec.Marshal(map[string]json.RawMessage{"message": message})
	return cmp.Or(err, codec.Unmarshal(message, &in.Message))
}
