package bind

import (
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// fill checks the submitted texts against the declaration and stores them. None means that the input was left out.
func (f *field) fill(into reflect.Value, texts []string, in *wire.Interaction) *Problem {
	if f.list {
		return f.fillList(into, texts, in)
	}
	if len(texts) == 0 && f.fallback != "" {
		texts = []string{f.fallback}
	}
	switch {
	case len(texts) == 0 && f.required():
		return &Problem{Reason: Missing}
	case len(texts) == 0:
		return nil
	case len(texts) > 1:
		return &Problem{Reason: BadCount, Detail: "1"}
	case f.pointer:
		value := reflect.New(f.element)
		problem := f.fillOne(value.Elem(), texts[0], in)
		into.Set(value)
		return problem
	}
	return f.fillOne(into, texts[0], in)
}

func (f *field) fillList(into reflect.Value, texts []string, in *wire.Interaction) *Problem {
	if !f.allows(float64(len(texts)), float64(len(texts))) {
		return &Problem{Reason: BadCount, Detail: f.span()}
	}
	list := reflect.MakeSlice(into.Type(), len(texts), len(texts))
	for i, text := range texts {
		if slices.Contains(texts[:i], text) {
			return &Problem{Reason: NotOffered}
		}
		if problem := f.fillOne(list.Index(i), text, in); problem != nil {
			return problem
		}
	}
	into.Set(list)
	return nil
}

func (f *field) fillOne(into reflect.Value, text string, in *wire.Interaction) *Problem {
	if f.choices != nil && !slices.ContainsFunc(f.choices, func(c choice) bool { return f.same(c.value, text) }) {
		return &Problem{Reason: NotOffered}
	}
	if problem := f.set(into, text, in); problem != nil {
		return problem
	}
	if f.channelTypes != nil {
		if channel, ok := reflect.TypeAssert[discord.ResolvedChannel](into); ok && !slices.Contains(f.channelTypes, int(channel.Type)) {
			return &Problem{Reason: NotOffered}
		}
	}
	switch {
	case f.duration() && into.Int() < 0 && f.min == nil && f.choices == nil:
		return &Problem{Reason: Negative}
	case f.list || f.min == nil && f.max == nil:
	case f.duration():
		if value := float64(into.Int()); !f.allows(value, value) {
			return &Problem{Reason: OutOfRange, Detail: f.span()}
		}
	case f.option == typeString:
		// Discord does not say whether it counts code points or UTF-16 units, so either count may pass.
		if !f.allows(float64(utf8.RuneCountInString(text)), float64(utf16Length(text))) {
			return &Problem{Reason: BadLength, Detail: f.span()}
		}
	default:
		if value := number(text); !f.allows(value, value) {
			return &Problem{Reason: OutOfRange, Detail: f.span()}
		}
	}
	return nil
}

// same compares numbers and durations by value, since Discord sends a choice of 1.0 as 1.
func (f *field) same(a, b string) bool {
	if a != b && f.element == reflect.TypeFor[time.Duration]() {
		x, errX := ParseDuration(a)
		y, errY := ParseDuration(b)
		return errX == nil && errY == nil && x == y
	}
	return a == b || (f.option == typeInteger || f.option == typeNumber) && number(a) == number(b)
}

// allows reports whether some amount from least to most lies within the bounds.
func (f *field) allows(least, most float64) bool {
	return (f.min == nil || most >= *f.min) && (f.max == nil || least <= *f.max)
}

func (f *field) span() string {
	format := func(tag string, bound *float64) string {
		if f.duration() {
			return f.tag.Get(tag)
		}
		return strconv.FormatFloat(*bound, 'f', -1, 64)
	}
	switch {
	case f.min == nil:
		return "≤ " + format("max", f.max)
	case f.max == nil:
		return "≥ " + format("min", f.min)
	}
	return format("min", f.min) + " – " + format("max", f.max)
}

// number reads text that is known to be a number, or that is only compared with one.
func number(text string) float64 {
	value, _ := strconv.ParseFloat(decimal(narrow(text)), 64)
	return value
}

func utf16Length(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

func whole(bound *float64) *int {
	if bound == nil {
		return nil
	}
	return new(int(*bound))
}
