package loopback

import json "github.com/goccy/go-json"

// The types of an interaction's callback.
const (
	NewMessage      = 4
	deferredMessage = 5
	deferredUpdate  = 6
	Update          = 7
	Suggestions     = 8
	Modal           = 9
)

const ephemeral = 1 << 6

// Answer is a bot's answer to an interaction.
type Answer struct {
	Type int  `json:"type"`
	Data Body `json:"data"`
	// MessageID is the ID that Discord gave the message, if the answer is one.
	MessageID uint64 `json:"-"`
}

// Body is a message, a modal or a list of suggestions.
type Body struct {
	Content    string          `json:"content"`
	Flags      int             `json:"flags"`
	Components json.RawMessage `json:"components"`
	CustomID   string          `json:"custom_id"`
	Choices    []struct {
		Value string `json:"value"`
	} `json:"choices"`
}

// Private reports whether only the user sees the message.
func (b Body) Private() bool { return b.Flags&ephemeral != 0 }

type component struct {
	CustomID   string      `json:"custom_id"`
	Components []component `json:"components"`
}

// CustomIDs lists those of the message's components.
func (b Body) CustomIDs() ([]string, error) {
	var root component
	err := json.Unmarshal(b.Components, &root.Components)
	return root.appendIDs(nil), err
}

func (c component) appendIDs(ids []string) []string {
	if c.CustomID != "" {
		ids = append(ids, c.CustomID)
	}
	for _, child := range c.Components {
		ids = child.appendIDs(ids)
	}
	return ids
}
