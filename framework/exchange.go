package framework

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// defaultDeferAfter leaves half of Discord's three seconds for the network, both ways.
	defaultDeferAfter   = 1500 * time.Millisecond
	autocompleteTimeout = 2 * time.Second
	lookupTimeout       = 5 * time.Second
	hookTimeout         = 5 * time.Second
	lastWordTimeout     = 15 * time.Second
	defaultTimeout      = 30 * time.Second
	longestTimeout      = 14 * time.Minute
	// longestWait is how long an interaction may wait for a worker before it is refused.
	longestWait  = 30 * time.Second
	longestReply = 2000
)

// exchange is the life of one interaction, from receipt to its last answer.
type exchange struct {
	Event
	parent    context.Context
	received  time.Time
	record    componentstore.Record
	heard     *heard // nil unless it is a message
	byGateway bool
	spent     time.Duration // of its three seconds, before it was replayed

	// deadline makes sure that Discord hears from us in time; watchdog, that the user does.
	deadline *time.Timer
	watchdog *watchdog

	// confidential says that the last word is an author's, who was promised that it is private.
	confidential bool

	autoDeferred atomic.Bool
	dequeued     atomic.Bool
	ended        atomic.Bool
	left         atomic.Bool // through its route's door
}

// keepDeadline runs when the first answer is due, whether the interaction is being handled or still queued.
// For one that is queued it runs again, when the wait has been too long.
func (x *exchange) keepDeadline() {
	if x.Autocompleting() {
		x.end(errTimedOut) // it cannot be deferred
		return
	}
	left := longestWait - time.Since(x.received)
	if left <= 0 && !x.dequeued.Swap(true) {
		x.Shed()
		return
	}
	if !x.dequeued.Load() {
		x.deadline.Reset(left)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lastWordTimeout)
	defer cancel()
	x.autoDeferred.CompareAndSwap(false, x.state.Pending())
	if _, err := x.state.Defer(ctx); err != nil {
		x.system.services.Log.Warn("could not defer an interaction", "interaction", x.in.ID, "error", err)
	}
}

// Shed answers an interaction for which there is no room.
func (x *exchange) Shed() {
	x.system.apologies.Submit(uint64(x.in.GuildID), uint64(x.in.User.ID), apology{x})
}

// apology is the task of telling a user that the bot is too busy.
type apology struct{ x *exchange }

func (a apology) Run(workers.Seat) { a.x.end(a.x.refuse("busy").as(wiring.Shed)) }

// Shed says nothing, for even apologies have a bound. Discord tells the user that the bot did not respond.
func (a apology) Shed() {
	if x := a.x; x.ended.CompareAndSwap(false, true) {
		x.deadline.Stop()
		go x.close(wiring.Trace{Outcome: wiring.Shed}) // it waits for a defer that is under way
	}
}

// Run handles the interaction on a worker.
func (x *exchange) Run(seat workers.Seat) {
	if x.dequeued.Swap(true) || x.ended.Load() {
		return
	}
	if err := x.handle(seat); !errors.Is(err, errSetAside) {
		x.end(err)
	}
}

func (x *exchange) handle(seat workers.Seat) error {
	ctx, cancel := cluster.Cancellable(x.parent)
	defer cancel(nil)
	if err := wait.Contain(func() error { return x.resolve(ctx) }); err != nil {
		return err
	}
	if !x.answerable(ctx) || !x.enter() {
		return errSetAside
	}
	defer x.leave()
	limit, stuck := x.route.timeout, &x.route.stuck
	if x.Autocompleting() {
		limit, stuck = autocompleteTimeout-time.Since(x.received), &x.route.stuckSuggesting
	}
	if stuck.tooMany() {
		return errStuck
	}
	x.watchdog = watch(limit, stuck, func() {
		cancel(errTimedOut)
		x.end(errTimedOut)
	}, func() {
		x.system.report.abandoned(x.route.name)
		seat.Abandon()
		x.leave()
	})
	defer x.watchdog.stop()
	err := x.through(ctx, x.route.middleware)
	if err != nil && errors.Is(context.Cause(ctx), errTimedOut) {
		return errTimedOut
	}
	return err
}

// resolve finds a component's route through its stored ID. A command's is known from receipt.
func (x *exchange) resolve(ctx context.Context) error {
	switch {
	case x.in.Unreadable != nil:
		return x.in.Unreadable
	case x.heard != nil:
		if err := x.resolveChat(ctx); err != nil {
			return err
		}
	case x.in.Type == discord.InteractionTypeComponent, x.in.Type == discord.InteractionTypeModalSubmit:
		if err := x.resolveComponent(ctx); err != nil {
			return err
		}
	case x.route == noRoute:
		return x.refuse("unknown_command").as(wiring.Unknown)
	}
	if plugin := x.route.plugin.Name; !x.route.whileOff && !x.system.Enabled(x.in.GuildID, plugin) {
		return x.refuse("plugin_off", Args{"Plugin": plugin})
	}
	return nil
}

