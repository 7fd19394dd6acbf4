package framework

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Event is an interaction that can be answered with messages. Its methods do the same
// whether or not the interaction has been deferred, and may be called concurrently.
type Event struct {
	Interaction
	state *reply.State
	// For the answer to a private question, asked is the interaction that put it, and whisper replies by its token.
	asked   *wire.Interaction
	whisper *reply.State

	followsPrivate bool                      // it came from a private message or question, or from a private route's modal
	ticked         atomic.Bool               // its menu has yet to be reset
	chargedAt      atomic.Pointer[time.Time] // while it has a use of the cooldowns to give back
}

// privateModals is the group of the modals that private routes open, by which their submissions are known on any replica.
// It cannot be a plugin's, since no plugin may have that name.
const privateModals = "framework:private"

// private reports whether all replies are private.
func (e *Event) private() bool { return e.route.ephemeral || e.followsPrivate && !e.route.public }

func (e *Event) replies() *reply.State { return cmp.Or(e.whisper, e.state) }

// resetMenu clears the user's ticks, if the route asks for that and no update has done it.
func (e *Event) resetMenu(ctx context.Context) {
	if !e.ticked.Swap(false) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWordTimeout)
	defer cancel()
	if err := e.state.Redraw(ctx); err != nil { // the answer matters more, so it goes ahead
		e.system.services.Log.Warn("could not reset a menu", "route", e.route.name, "error", err)
	}
}

// Reply sends a message; a second call sends a second one. It is private if its flags say so, or the route is
// [Route.Ephemeral], or it follows something private (see [Route.Public]). It pings nobody unless it has AllowedMentions.
func (e *Event) Reply(ctx context.Context, message discord.MessageCreate) error {
	if e.private() {
		message.Flags |= discord.MessageFlagEphemeral
	}
	e.resetMenu(ctx)
	if e.state.HostNeedsToken() { // a direct reply would take @original over
		if err := e.Defer(ctx); err != nil {
			return e.state.GiveUpOn(err, message)
		}
	}
	err := e.state.GiveUpOn(e.replies().Reply(ctx, message), message)
	if e.InChat() && dmsClosed(err) {
		return e.refuse("text.dms_closed")
	}
	return err
}

// Say replies with plain text.
func (e *Event) Say(ctx context.Context, text string) error {
	return e.Reply(ctx, discord.MessageCreate{Content: text})
}

// EditReply changes the most recent reply.
func (e *Event) EditReply(ctx context.Context, update discord.MessageUpdate) error {
	return e.state.GiveUpOn(e.replies().Edit(ctx, update), update)
}

// DeleteReply removes the most recent reply.
func (e *Event) DeleteReply(ctx context.Context) error { return e.replies().Delete(ctx) }

// FetchReply returns the most recent reply as Discord holds it, with its ID.
func (e *Event) FetchReply(ctx context.Context) (discord.Message, error) {
	return e.replies().Fetch(ctx)
}

// Defer acknowledges the interaction now. A slow handler is deferred without it.
func (e *Event) Defer(ctx context.Context) error {
	_, err := e.state.Defer(ctx)
	return err
}

// SlashEvent is the use of a slash command or a context menu.
type SlashEvent struct {
	*Event
	modalOpener
}

// ComponentEvent is the use of a button or a select menu.
type ComponentEvent struct {
	*Event
	modalOpener
	messageEditor
}

// ModalEvent is the submission of a modal. It has a message only if a component opened the modal.
type ModalEvent struct {
	*Event
	messageEditor
}

type modalOpener struct{ event *Event }

// OpenModal shows the form, which needs a [Modal] route. Its labelled fields give the inputs' first values,
// and the others come back unchanged with the submission. A modal must be the first answer,
// so do nothing slow before it. A text command replies with a button that opens it.
func (o modalOpener) OpenModal(ctx context.Context, title string, form Payload) error {
	e, value := o.event, reflect.Indirect(reflect.ValueOf(form))
	target := e.system.table.Load().components[form.Kind()]
	if target == nil || target.form == nil || target.payload != value.Type() {
		return fmt.Errorf("open modal: no Modal route takes a %s", value.Type())
	}
	if e.InChat() {
		return e.offerForm(ctx, form.Kind(), target.form.State(value), target.form.Modal("", title, value, e.label))
	}
	ids := ComponentIdGenerator{system: e.system}.With(Policy{OnlyUser: e.in.User.ID})
	if e.private() {
		ids.policy.Group = privateModals
	}
	customID := ids.generate(form.Kind(), target.form.State(value))
	return e.state.Conclude(ctx, target.form.Modal(customID, title, value, e.label))
}

type messageEditor struct{ event *Event }

// CustomID returns the custom ID that was used.
func (m messageEditor) CustomID() string { return m.event.in.Data.CustomID }

// MessageID returns the ID of the message that holds the component, or zero.
func (m messageEditor) MessageID() snowflake.ID {
	if message := m.event.in.Message; message != nil {
		return message.ID
	}
	return 0
}

// Message decodes the message that holds the component, as it was when the user acted.
func (m messageEditor) Message() (discord.Message, error) {
	var holder struct {
		Message discord.Message `json:"message"`
	}
	if m.event.in.Message == nil {
		return holder.Message, reply.ErrNoMessage
	}
	err := codec.Unmarshal(m.event.in.Raw, &holder)
	return holder.Message, err
}

// Update edits the message that holds the component. Whoever sees that message sees the edit.
func (m messageEditor) Update(ctx context.Context, update discord.MessageUpdate) error {
	err := m.event.state.Update(ctx, update)
	if err == nil {
		m.event.ticked.Store(false)
	}
	return m.event.state.GiveUpOn(err, update)
}

// Finish replaces the text of the message that holds the component, and removes its components.
func (m messageEditor) Finish(ctx context.Context, text string) error {
	if message := m.event.in.Message; message != nil && message.Flags.Has(discord.MessageFlagIsComponentsV2) {
		return m.Update(ctx, discord.MessageUpdate{
			Components: &[]discord.LayoutComponent{discord.NewTextDisplay(text)}, Flags: new(discord.MessageFlagIsComponentsV2),
		})
	}
	return m.Update(ctx, discord.MessageUpdate{Content: &text, Components: &[]discord.LayoutComponent{}})
}
