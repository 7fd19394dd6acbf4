package emulator

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// This file keeps the emulator from being silently wrong: whatever a request asks for and no handler reads
// is reported as uncovered. So a body's struct holds only the fields that its handler applies.

// decode reads JSON into a value, and refuses any field that the value has no place for. An empty one
// (null, false, 0, "", [] or {}) passes, since libraries send those for what their user left unset,
// and what the emulator lacks is off already. Where that is not so, the value is [exacting].
func decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return errInvalidJSON
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid(mismatch.Field, "MODEL_TYPE_CONVERT", "A "+mismatch.Value+" is the wrong type here.")
	}
	var sent any
	if err == nil {
		err = json.Unmarshal(data, &sent)
	}
	if err != nil {
		return invalid("", "MODEL_TYPE_CONVERT", err.Error())
	}
	if paths := unplaced(sent, reflect.TypeOf(into)); len(paths) > 0 {
		slices.Sort(paths)
		return uncovered("the field " + strings.Join(paths, ", "))
	}
	return nil
}

// ignoring is a part of a request that may carry fields which Discord itself ignores, such as those that
// a library copies from a response.
type ignoring interface{ ignoredFields() []string }

// exacting is a part of a request in which even an empty field would switch off something that the emulator has on.
type exacting interface{ exacting() }

// optional tells a field that is absent from one that is null.
type optional[T any] struct {
	set   bool
	value T
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.set = true
	return json.Unmarshal(data, &o.value)
}

func (o *optional[T]) assign(to *T) {
	if o.set {
		*to = o.value
	}
}

func (*optional[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }

// unplaced lists the paths within sent that decoding into t has dropped.
func unplaced(sent any, t reflect.Type) (paths []string) {
	descend := func(key string, child any, t reflect.Type) {
		for _, path := range unplaced(child, t) {
			paths = append(paths, key+"."+path)
		}
	}
	switch sent := sent.(type) {
	case []any:
		if s := shapeOf(t); s.element != nil {
			for i, child := range sent {
				descend(index("", i)[1:], child, s.element)
			}
		}
	case object:
		s := shapeOf(t)
		for key, child := range sent {
			switch field, known := s.fields[key]; {
			case known:
				descend(key, child, field)
			case s.element != nil:
				descend(key, child, s.element)
			case s.fields != nil && (s.exacting || !isEmpty(child)):
				paths = append(paths, key)
			}
		}
	}
	return paths
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case object:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(v any) bool { return !isEmpty(v) })
	}
	return value == nil || value == false || value == 0.0 || value == ""
}

// shape is what a type takes from JSON. The zero value takes anything.
type shape struct {
	fields   map[string]reflect.Type // of a struct
	element  reflect.Type            // of a slice or map
	exacting bool
}

var shapes sync.Map // by reflect.Type

func shapeOf(t reflect.Type) shape {
	if known, ok := shapes.Load(t); ok {
		return known.(shape)
	}
	var s shape
	value := reflect.New(t).Interface()
	_, decodesItself := value.(json.Unmarshaler)
	switch wrapper, wraps := value.(interface{ valueType() reflect.Type }); {
	case wraps:
		s = shapeOf(wrapper.valueType())
	case decodesItself:
	case t.Kind() == reflect.Pointer:
		s = shapeOf(t.Elem())
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		s.element = t.Elem()
	case t.Kind() == reflect.Struct:
		s.fields = map[string]reflect.Type{}
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				s.fields[name] = field.Type
			}
		}
		_, s.exacting = value.(exacting)
		if part, ok := value.(ignoring); ok {
			for _, name := range part.ignoredFields() {
				s.fields[name] = reflect.TypeFor[any]()
			}
		}
	}
	shapes.Store(t, s)
	return s
}

// checkRead reports the query parameters, and the body, that a handler which succeeded did not read.
// Only a GET is refused for them: any other request has taken effect by now.
func (d *Discord) checkRead(c *call) error {
	var unread []string
	if c.request != nil {
		for name, values := range c.request.URL.Query() {
			if !slices.Contains(c.queried, name) && !slices.Contains([]string{"", "0", "false"}, strings.ToLower(values[0])) {
				unread = append(unread, name)
			}
		}
	}
	var err error
	if len(unread) > 0 {
		slices.Sort(unread)
		err = uncovered("the query parameter " + strings.Join(unread, ", "))
	} else if !c.decoded && len(c.log.Body) > 0 {
		err = c.decode(new(struct{}))
	}
	if err == nil || c.log.Method == http.MethodGet {
		return err
	}
	d.refuse(c, err)
	return nil
}

func (Command) ignoredFields() []string {
	return []string{"default_permission", "name_localized", "description_localized"}
}

func (Option) ignoredFields() []string { return []string{"name_localized", "description_localized"} }

func (Choice) ignoredFields() []string { return []string{"name_localized"} }

// discordgo sends the IDs that it has for the path.
func (messageBody) ignoredFields() []string { return []string{"ID", "Channel"} }

func (Embed) ignoredFields() []string {
	return []string{"provider", "video", "flags", "content_scan_version"}
}

func (EmbedAuthor) ignoredFields() []string { return []string{"proxy_icon_url"} }

func (EmbedFooter) ignoredFields() []string { return []string{"proxy_icon_url"} }

func (Media) ignoredFields() []string {
	return []string{"width", "height", "content_type", "placeholder", "placeholder_version", "loading_state", "flags"}
}

func (Component) ignoredFields() []string { return []string{"name", "size"} }

// The ID says whether an overwrite is for a role or a member.
func (Overwrite) ignoredFields() []string { return []string{"type"} }

func (attachmentRef) ignoredFields() []string {
	return []string{"size", "url", "proxy_url", "content_type", "width", "height", "ephemeral", "spoiler", "flags", "placeholder", "placeholder_version"}
}
