package emulator

import (
	"encoding/json"
	"time"
)

// What is named wire gives the world Discord's shape, with every field that Discord always sends.

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic("emulator: encoding its own payload: " + err.Error())
	}
	return data
}

func timestamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05.000000-07:00"))
}

// null encodes as JSON's null.
type null *struct{}
