package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

const (
	// mostInMenu is Discord's limit on a menu's options and picks.
	mostInMenu   = 25
	mostLines    = 100
	longestLabel = 45
)

// ChannelRef is a channel that a setting names.
type ChannelRef struct{ ID snowflake.ID }

// IsSet reports whether a channel was chosen, and has not been deleted.
func (c ChannelRef) IsSet() bool { return c.ID != 0 }

// String returns the channel's mention.
func (c ChannelRef) String() string { return discord.ChannelMention(c.ID) }

// RoleRef is a role that a setting names.
type RoleRef struct{ ID snowflake.ID }

// IsSet reports whether a role was chosen, and has not been deleted.
func (r RoleRef) IsSet() bool { return r.ID != 0 }

// String returns the role's mention.
func (r RoleRef) String() string { return discord.RoleMention(r.ID) }

// refTypes gives the option type whose tags each reference takes.
var refTypes = map[reflect.Type]reflect.Type{
	reflect.TypeFor[ChannelRef](): reflect.TypeFor[discord.ResolvedChannel](),
	reflect.TypeFor[RoleRef]():    reflect.TypeFor[discord.Role](),
}

// Kind tells the IDs of channels and roles from each other, and from all other values, whose kind is empty.
type Kind string

// The kinds that refer to something which can be deleted.
const (
	ChannelKind Kind = "channel"
	RoleKind    Kind = "role"
)

// Settings is the declaration of a plugin's settings for each server.
type Settings struct {
	Fields []*Setting
	of     reflect.Type
}

// Setting is one field of [Settings].
type Setting struct {
	// Name is the key under which it is stored, and Formerly are its earlier ones.
	Name     string
	Formerly []string
	// Label and Description may be keys of translations.
	Label, Description string
	Kind               Kind
	// Posts and Grants say that the bot will post in the channel, or hand out the role.
	Posts, Grants bool

	f        *field
	defaults []string
}

// NewSettings reads a struct type, and returns every mistake in it.
func NewSettings(t reflect.Type) (*Settings, []error) {
	settings := &Settings{of: t}
	sources, err := declared(t)
	if err != nil {
		return settings, []error{err}
	}
	var all []error
	if len(sources) == 0 || len(sources) > mostInMenu {
		all = append(all, fmt.Errorf("%s has %d fields; it needs 1 to %d", t, len(sources), mostInMenu))
	}
	owners := map[string]string{}
	for _, source := range sources {
		s, mistakes := newSetting(source)
		if s != nil {
			for _, name := range s.names() {
				if owner, taken := owners[name]; taken {
					mistakes = append(mistakes, fmt.Errorf("field %s already has the name %q", owner, name))
				}
				owners[name] = source.Name
			}
			settings.Fields = append(settings.Fields, s)
		}
		all = append(all, within(source.Name, mistakes)...)
	}
	return settings, all
}

func newSetting(source reflect.StructField) (*Setting, []error) {
	f, mistakes := newSettingField(source)
	if f == nil {
		return nil, mistakes
	}
	s := &Setting{
		Name: f.name, Formerly: f.items("formerly"), Label: f.tag.Get("label"), Description: f.tag.Get("desc"), f: f,
		Kind: map[optionType]Kind{typeChannel: ChannelKind, typeRole: RoleKind}[f.option],
	}
	mistakeIf := func(wrong bool, format string, args ...any) {
		if wrong {
			mistakes = append(mistakes, fmt.Errorf(format, args...))
		}
	}
	duty, style := f.tag.Get("bot"), f.tag.Get("style")
	s.Posts, s.Grants = duty == "post" && s.Kind == ChannelKind, duty == "grant" && s.Kind == RoleKind
	mistakeIf(duty != "" && !s.Posts && !s.Grants, `bot:%q does not fit; use "post" for a channel, or "grant" for a role`, duty)
	mistakeIf(style != "" && (style != "paragraph" || s.Input() != discord.ComponentTypeTextInput), "style %q does not fit; a setting takes only paragraph, for text", style)
	mistakeIf(s.Description == "", `it needs a description: add the tag desc:"…"`)
	mistakeIf(f.tag.Get("from") != "", "from applies only to modals")
	mistakeIf(len(s.Name) > longestLabel, "its name is longer than %d bytes", longestLabel)
	mistakeIf(len(f.choices) > mostInMenu, "it has %d choices; a menu takes %d", len(f.choices), mostInMenu)
	mistakeIf(slices.ContainsFunc(f.choices, func(c choice) bool { return c.value == "" || c.label == "" || len(c.value) > longestChoiceLabel }),
		"each choice needs a label, and a value of 1 to %d bytes", longestChoiceLabel)
	if f.list {
		most := float64(mostLines)
		if s.Input() != discord.ComponentTypeTextInput {
			most = float64(f.mostValues())
		}
		if f.max == nil {
			f.max = &most
		}
		mistakeIf(*f.max < 1 || *f.max > most || !f.allows(0, most), "min and max count its values, of which it can have 1 to %v", most)
		if s.defaults = f.items("default"); s.defaults != nil {
			_, problem := s.Check(s.defaults)
			mistakeIf(problem != nil || s.Kind != "", "default:%q does not fit the field's type, count or choices", f.tag.Get("default"))
		}
	} else if f.fallback != "" {
		s.defaults, _ = s.Check([]string{f.fallback}) // newField has reported one that does not fit
	}
	return s, mistakes
}