func (x *exchange) resolveComponent(ctx context.Context) error {
	lookup := lazily(ctx, lookupTimeout)
	defer lookup.end()
	record, found, err := x.system.findComponent(lookup, x.in)
	if err != nil {
		return x.explainID(err)
	}
	if found == nil || !found.takes(x.in) {
		if found != nil {
			x.system.services.Log.Warn("a component's kind has a route for another sort of component; "+
				"a button needs Button, and a menu Select", "kind", record.Kind)
		}
		return x.refuse("unknown_component").as(wiring.Unknown)
	}
	x.record, x.route = record, found
	x.followsPrivate = record.Group == privateModals || x.in.Message != nil && x.in.Message.Flags.Has(discord.MessageFlagEphemeral)
	x.ticked.Store(found.resetsMenu)
	if x.in.Message == nil || found.thinking && !found.resetsMenu {
		x.state.SetPrivate(x.private())
		x.state.Think()
	}
	return nil
}

// guarded runs the handler behind all that may refuse it. What costs the user something comes last.
func (x *exchange) guarded(ctx context.Context) error {
	if err := x.authorise(x.record.Policy); err != nil {
		return err
	}
	for _, check := range x.route.checks {
		if err := check(ctx, &x.Interaction); err != nil {
			return err
		}
	}
	if x.Autocompleting() {
		x.restoreValues(ctx)
		return x.complete(ctx)
	}
	handle, err := x.decode(ctx)
	if err != nil {
		return err
	}
	if x.route.oneAtATime && x.in.Message != nil {
		unlock, err := x.takeTurn(ctx)
		if err != nil {
			return err
		}
		x.watchdog.hold(unlock)
		defer unlock()
	}
	for _, runs := range x.route.runs {
		unlock, err := x.takeSlot(ctx, runs)
		if err != nil {
			return err
		}
		x.watchdog.hold(unlock)
		defer unlock()
	}
	if err := x.chargeCooldowns(ctx); err != nil {
		return err
	}
	if x.record.SingleUse {
		if err := x.system.services.Store.Claim(ctx, x.record.UUID); err != nil {
			x.RefundCooldown(ctx)
			return x.explainID(err)
		}
	}
	return handle(x.watchdog.announce(ctx))
}

// end has the last word, once: the handler's return and its watchdog may both get here.
func (x *exchange) end(err error) {
	if !x.ended.CompareAndSwap(false, true) {
		return
	}
	x.resetMenu(context.Background())
	trace := wiring.Trace{Outcome: wiring.OK}
	if err != nil || x.state.Pending() {
		trace = x.lastWord(err)
	}
	x.deadline.Stop()
	x.close(trace)
}

func (x *exchange) lastWord(err error) wiring.Trace {
	trace := wiring.Trace{Outcome: wiring.OK}
	var message string
	if errors.Is(err, errNotForUs) {
		return wiring.Trace{Outcome: wiring.Unknown}
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		message, trace.Outcome = refusal.Message, cmp.Or(refusal.outcome, wiring.Refused)
		if refusal.blank() {
			message = x.T("framework.refused")
		}
		x.confidential = !refusal.own && !refusal.blank()
	} else if err != nil {
		message, trace = x.apologise(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lastWordTimeout)
	defer cancel()
	if err := x.answerWith(ctx, message); err != nil {
		x.system.services.Log.Warn("could not answer an interaction", "route", x.route.name, "error", err)
	}
	return trace
}

// answerWith says the message privately. With nothing to say it only ends the user's wait.
func (x *exchange) answerWith(ctx context.Context, message string) error {
	switch {
	case x.Autocompleting() && x.state.Pending():
		return x.suggest(ctx, nil)
	case x.Autocompleting():
		return nil
	case x.heard != nil:
		return x.answerInChat(ctx, plain.Shorten(message, longestReply))
	case message == "" && x.in.Message != nil && !x.route.thinking:
		return x.Defer(ctx)
	case message == "":
		message = x.T("framework.done")
	}
	return x.state.Reply(ctx, discord.MessageCreate{Content: plain.Shorten(message, longestReply), Flags: discord.MessageFlagEphemeral})
}

func (x *exchange) close(trace wiring.Trace) {
	defer x.system.activity.End()
	x.state.Close()
	if x.heard != nil && x.heard.question != "" {
		x.system.chat.questions.release(x.in, x.heard.question)
	}
	if x.record.UUID != "" && x.state.ReachesHost() &&
		(x.state.HostNeedsToken() || !x.in.AppPermissions.Has(discord.PermissionReadMessageHistory)) { // disabling reads it first
		x.system.parser.lendToken(x.in)
	}
	trace.InteractionID, trace.Route, trace.AutoDeferred = x.in.ID, x.route.name, x.autoDeferred.Load()
	trace.CustomID, trace.CacheHit = x.in.Data.CustomID, x.record.Cached
	trace.Kind, trace.Payload = x.record.Kind, x.record.Payload
	if at := x.state.Acknowledged(); !at.IsZero() {
		trace.Acknowledged = at.Sub(x.received)
	}
	x.system.report.trace(trace)
}
