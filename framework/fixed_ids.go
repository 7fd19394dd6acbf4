package framework

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

const longestCustomID = 100

// FixedButton routes buttons whose custom IDs are not stored, such as those that a bot posted before it moved here.
// The pattern is a whole ID, or ends in * for all that begin so: "roles:*". The most exact pattern wins.
//
// The handler gets what stood for the *. No [Policy] covers it, and any release may have written it, so check it as a user's text.
func FixedButton(pattern string, handle func(ctx context.Context, e *ComponentEvent, rest string) error) Route {
	return fixedRoute(buttonRoute, pattern, handle == nil, func(e *Event, rest string) (handler, error) {
		return func(ctx context.Context) error { return handle(ctx, newComponentEvent(e), rest) }, nil
	})
}

// FixedSelect is [FixedButton] for select menus, with values as in [Select].
func FixedSelect[V any](pattern string, handle func(ctx context.Context, e *ComponentEvent, rest string, values []V) error) Route {
	selection, err := bind.NewSelection(reflect.TypeFor[V]())
	return fixedRoute(selectRoute, pattern, handle == nil, func(e *Event, rest string) (handler, error) {
		var values []V
		err := selection.Decode(reflect.ValueOf(&values), e.in)
		return func(ctx context.Context) error { return handle(ctx, newComponentEvent(e), rest, values) }, err
	}).mistakeIf(err != nil, "%w", err)
}

func fixedRoute(kind routeKind, pattern string, noHandler bool, decode func(*Event, string) (handler, error)) Route {
	start := strings.TrimSuffix(pattern, "*")
	return newRoute(declaration{kind: kind, name: "custom ID " + pattern, pattern: &pattern, decode: decode}, noHandler).
		mistakeIf(pattern == "" || utf8.RuneCountInString(start) > longestCustomID, "a custom ID is 1 to %d characters", longestCustomID).
		mistakeIf(strings.Contains(start, "*"), "a * may stand only at the end")
}

func (b *tableBuilder) addFixed(r *route) {
	for _, other := range b.fixed {
		if other.kind == r.kind && *other.pattern == *r.pattern {
			b.mistake(r, fmt.Errorf("plugin %s already routes it", other.plugin.Name))
		}
	}
	if r.formerly != nil {
		b.mistake(r, errors.New("it has no kind for Formerly to replace; add a route for each pattern"))
	}
	b.fixed = append(b.fixed, r)
}

// fixedFor returns the route whose pattern leaves least of the custom ID over.
func (t *table) fixedFor(in *wire.Interaction) (found *route, rest string) {
	id := in.Data.CustomID
	if in.Message == nil || wire.Find(in.Message.Components, id) == nil {
		return nil, ""
	}
	wasStored := len(id) == len(uuid.Nil.String()) && uuid.Validate(id) == nil // and has expired, whatever it begins with
	for _, r := range t.fixed {
		start, open := strings.CutSuffix(*r.pattern, "*")
		left, begins := strings.CutPrefix(id, start)
		switch {
		case !begins || !r.takes(in):
		case !open && left == "":
			return r, ""
		case open && !wasStored && (found == nil || len(left) < len(rest)):
			found, rest = r, left
		}
	}
	return found, rest
}

// findComponent looks the custom ID up, and then among the patterns. The route is nil for a kind that has none.
func (s *CommandSystem) findComponent(ctx context.Context, in *wire.Interaction) (componentstore.Record, *route, error) {
	t := s.table.Load()
	record, err := s.parser.parse(ctx, in)
	if !errors.Is(err, componentstore.ErrNotFound) {
		return record, t.components[record.Kind], err
	}
	found, rest := t.fixedFor(in)
	if found == nil {
		return record, nil, err
	}
	var beside []string
	for component := range wire.Interactive(in.Message.Components) {
		beside = append(beside, component.CustomID)
	}
	record.Payload = rest
	return record, found, s.services.Store.Heat(ctx, beside...)
}