var errNoSetting = errors.New("a setting is a string, number, bool, time.Duration, snowflake.ID or type with UnmarshalText, " +
	"or a pointer to one; a framework.ChannelRef or RoleRef; or a slice of any but bool")

// newSettingField reads the tags as those of an option. Unlike an option, a reference is filled from its ID alone.
func newSettingField(source reflect.StructField) (*field, []error) {
	tag, element := source.Tag, source.Type
	_, whole := valueTypeOf(element)
	list := !whole && element.Kind() == reflect.Slice
	if list {
		element, source.Tag = element.Elem(), `default:"" `+tag // an option knows no default for a list
	}
	standIn, isRef := refTypes[element]
	if isRef {
		if source.Type = standIn; list {
			source.Type = reflect.SliceOf(standIn)
		}
	}
	f, mistakes := newField(source)
	switch {
	case f == nil && !source.IsExported():
		return nil, mistakes
	case f == nil, !isRef && !f.scalar() && (f.option != typeBoolean || list):
		return nil, []error{fmt.Errorf("type %s is not supported; %w", source.Type, errNoSetting)}
	}
	if f.tag = tag; isRef {
		f.element, f.set = element, setRef
	}
	return f, mistakes
}

// Find returns the setting of that name, or nil.
func (s *Settings) Find(name string) *Setting {
	if at := slices.IndexFunc(s.Fields, func(s *Setting) bool { return s.Name == name }); at >= 0 {
		return s.Fields[at]
	}
	return nil
}

func (s *Setting) names() []string { return append([]string{s.Name}, s.Formerly...) }

// Input returns the component through which the setting is changed.
func (s *Setting) Input() discord.ComponentType {
	switch {
	case s.Kind != "":
		return pickers[s.f.option]
	case s.f.choices != nil || s.f.option == typeBoolean:
		return discord.ComponentTypeStringSelectMenu
	}
	return discord.ComponentTypeTextInput
}

// Paragraph reports whether what is typed may have several lines. A list has one for each value.
func (s *Setting) Paragraph() bool { return s.f.list || s.f.tag.Get("style") == "paragraph" }

// Counts returns how many values can be given.
func (s *Setting) Counts() (least, most int) {
	switch {
	case !s.f.list:
		return 1, 1
	case s.f.min == nil:
		return 0, int(*s.f.max)
	}
	return int(*s.f.min), int(*s.f.max)
}

// Choices yields the value and the label of each choice.
func (s *Setting) Choices(yield func(value, label string) bool) {
	choices := s.f.choices
	if s.f.option == typeBoolean {
		choices = []choice{{"true", "framework.settings.on"}, {"false", "framework.settings.off"}}
	}
	for _, c := range choices {
		if !yield(c.value, c.label) {
			return
		}
	}
}

// ChannelTypes returns the types that a channel may have; none means any.
func (s *Setting) ChannelTypes() (types []discord.ChannelType) {
	for _, t := range s.f.channelTypes {
		types = append(types, discord.ChannelType(t))
	}
	return types
}
