package bind

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Form is the declaration of a modal: a struct whose labelled fields are inputs, and whose other
// exported fields are hidden state.
type Form struct {
	rows   []row
	hidden [][]int
	state  reflect.Type
}

// row is an input, or a note if it has no field.
type row struct {
	*field
	component discord.ComponentType
	note      string
}

// NewForm reads a struct type, and returns every mistake in it.
func NewForm(t reflect.Type) (*Form, []error) {
	sources, err := declared(t)
	if err != nil {
		return nil, []error{fmt.Errorf("modal: %w", err)}
	}
	form := &Form{}
	var all []error
	var state []reflect.StructField
	for _, source := range sources {
		switch {
		case source.Tag.Get("note") != "":
			form.rows = append(form.rows, row{note: source.Tag.Get("note")})
		case source.Tag.Get("label") != "":
			input, mistakes := newRow(source, sources)
			form.rows = append(form.rows, input)
			all = append(all, within(source.Name, mistakes)...)
		case source.IsExported():
			form.hidden = append(form.hidden, source.Index)
			state = append(state, reflect.StructField{Name: source.Name, Type: source.Type, Tag: source.Tag})
			if err := checkHidden(source.Tag); err != nil {
				all = append(all, within(source.Name, []error{err})...)
			}
		default:
			all = append(all, fmt.Errorf("field %s: it must be exported to be stored", source.Name))
		}
	}
	form.state = reflect.StructOf(state)
	return form, append(all, CheckStorable(form.state)...)
}

func newRow(source reflect.StructField, siblings []reflect.StructField) (row, []error) {
	f, mistakes := newField(source)
	if f == nil {
		return row{}, mistakes
	}
	if err := f.readOffer(siblings); err != nil {
		return row{}, append(mistakes, err)
	}
	component, err := f.component()
	if err != nil {
		mistakes = append(mistakes, err)
	}
	if f.list && f.min == nil {
		f.min = new(1.0)
	}
	if f.list && f.max == nil && f.offer == nil {
		f.max = new(float64(f.mostValues()))
	}
	return row{field: f, component: component}, mistakes
}

func (f *field) mostValues() int {
	switch {
	case f.choices != nil:
		return len(f.choices)
	case f.option == typeAttachment:
		return 10
	}
	return 25
}

var pickers = map[optionType]discord.ComponentType{
	typeUser:        discord.ComponentTypeUserSelectMenu,
	typeRole:        discord.ComponentTypeRoleSelectMenu,
	typeMentionable: discord.ComponentTypeMentionableSelectMenu,
	typeChannel:     discord.ComponentTypeChannelSelectMenu,
	typeAttachment:  discord.ComponentTypeFileUpload,
}

func (f *field) component() (discord.ComponentType, error) {
	style, offers := f.tag.Get("style"), f.choices != nil
	switch {
	case style == "" && pickers[f.option] != 0:
		return pickers[f.option], nil
	case style == "" && offers:
		return discord.ComponentTypeStringSelectMenu, nil
	case style == "radio" && offers && !f.list:
		return discord.ComponentTypeRadioGroup, nil
	case style == "checkboxes" && offers && f.list:
		return discord.ComponentTypeCheckboxGroup, nil
	case style == "" && f.list:
		return 0, errors.New("a slice of text, numbers or bools needs choices")
	case style == "" && f.option == typeBoolean:
		return discord.ComponentTypeCheckbox, nil
	case (style == "" || style == "paragraph") && f.scalar() && !offers && !f.list:
		return discord.ComponentTypeTextInput, nil
	}
	return 0, fmt.Errorf("style %q does not fit; use paragraph for text, radio for one of its choices, or checkboxes for a slice of them", style)
}

// State returns the hidden fields of a form, to be stored as its payload.
func (f *Form) State(form reflect.Value) any {
	state := reflect.New(f.state).Elem()
	for i, index := range f.hidden {
		state.Field(i).Set(form.FieldByIndex(index))
	}
	return state.Interface()
}

// Restore fills the hidden fields of the form that into points to.
func (f *Form) Restore(into reflect.Value, decode func(state any) error) error {
	state := reflect.New(f.state)
	if err := decode(state.Interface()); err != nil {
		return err
	}
	for i, index := range f.hidden {
		into.Elem().FieldByIndex(index).Set(state.Elem().Field(i))
	}
	return nil
}

// Decode fills the inputs of the form that into points to, or returns a *Problem.
func (f *Form) Decode(into reflect.Value, in *wire.Interaction, translate func(string) string) error {
	unread := map[string]*wire.Component{}
	for component := range wire.Interactive(in.Data.Components) {
		unread[component.CustomID] = component
	}
	for _, input := range f.rows {
		if input.field == nil {
			continue
		}
		if problem := input.in(into.Elem()).decode(into.Elem().FieldByIndex(input.index), unread[input.name], in); problem != nil {
			problem.Input = translate(input.tag.Get("label"))
			return problem
		}
		delete(unread, input.name)
	}
	for name := range unread {
		return &Problem{Input: name, Reason: Unexpected}
	}
	return nil
}

func (r row) decode(into reflect.Value, submitted *wire.Component, in *wire.Interaction) *Problem {
	if submitted == nil {
		return r.fill(into, nil, in)
	}
	if submitted.Type != r.component {
		return &Problem{Reason: WrongType}
	}
	texts := submitted.Values
	if text, quoted := wire.Text(submitted.Value); text != "" && (quoted || text != "null") {
		texts = []string{text}
	}
	if r.component == discord.ComponentTypeTextInput && strings.TrimSpace(strings.Join(texts, "")) == "" {
		if texts = nil; r.required() {
			return &Problem{Reason: Blank}
		}
	}
	return r.fill(into, texts, in)
}
