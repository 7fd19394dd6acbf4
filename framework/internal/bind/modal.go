package bind

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
)

const (
	longestPlaceholder = 100
	longestInput       = 4000
)

// Modal is the callback that opens a modal. disgo's types for it lack file_types and cannot be built by kind.
type Modal struct {
	Type discord.InteractionResponseType `json:"type"`
	Data modalData                       `json:"data"`
}

type modalData struct {
	CustomID   string           `json:"custom_id"`
	Title      string           `json:"title"`
	Components []modalComponent `json:"components"`
}

type modalComponent struct {
	Type          discord.ComponentType  `json:"type"`
	Content       string                 `json:"content,omitempty"`
	Label         string                 `json:"label,omitempty"`
	Description   string                 `json:"description,omitempty"`
	Component     *modalComponent        `json:"component,omitempty"`
	CustomID      string                 `json:"custom_id,omitempty"`
	Required      *bool                  `json:"required,omitempty"`
	Placeholder   string                 `json:"placeholder,omitempty"`
	Style         discord.TextInputStyle `json:"style,omitempty"`
	Value         string                 `json:"value,omitempty"`
	Default       bool                   `json:"default,omitempty"`
	MinLength     *int                   `json:"min_length,omitempty"`
	MaxLength     *int                   `json:"max_length,omitempty"`
	MinValues     *int                   `json:"min_values,omitempty"`
	MaxValues     *int                   `json:"max_values,omitempty"`
	Options       []modalOption          `json:"options,omitempty"`
	DefaultValues []defaultValue         `json:"default_values,omitempty"`
	ChannelTypes  []int                  `json:"channel_types,omitempty"`
	FileTypes     []string               `json:"file_types,omitempty"`
}

type modalOption struct {
	Label   string `json:"label"`
	Value   string `json:"value"`
	Default bool   `json:"default,omitempty"`
}

type defaultValue struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

// Modal lays the form out. The values of its inputs are what the user finds filled in.
func (f *Form) Modal(customID, title string, form reflect.Value, translate func(string) string) Modal {
	modal := Modal{Type: discord.InteractionResponseTypeModal, Data: modalData{CustomID: customID, Title: title}}
	for _, r := range f.rows {
		component := modalComponent{Type: discord.ComponentTypeTextDisplay, Content: translate(r.note)}
		if r.field != nil {
			r = r.in(form)
			component = modalComponent{
				Type: discord.ComponentTypeLabel, Label: translate(r.tag.Get("label")), Description: translate(r.tag.Get("desc")),
				Component: r.input(r.preset(form.FieldByIndex(r.index)), translate),
			}
		}
		modal.Data.Components = append(modal.Data.Components, component)
	}
	return modal
}

func (r row) input(preset []defaultValue, translate func(string) string) *modalComponent {
	input := &modalComponent{
		Type: r.component, CustomID: r.name, Required: new(r.required()), Placeholder: translate(r.tag.Get("placeholder")),
		ChannelTypes: r.channelTypes, FileTypes: r.fileTypes,
	}
	isPreset := func(text string) bool {
		return slices.ContainsFunc(preset, func(p defaultValue) bool { return r.same(p.ID, text) })
	}
	if r.list {
		input.MinValues, input.MaxValues, input.Required = whole(r.min), whole(r.max), new(*r.min > 0)
	}
	for _, c := range r.choices {
		if r.offer == nil {
			c.label = translate(c.label)
		}
		input.Options = append(input.Options, modalOption{Label: c.label, Value: c.value, Default: isPreset(c.value)})
	}
	switch {
	case r.component == discord.ComponentTypeCheckbox:
		input.Required, input.Default = nil, isPreset("true")
	case r.component == discord.ComponentTypeTextInput:
		r.describeText(input, preset)
	case !r.scalar() && r.option != typeAttachment:
		input.DefaultValues = preset
	}
	return input
}

// describeText makes room for the first value, since Discord refuses a whole modal over one that does not fit.
// The declared lengths are still enforced on submission.
func (r row) describeText(input *modalComponent, preset []defaultValue) {
	if len(preset) > 0 {
		input.Value = preset[0].ID
	}
	input.Placeholder = cmp.Or(input.Placeholder, plain.Shorten(r.fallback, longestPlaceholder))
	input.Style = discord.TextInputStyleShort
	if r.tag.Get("style") == "paragraph" || strings.ContainsAny(input.Value, "\r\n") {
		input.Style = discord.TextInputStyleParagraph
	}
	input.MinLength, input.MaxLength = r.lengths()
	length := utf8.RuneCountInString(input.Value)
	if input.MinLength != nil && length > 0 && length < *input.MinLength {
		input.MinLength = nil
	}
	if input.MaxLength != nil && length > *input.MaxLength {
		input.MaxLength = new(min(utf16Length(input.Value), longestInput))
	}
}

// takesZero reports whether the zero value is one that a user could submit, such as 0, and not just the lack of one.
func (f *field) takesZero() bool {
	zero := reflect.New(f.element).Elem()
	numeric := zero.CanInt() || zero.CanUint() || zero.CanFloat()
	return numeric && !f.pointer && !f.list && f.fillOne(zero, spell(zero).ID, nil) == nil
}

// preset spells a field's values as Discord would submit them.
func (f *field) preset(value reflect.Value) []defaultValue {
	switch {
	case f.option == typeBoolean && f.pointer && value.IsNil(): // a checkbox cannot be left empty
		ticked, _ := strconv.ParseBool(f.fallback)
		return []defaultValue{{ID: strconv.FormatBool(ticked)}}
	case value.IsZero() && !f.takesZero():
		return nil
	case !f.list:
		return []defaultValue{spell(reflect.Indirect(value))}
	}
	values := make([]defaultValue, value.Len())
	for i := range values {
		values[i] = spell(value.Index(i))
	}
	return values
}

func spell(value reflect.Value) defaultValue {
	switch v := value.Interface().(type) {
	case discord.User:
		return defaultValue{v.ID.String(), "user"}
	case discord.ResolvedMember:
		return defaultValue{v.User.ID.String(), "user"}
	case discord.Role:
		return defaultValue{v.ID.String(), "role"}
	case discord.ResolvedChannel:
		return defaultValue{v.ID.String(), "channel"}
	case time.Duration:
		return defaultValue{ID: FormatDuration(v)}
	case Mentionable:
		if v.Role != nil {
			return spell(reflect.ValueOf(*v.Role))
		}
		return spell(reflect.ValueOf(*cmp.Or(v.User, &discord.User{})))
	case encoding.TextMarshaler:
		text, _ := v.MarshalText() // a value that cannot be spelt leaves the input empty
		return defaultValue{ID: string(text)}
	}
	// A String method of the author's may say something other than the value that is parsed back.
	if _, named := namedTypes[value.Type()]; !named {
		switch {
		case value.Kind() == reflect.String:
			return defaultValue{ID: value.String()}
		case value.CanInt():
			return defaultValue{ID: strconv.FormatInt(value.Int(), 10)}
		case value.CanUint():
			return defaultValue{ID: strconv.FormatUint(value.Uint(), 10)}
		}
	}
	return defaultValue{ID: fmt.Sprint(value.Interface())}
}
