package bind

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// Payload is a value that is stored as JSON under its kind.
type Payload interface{ Kind() string }

// CheckStorable catches the payloads that would come back empty, or could not be stored at all.
func CheckStorable(zero Payload) (mistakes []error) {
	if _, err := json.Marshal(zero); err != nil {
		return []error{fmt.Errorf("its payload cannot be stored: %w", err)}
	}
	t := reflect.TypeOf(zero)
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	for field := range t.Fields() {
		if !field.IsExported() && !field.Anonymous && field.Name != "_" {
			mistakes = append(mistakes, fmt.Errorf("field %s: it must be exported to be stored", field.Name))
		} else if inner, ok := reflect.TypeAssert[Payload](reflect.Zero(field.Type)); ok {
			mistakes = append(mistakes, CheckStorable(inner)...) // as a widget wraps its author's
		}
	}
	return mistakes
}
