package bind

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// CheckStorable catches the types that would not come back from JSON as they went in, at any depth.
func CheckStorable(t reflect.Type) []error {
	if mistakes := unstorable(t, map[reflect.Type]bool{}); mistakes != nil {
		return mistakes
	}
	if _, err := json.Marshal(reflect.Zero(t).Interface()); err != nil {
		return []error{fmt.Errorf("its payload cannot be stored: %w", err)}
	}
	return nil
}

func unstorable(t reflect.Type, seen map[reflect.Type]bool) (mistakes []error) {
	pointer := reflect.PointerTo(t)
	decodesItself := pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	if seen[t] || decodesItself {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return unstorable(t.Elem(), seen)
	case reflect.Func, reflect.Chan:
		return []error{fmt.Errorf("a %s cannot be stored", t)}
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return []error{fmt.Errorf("%s is an interface, which cannot be read back; store an ID or a concrete type", t)}
		}
	case reflect.Struct:
		for field := range t.Fields() {
			switch {
			case field.Name == "_" || field.Tag.Get("json") == "-":
			case field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct:
				mistakes = append(mistakes, within(field.Name, unstorable(field.Type, seen))...)
			default:
				mistakes = append(mistakes, within(field.Name, []error{errors.New("it must be exported to be stored")})...)
			}
		}
	default:
	}
	return mistakes
}
