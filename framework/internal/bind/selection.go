package bind

import (
	"fmt"
	"reflect"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Selection is the declaration of a select menu's values.
type Selection struct{ field field }

// NewSelection reads the type of one value.
func NewSelection(t reflect.Type) (*Selection, error) {
	value, ok := valueTypeOf(t)
	if !ok || value.option == typeAttachment || value.option == typeBoolean {
		return nil, fmt.Errorf("a select menu cannot give values of type %s", t)
	}
	return &Selection{field{valueType: value, element: t, list: true}}, nil
}

// Decode fills the slice that into points to, or returns a *Problem. The menu on the message, as
// Discord holds it, says what was offered: whether Discord checks that itself is not documented.
func (s *Selection) Decode(into reflect.Value, in *wire.Interaction) error {
	var menu *wire.Component
	if in.Message != nil {
		menu = wire.Find(in.Message.Components, in.Data.CustomID)
	}
	if menu == nil || menu.Type != in.Data.ComponentType {
		return &Problem{Input: "menu", Reason: NotOffered}
	}
	f := s.field
	f.min, f.max, f.channelTypes = count(menu.MinValues), count(menu.MaxValues), menu.ChannelTypes
	if len(f.channelTypes) == 0 {
		f.channelTypes = nil
	}
	if menu.Type == discord.ComponentTypeStringSelectMenu {
		f.option, f.choices = typeString, make([]choice, len(menu.Options))
		for i, offer := range menu.Options {
			f.choices[i].value = offer.Value
		}
	}
	if problem := f.fill(into.Elem(), in.Data.Values, in); problem != nil {
		problem.Input = "menu"
		return problem
	}
	return nil
}

func count(values *int) *float64 {
	if values == nil {
		return new(1.0)
	}
	return new(float64(*values))
}
