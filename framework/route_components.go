package framework

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Button routes clicks on the buttons whose IDs were generated from a P.
func Button[P Payload](handle func(context.Context, *ComponentEvent, P) error) Route {
	d := componentDeclaration[P](buttonRoute)
	d.decode = func(e *Event, stored string) (handler, error) {
		var payload P
		err := decodePayload(stored, &payload)
		return func(ctx context.Context) error { return handle(ctx, newComponentEvent(e), payload) }, err
	}
	return newRoute(d, handle == nil)
}

// Select routes the select menus whose IDs were generated from a P. V is a string, a number or a snowflake.ID;
// for the menus that Discord fills, also discord.User, ResolvedMember, Role, ResolvedChannel or [Mentionable].
// A value that the menu did not offer is refused.
func Select[P Payload, V any](handle func(context.Context, *ComponentEvent, P, []V) error) Route {
	d := componentDeclaration[P](selectRoute)
	selection, err := bind.NewSelection(reflect.TypeFor[V]())
	if err != nil {
		d.mistakes = append(d.mistakes, err)
	}
	d.decode = func(e *Event, stored string) (handler, error) {
		var payload P
		var values []V
		if err := decodePayload(stored, &payload); err != nil {
			return nil, err
		}
		err := selection.Decode(reflect.ValueOf(&values), e.in)
		return func(ctx context.Context) error { return handle(ctx, newComponentEvent(e), payload, values) }, err
	}
	return newRoute(d, handle == nil)
}

// Modal routes the submissions of the form F, a struct that OpenModal shows:
//
//	type ticket struct {
//		Queue   string `json:"queue"`
//		Subject string `label:"Subject" max:"80"`
//		Urgent  bool   `label:"Is it urgent?"`
//	}
//
// A field with a label is an input, and its type picks the kind: text, a checkbox, a menu of choices, users,
// roles or channels, or an upload. A slice takes several values and a pointer is optional. The tags are those
// of [Slash], with placeholder, and style for "paragraph", "radio" or "checkboxes". A field with a note tag
// shows that text. All other fields are hidden state, stored as the modal's payload. For choices that are known
// only at run time, the tag from names such a field, of type [][Choice].
func Modal[F Payload](handle func(context.Context, *ModalEvent, F) error) Route {
	d := componentDeclaration[F](modalRoute)
	form, mistakes := bind.NewForm(reflect.TypeFor[F]())
	d.form, d.mistakes = form, append(d.mistakes, mistakes...)
	d.decode = func(e *Event, stored string) (handler, error) {
		var values F
		into := reflect.ValueOf(&values)
		if err := form.Restore(into, func(state any) error { return decodePayload(stored, state) }); err != nil {
			return nil, err
		}
		err := form.Decode(into, e.in, e.label)
		return func(ctx context.Context) error { return handle(ctx, &ModalEvent{e, messageEditor{e}}, values) }, err
	}
	return newRoute(d, handle == nil)
}

func componentDeclaration[P Payload](kind routeKind) declaration {
	d := declaration{kind: kind, payload: reflect.TypeFor[P]()}
	if k := d.payload.Kind(); k == reflect.Pointer || k == reflect.Interface {
		d.name, d.mistakes = d.payload.String(), []error{errors.New("a payload must be a plain value, not a pointer or an interface")}
		return d
	}
	var zero P
	d.name = zero.Kind()
	if kind != modalRoute {
		d.mistakes = bind.CheckStorable(d.payload)
	}
	return d
}

func decodePayload(stored string, into any) error {
	if err := codec.UnmarshalStored([]byte(stored), into); err != nil {
		return fmt.Errorf("the stored payload no longer fits its type: %w", err)
	}
	return nil
}

func newComponentEvent(e *Event) *ComponentEvent {
	return &ComponentEvent{e, modalOpener{e}, messageEditor{e}}
}
