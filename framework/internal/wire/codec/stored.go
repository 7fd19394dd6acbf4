package codec

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// Stored payloads have authors' types, and must be readable for years. They are small, so the standard library
// both writes and reads them.

// MarshalStored returns v as it is kept in the database.
func MarshalStored(v any) ([]byte, error) {
	// Through a pointer, since reading uses a type's pointer methods and writing must match.
	value := reflect.New(reflect.TypeOf(v))
	value.Elem().Set(reflect.ValueOf(v))
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value.Interface())
	return bytes.TrimSpace(encoded.Bytes()), err
}

// UnmarshalStored decodes what MarshalStored returned into v.
func UnmarshalStored(data []byte, v any) error { return json.Unmarshal(data, v) }
