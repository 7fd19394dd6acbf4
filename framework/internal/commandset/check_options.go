package commandset

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"unicode/utf8"
)

const (
	maxOptions      = 25
	maxChoices      = 25
	maxChoiceText   = 100
	maxStringLength = 6000
	maxFileTypes    = 10
	maxInteger      = 1<<53 - 1
	maxNumber       = 1 << 53
)

var (
	channelTypes = []int{0, 1, 2, 3, 4, 5, 10, 11, 12, 13, 14, 15, 16}
	fileType     = regexp.MustCompile(`^(image|video|audio|\.[\w.-]+)$`)
)

// options checks the children of a command (parent 0), a group or a subcommand.
func (c *checker) options(path string, parent int, options []Option) {
	c.count(path, "options", len(options), maxOptions)
	c.siblingNames(path, options)
	optional := ""
	for _, o := range options {
		at := fmt.Sprintf("%s option %q", path, o.Name)
		if o.isParent() {
			at = path + " " + o.Name
		}
		switch {
		case parent == OptionGroup && o.Type != OptionSubcommand:
			c.fail(at, "a group can hold only subcommands")
		case parent == OptionSubcommand && o.isParent():
			c.fail(at, "a subcommand cannot hold subcommands or groups")
		case parent == 0 && o.isParent() != options[0].isParent():
			c.fail(at, "plain options cannot stand beside subcommands or groups")
		}
		switch {
		case o.isParent():
		case !o.Required:
			optional = o.Name
		case optional != "":
			c.fail(at, "a required option must come before the optional %q", optional)
		}
		c.option(at, o)
	}
}

func (c *checker) siblingNames(path string, options []Option) {
	type name struct{ locale, text string }
	owners := map[name]string{}
	for _, o := range options {
		if _, taken := owners[name{"", o.Name}]; taken {
			c.fail(path, "two options are named %q", o.Name)
		}
		owners[name{"", o.Name}] = o.Name
	}
	for _, o := range options {
		for _, l := range slices.Sorted(maps.Keys(o.NameLocalizations)) {
			text := o.NameLocalizations[l]
			for _, clash := range []name{{"", text}, {l, text}} {
				if owner, taken := owners[clash]; taken && owner != o.Name {
					c.failIn(variant{text: text, locale: l, localized: true}, path, "the name of option %q in %s, %q, is also a name of option %q", o.Name, l, text, owner)
					break
				}
			}
			owners[name{l, text}] = o.Name
		}
	}
}

func (c *checker) option(path string, o Option) {
	c.slashName(path, o.Name, o.NameLocalizations)
	c.text(path, "description", o.Description, o.DescriptionLocalizations, maxDescription)
	if o.Type < OptionSubcommand || o.Type > OptionAttachment {
		c.fail(path, "option type %d is not one of Discord's", o.Type)
		return
	}

	numeric := o.Type == OptionInteger || o.Type == OptionNumber
	typed := numeric || o.Type == OptionString
	for _, rule := range []struct {
		used, allowed bool
		message       string
	}{
		{o.Required, !o.isParent(), "a subcommand or group cannot be required"},
		{len(o.Options) > 0, o.isParent(), "only subcommands and groups can hold options"},
		{len(o.Choices) > 0, typed, "only string, integer and number options can have choices"},
		{o.Autocomplete, typed, "only string, integer and number options can have autocomplete"},
		{o.Autocomplete, len(o.Choices) == 0, "an option cannot have both choices and autocomplete"},
		{o.MinValue != nil || o.MaxValue != nil, numeric, "only integer and number options can have a minimum or maximum value"},
		{o.MinLength != nil || o.MaxLength != nil, o.Type == OptionString, "only string options can have a minimum or maximum length"},
		{len(o.ChannelTypes) > 0, o.Type == OptionChannel, "only channel options can have channel types"},
		{len(o.FileTypes) > 0, o.Type == OptionAttachment, "only attachment options can have file types"},
	} {
		if rule.used && !rule.allowed {
			c.fail(path, "%s", rule.message)
		}
	}

	switch o.Type {
	case OptionSubcommand, OptionGroup:
		c.options(path, o.Type, o.Options)
	case OptionString:
		c.lengths(path, o)
		c.choices(path, o)
	case OptionInteger, OptionNumber:
		c.bounds(path, o)
		c.choices(path, o)
	case OptionChannel:
		c.members(path, "channel type", o.ChannelTypes, channelTypes)
	case OptionAttachment:
		c.count(path, "file types", len(o.FileTypes), maxFileTypes)
		for _, t := range o.FileTypes {
			if !fileType.MatchString(t) {
				c.fail(path, "file type %q must be image, video, audio or an extension such as .pdf", t)
			}
		}
	}
}

func (c *checker) lengths(path string, o Option) {
	if n := o.MinLength; n != nil && (*n < 0 || *n > maxStringLength) {
		c.fail(path, "minimum length %d is outside 0 to %d", *n, maxStringLength)
	}
	if n := o.MaxLength; n != nil && (*n < 1 || *n > maxStringLength) {
		c.fail(path, "maximum length %d is outside 1 to %d", *n, maxStringLength)
	}
	if o.MinLength != nil && o.MaxLength != nil && *o.MinLength > *o.MaxLength {
		c.fail(path, "minimum length %d is above maximum length %d", *o.MinLength, *o.MaxLength)
	}
}

func (c *checker) bounds(path string, o Option) {
	if o.MinValue != nil {
		c.number(path, "minimum", o.Type, *o.MinValue)
	}
	if o.MaxValue != nil {
		c.number(path, "maximum", o.Type, *o.MaxValue)
	}
	if o.MinValue != nil && o.MaxValue != nil && *o.MinValue > *o.MaxValue {
		c.fail(path, "minimum %v is above maximum %v", *o.MinValue, *o.MaxValue)
	}
}

func (c *checker) number(path, what string, optionType int, v float64) {
	limit := float64(maxNumber)
	if optionType == OptionInteger {
		limit = maxInteger
	}
	switch {
	case math.IsNaN(v) || math.Abs(v) > limit:
		c.fail(path, "%s %v is outside ±%.0f", what, v, limit)
	case optionType == OptionInteger && v != math.Trunc(v):
		c.fail(path, "%s %v is not a whole number", what, v)
	}
}

func (c *checker) choices(path string, o Option) {
	c.count(path, "choices", len(o.Choices), maxChoices)
	for _, choice := range o.Choices {
		at := fmt.Sprintf("%s choice %q", path, choice.Name)
		c.text(at, "name", choice.Name, choice.NameLocalizations, maxChoiceText)
		size := utf8.RuneCountInString(fmt.Sprint(choice.Value))
		c.size += size

		fits := o.Type != OptionString
		switch v := choice.Value.(type) {
		case string:
			fits = o.Type == OptionString
			c.count(at, "characters in its value", size, maxChoiceText)
			if !utf8.ValidString(v) {
				c.fail(at, "its value is not valid UTF-8")
			}
		case int64:
			c.number(at, "value", o.Type, float64(v))
		case float64:
			c.number(at, "value", o.Type, v)
		default:
			fits = false
		}
		if !fits {
			c.fail(at, "a value of type %T does not fit the option", choice.Value)
		}
	}
}
