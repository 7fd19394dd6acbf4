package framework

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
	"github.com/buttonwood-go/buttonwood/internal/caches"
)

const (
	mostChoices     = 25
	longestChoice   = 100
	largestChoiceOf = 1<<53 - 1
)

// ChoiceValue is a type that autocomplete can offer.
type ChoiceValue interface {
	~string | ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~float64
}

// Choice is one suggestion: what the user sees, and what the command then gets.
type Choice[V ChoiceValue] struct {
	Name  string
	Value V
}

// AutocompleteEvent is a user typing an option.
type AutocompleteEvent struct {
	*Interaction
	text string
}

// Text returns what has been typed so far. For a number too it is text, and may be empty.
func (e *AutocompleteEvent) Text() string { return e.text }

// Completion is an argument to [Slash]; see [Autocomplete].
type Completion[O any] struct{ completer completer }

type completer struct {
	option string
	value  reflect.Type
	offers func() caches.Otter[typist, offer]
	run    func(ctx context.Context, e *AutocompleteEvent, submitted []wire.Option) ([]suggestion, error)
}

type suggestion struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// Autocomplete suggests values for the named option, within two seconds. suggest sees the options filled in so far,
// and the route's checks come first. Blank choices are dropped, long names shortened and the list cut to 25.
// Users can still submit any value.
//
// If Discord's app submits a choice's name for its value, the handler gets the value. To tell, suggest may also be
// called just before the handler, so it should change nothing.
func Autocomplete[O any, V ChoiceValue](option string, suggest func(context.Context, *AutocompleteEvent, O) ([]Choice[V], error)) Completion[O] {
	run := func(ctx context.Context, e *AutocompleteEvent, submitted []wire.Option) ([]suggestion, error) {
		var values O
		e.route.options.DecodePartial(reflect.ValueOf(&values), submitted, e.in)
		choices, err := suggest(ctx, e, values)
		return acceptable(choices), err
	}
	return Completion[O]{completer{option: option, value: reflect.TypeFor[V](), offers: sync.OnceValue(newOffers), run: run}}
}

func (d *declaration) addCompleter(c completer) {
	if _, twice := d.completers[c.option]; twice {
		d.mistakes = append(d.mistakes, fmt.Errorf("autocomplete: option %q has two", c.option))
	} else if err := d.options.CheckSuggestions(c.option, c.value); err != nil {
		d.mistakes = append(d.mistakes, err)
	}
	if d.completers == nil {
		d.completers = map[string]completer{}
	}
	d.completers[c.option] = c
}

// acceptable keeps what Discord takes, since one bad choice would void the whole answer.
func acceptable[V ChoiceValue](choices []Choice[V]) []suggestion {
	var kept []suggestion
	for _, choice := range choices {
		name := strings.TrimSpace(choice.Name)
		value, ok := plainValue(reflect.ValueOf(choice.Value))
		if name == "" || !ok {
			continue
		}
		kept = append(kept, suggestion{plain.Shorten(name, longestChoice), value})
	}
	return kept
}

func plainValue(v reflect.Value) (value any, ok bool) {
	switch {
	case v.CanInt():
		return v.Int(), math.Abs(float64(v.Int())) <= largestChoiceOf
	case v.CanUint():
		return v.Uint(), v.Uint() <= largestChoiceOf
	case v.CanFloat():
		return v.Float(), math.Abs(v.Float()) <= largestChoiceOf // false for NaN too
	}
	return v.String(), strings.TrimSpace(v.String()) != "" && utf8.RuneCountInString(v.String()) <= longestChoice
}

func (x *exchange) complete(ctx context.Context) error {
	_, submitted := x.in.Data.Path()
	for _, option := range submitted {
		if c, ok := x.route.completers[option.Name]; ok && option.Focused {
			text, _ := wire.Text(option.Value)
			suggestions, err := c.run(ctx, &AutocompleteEvent{&x.Interaction, text}, submitted)
			if err != nil {
				return err
			}
			suggestions = suggestions[:min(len(suggestions), mostChoices)]
			c.remember(&x.Interaction, suggestions)
			return x.suggest(ctx, suggestions)
		}
	}
	return nil
}

func (x *exchange) suggest(ctx context.Context, suggestions []suggestion) error {
	var response struct {
		Type discord.InteractionResponseType `json:"type"`
		Data struct {
			Choices []suggestion `json:"choices"`
		} `json:"data"`
	}
	response.Type = discord.InteractionResponseTypeAutocompleteResult
	response.Data.Choices = append([]suggestion{}, suggestions...) // Discord wants a list even if it is empty
	return x.state.Conclude(ctx, response)
}
