package emulator

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

const maxSafeInteger = 1<<53 - 1

var (
	slashName = regexp.MustCompile(`^[-_\p{L}\p{N}\p{Devanagari}\p{Thai}]+$`)
	locales   = strings.Fields("ar bg cs da de el en-GB en-US es-419 es-ES fi fr he hi hr hu id it ja ko lt nl no pl pt-BR ro ru sv-SE th tr uk vi zh-CN zh-TW")
)

// commandCheck checks one command and adds up its size.
type commandCheck struct {
	*form
	size int
}

// check also fills in Discord's defaults.
func (c *Command) check(f *form, path string, guildID ID) {
	c.Type, c.GuildID = cmp.Or(c.Type, SlashCommand), guildID
	k := &commandCheck{form: f}
	f.number(path+".type", int(c.Type), 1, 4)
	f.require(c.Type != EntryPointCommand || guildID == 0, path+".type", "APPLICATION_COMMAND_TYPE_INVALID", "Entry Point commands are global.")
	switch c.Type {
	case SlashCommand:
		k.name(path, c.Name, c.NameLocalizations)
		k.localized(path+".description", c.Description, c.DescriptionLocalizations, 100)
		k.options(path+".options", c.Options, 0)
	default:
		k.localized(path+".name", c.Name, c.NameLocalizations, 32)
		f.text(path+".description", c.Description, 0, 100)
		f.require(c.Type == EntryPointCommand || c.Description == "", path+".description", "APPLICATION_COMMAND_INVALID_DESCRIPTION", "Context menu commands cannot have a description.")
		f.require(len(c.Options) == 0, path+".options", "APPLICATION_COMMAND_OPTIONS_NOT_ALLOWED", "Only slash commands can have options.")
	}
	f.require(k.size <= 8000, path, "APPLICATION_COMMAND_TOO_LARGE", "Command exceeds maximum size (8000)")
	k.set(path+".contexts", c.Contexts, 2)
	k.set(path+".integration_types", c.IntegrationTypes, 1)
	if guildID != 0 {
		c.Contexts, c.IntegrationTypes, c.DMPermission = nil, nil, nil
		return
	}
	c.DMPermission = cmp.Or(c.DMPermission, new(true))
	if c.IntegrationTypes == nil {
		c.IntegrationTypes = []int{0}
	}
}

func (k *commandCheck) set(path string, values []int, most int) {
	if values != nil {
		k.count(path, len(values), 1, most+1)
	}
	for i, value := range values {
		k.number(index(path, i), value, 0, most)
	}
}

func (k *commandCheck) localized(path, text string, translations map[string]string, most int) {
	k.text(path, text, 1, most)
	longest := length(text)
	for locale, translation := range translations {
		k.require(slices.Contains(locales, locale), path+"_localizations", "ENUM_TYPE_COERCE", "Value \""+locale+"\" is not a valid enum value.")
		k.text(path+"_localizations."+locale, translation, 1, most)
		longest = max(longest, length(translation))
	}
	k.size += longest
}

func (k *commandCheck) name(path, name string, translations map[string]string) {
	k.localized(path+".name", name, translations, 32)
	valid := func(path, name string) {
		k.require(slashName.MatchString(name) && name == strings.ToLower(name), path, "APPLICATION_COMMAND_INVALID_NAME", "Command name is invalid")
	}
	valid(path+".name", name)
	for locale, translation := range translations {
		valid(path+".name_localizations."+locale, translation)
	}
}

// options checks the children of a command (parent zero), group or subcommand.
func (k *commandCheck) options(path string, options []Option, parent OptionType) {
	if k.count(path, len(options), 0, 25); len(options) > 25 {
		return
	}
	for i := range options {
		o, path := &options[i], index(path, i)
		k.name(path, o.Name, o.NameLocalizations)
		k.localized(path+".description", o.Description, o.DescriptionLocalizations, 100)
		k.number(path+".type", int(o.Type), 1, int(OptionAttachment))
		k.require(!slices.ContainsFunc(options[:i], o.clashes), path+".name", "APPLICATION_COMMAND_OPTIONS_NAME_INVALID", "Option name is already used")
		k.require(i == 0 || !o.Required || options[i-1].Required, path+".required", "APPLICATION_COMMAND_OPTIONS_REQUIRED_INVALID", "Required options must be placed before non-required options")
		fits := parent == 0 && o.isBranch() == options[0].isBranch() ||
			parent == OptionGroup && o.Type == OptionSubcommand || parent == OptionSubcommand && !o.isBranch()
		k.require(fits, path+".type", "APPLICATION_COMMAND_OPTIONS_TYPE_INVALID", "This type of option cannot be placed here.")
		k.constraints(path, o)
		if o.isBranch() && fits {
			k.options(path+".options", o.Options, o.Type)
		}
	}
}

func (o Option) clashes(other Option) bool {
	for locale, name := range o.NameLocalizations {
		if name == other.Name || name == other.NameLocalizations[locale] {
			return true
		}
	}
	for _, name := range other.NameLocalizations {
		if name == o.Name {
			return true
		}
	}
	return o.Name == other.Name
}

func (k *commandCheck) constraints(path string, o *Option) {
	numeric := o.Type == OptionInteger || o.Type == OptionNumber
	only := func(field string, given, allowed bool) {
		k.require(!given || allowed, path+"."+field, "APPLICATION_COMMAND_OPTION_FIELD_INVALID", "This field cannot be set on this option.")
	}
	only("required", o.Required, !o.isBranch())
	only("options", len(o.Options) > 0, o.isBranch())
	only("choices", len(o.Choices) > 0, (numeric || o.Type == OptionString) && !o.Autocomplete)
	only("autocomplete", o.Autocomplete, numeric || o.Type == OptionString)
	only("min_value", o.MinValue != nil, numeric && valueOr(o.MinValue, 0) <= valueOr(o.MaxValue, math.Inf(1)))
	only("max_value", o.MaxValue != nil, numeric)
	only("min_length", o.MinLength != nil, o.Type == OptionString)
	only("max_length", o.MaxLength != nil, o.Type == OptionString)
	only("channel_types", len(o.ChannelTypes) > 0, o.Type == OptionChannel)
	only("file_types", len(o.FileTypes) > 0, o.Type == OptionAttachment)
	k.number(path+".min_length", valueOr(o.MinLength, 0), 0, min(6000, valueOr(o.MaxLength, 6000)))
	k.number(path+".max_length", valueOr(o.MaxLength, 1), 1, 6000)
	k.count(path+".file_types", len(o.FileTypes), 0, 10)
	for i, extension := range o.FileTypes {
		o.FileTypes[i] = strings.ToLower(extension)
	}
	k.choices(path+".choices", o.Choices, o.Type)
}

// choices checks values against the option's type, if that is known.
func (k *commandCheck) choices(path string, choices []Choice, kind OptionType) {
	k.count(path, len(choices), 0, 25)
	for i, choice := range choices {
		path := index(path, i)
		k.localized(path+".name", choice.Name, choice.NameLocalizations, 100)
		fits := false
		switch value := choice.Value.(type) {
		case string:
			k.text(path+".value", value, 0, 100)
			fits = kind == 0 || kind == OptionString
		case float64:
			fits = kind == 0 || kind == OptionNumber || kind == OptionInteger && value == math.Trunc(value) && math.Abs(value) <= maxSafeInteger
		}
		k.require(fits, path+".value", "APPLICATION_COMMAND_CHOICE_TYPE_INVALID", "The value does not fit the option's type.")
		k.size += length(typed(choice.Value))
	}
}
