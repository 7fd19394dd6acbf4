package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Options is the declaration of a slash command's options.
type Options struct{ fields []*field }

// NewOptions reads a struct type, and returns every mistake in it.
func NewOptions(t reflect.Type) (*Options, []error) {
	options := &Options{}
	sources, err := declared(t)
	if err != nil {
		return options, []error{fmt.Errorf("options: %w; a command without any takes struct{}", err)}
	}
	var all []error
	var optional []*field
	for _, source := range sources {
		f, mistakes := newField(source)
		switch {
		case f == nil:
		case f.list:
			mistakes = append(mistakes, errors.New("a slash command's option cannot be a slice"))
		case source.Tag.Get("from") != "":
			mistakes = append(mistakes, errors.New("from applies only to modals; use framework.Autocomplete"))
		case source.Tag.Get("desc") == "":
			mistakes = append(mistakes, errors.New("it needs a description: add the tag desc:\"…\""))
		case f.required():
			options.fields = append(options.fields, f)
		default:
			optional = append(optional, f)
		}
		all = append(all, within(source.Name, mistakes)...)
	}
	options.fields = append(options.fields, optional...) // Discord wants the required ones first
	return options, all
}

// Definitions returns the options as Discord registers them.
func (o *Options) Definitions() []commandset.Option {
	var definitions []commandset.Option
	for _, f := range o.fields {
		option := commandset.Option{
			Type: int(f.option), Name: f.name, Description: f.tag.Get("desc"), Required: f.required(),
			ChannelTypes: f.channelTypes, FileTypes: f.fileTypes,
		}
		option.MinLength, option.MaxLength = f.lengths()
		if f.option != typeString {
			option.MinValue, option.MaxValue = f.min, f.max
		}
		for _, c := range f.choices {
			option.Choices = append(option.Choices, commandset.Choice{Name: c.label, Value: f.choiceValue(c.value)})
		}
		definitions = append(definitions, option)
	}
	return definitions
}

func (f *field) choiceValue(text string) any {
	switch f.option {
	case typeInteger:
		return int64(number(text))
	case typeNumber:
		return number(text)
	default:
		return text
	}
}

// CheckSuggestions reports whether autocomplete may offer values of type t for the named option.
func (o *Options) CheckSuggestions(name string, t reflect.Type) error {
	f := o.find(name)
	if f == nil {
		return fmt.Errorf("autocomplete: there is no option %q", name)
	}
	if offered, _ := valueTypeOf(t); offered.option != f.option || offered.option == typeString && t.Kind() != reflect.String {
		return fmt.Errorf("autocomplete: choices of type %s do not fit option %q of type %s", t, name, f.element)
	}
	return nil
}

// Decode fills the struct that into points to, or returns a *Problem.
func (o *Options) Decode(into reflect.Value, submitted []wire.Option, in *wire.Interaction) error {
	for _, option := range submitted {
		if o.find(option.Name) == nil {
			return &Problem{Input: option.Name, Reason: Unexpected}
		}
	}
	for _, f := range o.fields {
		if problem := f.decodeOption(into.Elem().FieldByIndex(f.index), submitted, in); problem != nil {
			problem.Input = f.name
			return problem
		}
	}
	return nil
}

// DecodePartial fills what it can of a command that is still being typed, and leaves the rest zero.
func (o *Options) DecodePartial(into reflect.Value, submitted []wire.Option, in *wire.Interaction) {
	for _, f := range o.fields {
		value := into.Elem().FieldByIndex(f.index)
		if f.decodeOption(value, submitted, in) == nil {
			continue
		}
		value.SetZero()
		if option := findOption(submitted, f.name); option != nil {
			text, _ := wire.Text(option.Value)
			f.fillUnchecked(value, text, in)
		}
	}
}

// fillUnchecked ignores the bounds, which half-typed text need not meet. Discord may also leave the
// users, roles and channels of an autocomplete unresolved; they then get their ID alone.
func (f *field) fillUnchecked(into reflect.Value, text string, in *wire.Interaction) {
	value := reflect.New(f.element)
	if f.set(value.Elem(), text, in) != nil && !setID(value.Elem(), text) {
		return
	}
	if !f.pointer {
		value = value.Elem()
	}
	into.Set(value)
}

func setID(into reflect.Value, text string) bool {
	if into.Kind() != reflect.Struct {
		return false
	}
	if mentionable, ok := reflect.TypeAssert[*Mentionable](into.Addr()); ok {
		// An ID alone does not say which of the two it is.
		id, err := parseID(text)
		*mentionable = Mentionable{User: &discord.User{ID: id}, Role: &discord.Role{ID: id}}
		return err == nil
	}
	if user := into.FieldByName("User"); user.Kind() == reflect.Struct {
		into = user
	}
	id := into.FieldByName("ID")
	return id.CanSet() && id.CanUint() && setInteger(id, text, nil) == nil
}

func (f *field) decodeOption(into reflect.Value, submitted []wire.Option, in *wire.Interaction) *Problem {
	option := findOption(submitted, f.name)
	if option == nil {
		return f.fill(into, nil, in)
	}
	text, quoted := wire.Text(option.Value)
	bare := f.option == typeInteger || f.option == typeNumber || f.option == typeBoolean
	if option.Type != f.option || quoted == bare {
		return &Problem{Reason: WrongType}
	}
	if f.required() && strings.TrimSpace(text) == "" {
		return &Problem{Reason: Blank}
	}
	return f.fill(into, []string{text}, in)
}

func (o *Options) find(name string) *field {
	if i := slices.IndexFunc(o.fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return o.fields[i]
	}
	return nil
}

func findOption(options []wire.Option, name string) *wire.Option {
	for i := range options {
		if options[i].Name == name {
			return &options[i]
		}
	}
	return nil
}
