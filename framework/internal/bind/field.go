package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/disgoorg/disgo/discord"
)

// field is one input: a struct field with what its tags say.
type field struct {
	valueType
	name         string
	index        []int
	tag          reflect.StructTag
	element      reflect.Type
	pointer      bool
	list         bool
	fallback     string
	min, max     *float64
	choices      []choice
	offer        []int // the index of the field that holds the choices, if they are given at run time
	channelTypes []int
	fileTypes    []string
}

type choice struct{ value, label string }

var channelTypes = map[string]discord.ChannelType{
	"text":           discord.ChannelTypeGuildText,
	"voice":          discord.ChannelTypeGuildVoice,
	"category":       discord.ChannelTypeGuildCategory,
	"news":           discord.ChannelTypeGuildNews,
	"news_thread":    discord.ChannelTypeGuildNewsThread,
	"public_thread":  discord.ChannelTypeGuildPublicThread,
	"private_thread": discord.ChannelTypeGuildPrivateThread,
	"stage":          discord.ChannelTypeGuildStageVoice,
	"forum":          discord.ChannelTypeGuildForum,
	"media":          discord.ChannelTypeGuildMedia,
}

// declared returns a struct's fields, those of embedded structs included.
func declared(t reflect.Type) ([]reflect.StructField, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%s is not a struct", t)
	}
	var fields []reflect.StructField
	for f := range t.Fields() {
		if !f.Anonymous || f.Tag != "" {
			fields = append(fields, f)
			continue
		}
		inner, err := declared(f.Type)
		if err != nil {
			return nil, fmt.Errorf("embedded field %s: %w", f.Name, err)
		}
		for _, g := range inner {
			g.Index = slices.Concat(f.Index, g.Index)
			fields = append(fields, g)
		}
	}
	return fields, nil
}

// newField reads a field's type and tags. It returns nil if the field cannot be an input at all.
func newField(source reflect.StructField) (*field, []error) {
	if !source.IsExported() {
		return nil, []error{errors.New("it must be exported")}
	}
	f := &field{name: source.Tag.Get("name"), index: source.Index, tag: source.Tag, element: source.Type, fallback: source.Tag.Get("default")}
	if f.name == "" {
		f.name = SnakeCase(source.Name)
	}
	var known bool
	if f.valueType, known = valueTypeOf(f.element); !known {
		f.pointer, f.list = f.element.Kind() == reflect.Pointer, f.element.Kind() == reflect.Slice
		if f.pointer || f.list {
			f.element = f.element.Elem()
			f.valueType, known = valueTypeOf(f.element)
		}
	}
	if !known {
		return nil, []error{fmt.Errorf("type %s is not supported; use a string, number, bool, time.Duration, snowflake.ID, "+
			"discord.User, ResolvedMember, Role, ResolvedChannel or Attachment, framework.Mentionable, or a type with UnmarshalText", source.Type)}
	}
	mistakes := []error{f.readBounds(), f.readChoices(), f.readChannelTypes(), f.readFileTypes(), f.checkFallback(), checkTags(f.tag)}
	return f, slices.DeleteFunc(mistakes, func(err error) bool { return err == nil })
}

func (f *field) required() bool {
	_, hasDefault := f.tag.Lookup("default") // which may be empty
	return !f.pointer && !hasDefault
}

func (f *field) duration() bool { return f.element == reflect.TypeFor[time.Duration]() && !f.list }

// lengths returns the bounds on what is typed, if they are that and not bounds on its value.
func (f *field) lengths() (least, most *int) {
	if f.option != typeString || f.duration() {
		return nil, nil
	}
	return whole(f.min), whole(f.max)
}

func (f *field) readBounds() error {
	var low, high error
	f.min, low = f.bound("min")
	f.max, high = f.bound("max")
	if err := errors.Join(low, high); err != nil {
		return err
	}
	if f.min != nil && f.max != nil && *f.min > *f.max {
		return errors.New("min is above max")
	}
	if f.min == nil && !f.list && f.option == typeInteger && reflect.Zero(f.element).CanUint() {
		f.min = new(0.0)
	}
	return nil
}

func (f *field) bound(tag string) (*float64, error) {
	text, ok := f.tag.Lookup(tag)
	if !ok {
		return nil, nil
	}
	if !f.scalar() && !f.list {
		return nil, fmt.Errorf("%s applies only to text, numbers and slices", tag)
	}
	text = strings.TrimSpace(text)
	if f.duration() {
		value, err := ParseDuration(text)
		if err != nil {
			return nil, fmt.Errorf("%s:%q is not a duration such as 90s or 2d", tag, text)
		}
		return new(float64(value)), nil
	}
	if _, err := strconv.ParseInt(text, 10, 64); err != nil && (f.option != typeNumber || f.list) {
		return nil, fmt.Errorf("%s:%q is not a whole number", tag, text)
	}
	var value float64
	if setNumber(reflect.ValueOf(&value).Elem(), text, nil) != nil {
		return nil, fmt.Errorf("%s:%q is not a number", tag, text)
	}
	return &value, nil
}

func (f *field) readChoices() error {
	for _, item := range f.items("choices") {
		if !f.scalar() {
			return errors.New("choices apply only to text and numbers")
		}
		value, label, labelled := strings.Cut(item, "=")
		if !labelled {
			label = value
		}
		value = strings.TrimSpace(value)
		if f.set(reflect.New(f.element).Elem(), value, nil) != nil {
			return fmt.Errorf("choice %q is not a valid %s", value, f.element)
		}
		f.choices = append(f.choices, choice{value: value, label: strings.TrimSpace(label)})
	}
	return nil
}

func (f *field) readChannelTypes() error {
	for _, name := range f.items("channels") {
		channelType, ok := channelTypes[strings.ToLower(name)]
		if f.option != typeChannel {
			return errors.New("channels applies only to discord.ResolvedChannel")
		}
		if !ok {
			return fmt.Errorf("channel type %q is unknown; use text, voice, category, news, stage, forum, media, "+
				"public_thread, private_thread or news_thread", name)
		}
		f.channelTypes = append(f.channelTypes, int(channelType))
	}
	return nil
}

func (f *field) readFileTypes() error {
	if f.fileTypes = f.items("files"); f.fileTypes != nil && f.option != typeAttachment {
		return errors.New("files applies only to discord.Attachment")
	}
	return nil
}

func (f *field) checkFallback() error {
	switch {
	case f.fallback == "":
		return nil
	case f.list || !f.scalar() && f.option != typeBoolean:
		return errors.New("default applies only to text, numbers and bools")
	case f.fillOne(reflect.New(f.element).Elem(), f.fallback, nil) != nil:
		return fmt.Errorf("default:%q does not fit the field's type, range or choices", f.fallback)
	}
	return nil
}

func (f *field) items(tag string) []string {
	var items []string
	for item := range strings.SplitSeq(f.tag.Get(tag), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// SnakeCase turns a Go name into Discord's spelling: MessageID becomes message_id.
func SnakeCase(name string) string {
	runes := []rune(name)
	var out strings.Builder
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) && runes[i-1] != '_' ||
			unicode.IsUpper(runes[i-1]) && i+2 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsWord {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func within(name string, mistakes []error) []error {
	for i, err := range mistakes {
		mistakes[i] = fmt.Errorf("field %s: %w", name, err)
	}
	return mistakes
}
