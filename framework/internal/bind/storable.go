package bind

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// CheckStorable catches the types that would not come back from the store as they went in, at any depth.
func CheckStorable(t reflect.Type) []error {
	if mistakes := unstorable(t, map[reflect.Type]bool{}); mistakes != nil {
		return mistakes
	}
	if _, err := writeZero(t); err != nil {
		return []error{fmt.Errorf("its payload cannot be stored: %w", err)}
	}
	return nil
}

func writeZero(t reflect.Type) ([]byte, error) {
	return codec.MarshalStored(reflect.Zero(t).Interface())
}

func has[I any](t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[I]()) }

func readsItself(t reflect.Type) bool {
	return has[json.Unmarshaler](t) || has[encoding.TextUnmarshaler](t)
}

func writesItself(t reflect.Type) bool {
	return has[json.Marshaler](t) || has[encoding.TextMarshaler](t)
}

func unstorable(t reflect.Type, seen map[reflect.Type]bool) []error {
	if seen[t] {
		return nil
	}
	seen[t] = true
	if err := cmp.Or(checkOneWay(t), checkPromoted(t)); err != nil {
		return []error{err}
	}
	if readsItself(t) {
		return nil
	}
	switch t.Kind() {
	case reflect.Map:
		key := reflect.Zero(t.Key())
		if key.Kind() != reflect.String && !key.CanInt() && !key.CanUint() && !has[encoding.TextUnmarshaler](t.Key()) {
			return []error{fmt.Errorf("a %s cannot be stored; its keys must be text or integers", t)}
		}
		return unstorable(t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return unstorable(t.Elem(), seen)
	case reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return []error{fmt.Errorf("a %s cannot be stored", t)}
	case reflect.Interface:
		return []error{fmt.Errorf("%s is an interface, which cannot be read back; store an ID or a concrete type", t)}
	case reflect.Struct:
		return unstorableFields(t, seen)
	default:
		return nil
	}
}

func unstorableFields(t reflect.Type, seen map[reflect.Type]bool) (mistakes []error) {
	for field := range t.Fields() {
		switch {
		case !stored(field):
		case field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct:
			mistakes = append(mistakes, within(field.Name, unstorable(field.Type, seen))...)
		default:
			mistakes = append(mistakes, within(field.Name, []error{errors.New("it must be exported to be stored")})...)
		}
	}
	return append(mistakes, clashingNames(t, "", map[string]string{}, map[reflect.Type]bool{t: true})...)
}

func stored(field reflect.StructField) bool { return field.Name != "_" && field.Tag.Get("json") != "-" }

// checkOneWay refuses a type that has its own way of being written or read, and not the opposite one that it needs.
func checkOneWay(t reflect.Type) error {
	if readsItself(t) == writesItself(t) {
		return nil
	}
	written, err := writeZero(t)
	if err == nil {
		err = codec.UnmarshalStored(written, reflect.New(t).Interface())
	}
	// Any other error may be the type's objection to its zero value.
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return fmt.Errorf("%s cannot read what it writes; give it both MarshalText and UnmarshalText", t)
	}
	return nil
}

// checkPromoted refuses a struct that an embedded type, such as time.Time, writes as if it had no other fields.
func checkPromoted(t reflect.Type) error {
	if t.Kind() != reflect.Struct || !writesItself(t) {
		return nil
	}
	var embedded reflect.StructField
	others := 0
	for field := range t.Fields() {
		if field.Anonymous && field.Type.Kind() == reflect.Struct && writesItself(field.Type) {
			embedded = field
		} else if stored(field) {
			others++
		}
	}
	if embedded.Type == nil || others == 0 {
		return nil
	}
	whole, err := writeZero(t)
	if part, _ := writeZero(embedded.Type); err == nil && bytes.Equal(whole, part) {
		return fmt.Errorf("the embedded %s would be stored in place of all other fields; give it a name", embedded.Type)
	}
	return nil
}

// clashingNames finds fields that share a name in JSON, which stores one of them at most.
func clashingNames(t reflect.Type, path string, owners map[string]string, entered map[reflect.Type]bool) (mistakes []error) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		flattened := field.Anonymous && name == "" && inner.Kind() == reflect.Struct
		switch name = cmp.Or(name, field.Name); {
		case !stored(field), flattened && entered[inner]:
		case flattened:
			entered[inner] = true
			mistakes = append(mistakes, clashingNames(inner, path+field.Name+".", owners, entered)...)
			delete(entered, inner)
		case owners[name] != "":
			mistakes = append(mistakes, fmt.Errorf("fields %s and %s are both stored as %q; give one another json tag", owners[name], path+field.Name, name))
		default:
			owners[name] = path + field.Name
		}
	}
	return mistakes
}
