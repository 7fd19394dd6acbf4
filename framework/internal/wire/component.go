package wire

import (
	"encoding/json"
	"iter"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

// Message is the message that holds a used component.
type Message struct {
	ID         snowflake.ID         `json:"id"`
	Flags      discord.MessageFlags `json:"flags"`
	Components []*Component         `json:"components"`
}

// Component is a component of a message, or a submitted one of a modal.
// Lists hold pointers, because the decoder gives each list room for four.
type Component struct {
	Type         discord.ComponentType `json:"type"`
	CustomID     string                `json:"custom_id"`
	Value        json.RawMessage       `json:"value"`
	Values       []string              `json:"values"`
	Options      []Offer               `json:"options"`
	MinValues    *int                  `json:"min_values"`
	MaxValues    *int                  `json:"max_values"`
	ChannelTypes []int                 `json:"channel_types"`
	Components   []*Component          `json:"components"`
	Component    *Component            `json:"component"`
	Accessory    *Component            `json:"accessory"`
}

// Offer is one option of a string select menu.
type Offer struct {
	Value string `json:"value"`
}

// Interactive yields every component that has a custom ID, however deeply nested.
func Interactive(components []*Component) iter.Seq[*Component] {
	return func(yield func(*Component) bool) { walkAll(components, yield) }
}

// Find returns the component with the custom ID, or nil.
func Find(components []*Component, customID string) *Component {
	for component := range Interactive(components) {
		if component.CustomID == customID {
			return component
		}
	}
	return nil
}

func walkAll(components []*Component, yield func(*Component) bool) bool {
	for _, component := range components {
		if !component.walk(yield) {
			return false
		}
	}
	return true
}

func (c *Component) walk(yield func(*Component) bool) bool {
	if c == nil {
		return true
	}
	return (c.CustomID == "" || yield(c)) && walkAll(c.Components, yield) && c.Component.walk(yield) && c.Accessory.walk(yield)
}
