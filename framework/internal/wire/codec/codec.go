// Package codec is the JSON codec of the framework's hot paths. It reads and
// writes what encoding/json does, several times faster.
package codec

import json "github.com/goccy/go-json"

// Marshal returns the JSON encoding of v.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(v)
}

// Unmarshal decodes data into v. The result never refers to data.
func Unmarshal(data []byte, v any) error {
	return json.Unmarshal(data, v)
}
