package shards

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// mostEventNames bounds the names that are remembered. Discord has about eighty.
const mostEventNames = 256

// A frame is a message from the gateway with its payload left undecoded.
type frame struct {
	Op       gateway.Opcode    `json:"op"`
	Sequence int               `json:"s"`
	Event    gateway.EventType `json:"t"`
	Data     json.RawMessage   `json:"d"`
}

// A frameParser remembers the names of events, so that parsing allocates nothing.
type frameParser map[string]gateway.EventType

// parse returns a frame whose Data may refer to text.
func (p frameParser) parse(text []byte) (frame, error) {
	if f, ok := p.parseDispatch(text); ok {
		return f, nil
	}
	var f frame
	err := codec.Unmarshal(text, &f)
	return f, err
}

// parseDispatch reads an event in the form that Discord writes, {"t":"NAME","s":1,"op":0,"d":…}, without looking at
// its payload. Most events have no listener, and scanning them would be most of a bot's work.
func (p frameParser) parseDispatch(text []byte) (f frame, ok bool) {
	if text, ok = bytes.CutPrefix(text, []byte(`{"t":"`)); !ok {
		return f, false
	}
	name, text, _ := bytes.Cut(text, []byte(`"`))
	if text, ok = bytes.CutPrefix(text, []byte(`,"s":`)); !ok || bytes.IndexByte(name, '\\') >= 0 {
		return f, false
	}
	digits, text, _ := bytes.Cut(text, []byte(`,`))
	if text, ok = bytes.CutPrefix(text, []byte(`"op":0,"d":`)); !ok {
		return f, false
	}
	sequence, err := strconv.Atoi(string(digits))
	if text, ok = bytes.CutSuffix(text, []byte(`}`)); !ok || err != nil {
		return f, false
	}
	return frame{Op: gateway.OpcodeDispatch, Sequence: sequence, Event: p.intern(name), Data: text}, true
}

func (p frameParser) intern(name []byte) gateway.EventType {
	event, known := p[string(name)]
	if !known {
		if event = gateway.EventType(name); len(p) < mostEventNames {
			p[string(event)] = event
		}
	}
	return event
}
