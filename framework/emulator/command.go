package emulator

import (
	"encoding/json"
	"slices"
)

// CommandType is Discord's number for a kind of command.
type CommandType int

// The kinds of command.
const (
	SlashCommand      CommandType = 1
	UserCommand       CommandType = 2
	MessageCommand    CommandType = 3
	EntryPointCommand CommandType = 4
)

// OptionType is Discord's number for a kind of option.
type OptionType int

// The kinds of option.
const (
	OptionSubcommand OptionType = iota + 1
	OptionGroup
	OptionString
	OptionInteger
	OptionBoolean
	OptionUser
	OptionChannel
	OptionRole
	OptionMentionable
	OptionNumber
	OptionAttachment
)

// Command is a registered application command.
type Command struct {
	ID                       ID                `json:"id"`
	ApplicationID            ID                `json:"application_id"`
	Version                  ID                `json:"version"`
	GuildID                  ID                `json:"guild_id,omitempty"`
	Type                     CommandType       `json:"type"`
	Name                     string            `json:"name"`
	NameLocalizations        map[string]string `json:"name_localizations,omitempty"`
	Description              string            `json:"description"`
	DescriptionLocalizations map[string]string `json:"description_localizations,omitempty"`
	Options                  []Option          `json:"options,omitempty"`
	// DefaultMemberPermissions is nil for everyone and zero for administrators only.
	DefaultMemberPermissions *Permissions `json:"default_member_permissions"`
	DMPermission             *bool        `json:"dm_permission,omitempty"`
	Contexts                 []int        `json:"contexts"`
	IntegrationTypes         []int        `json:"integration_types,omitempty"`
	NSFW                     bool         `json:"nsfw"`
	Handler                  int          `json:"handler,omitempty"`
}

// Option is a parameter, subcommand or group of a slash command.
type Option struct {
	Type                     OptionType        `json:"type"`
	Name                     string            `json:"name"`
	NameLocalizations        map[string]string `json:"name_localizations,omitempty"`
	Description              string            `json:"description"`
	DescriptionLocalizations map[string]string `json:"description_localizations,omitempty"`
	Required                 bool              `json:"required,omitempty"`
	Autocomplete             bool              `json:"autocomplete,omitempty"`
	Choices                  []Choice          `json:"choices,omitempty"`
	Options                  []Option          `json:"options,omitempty"`
	ChannelTypes             []ChannelType     `json:"channel_types,omitempty"`
	FileTypes                []string          `json:"file_types,omitempty"`
	MinValue                 *float64          `json:"min_value,omitempty"`
	MaxValue                 *float64          `json:"max_value,omitempty"`
	MinLength                *int              `json:"min_length,omitempty"`
	MaxLength                *int              `json:"max_length,omitempty"`
}

// Choice is a value that an option offers, declared or by autocomplete.
type Choice struct {
	Name              string            `json:"name"`
	NameLocalizations map[string]string `json:"name_localizations,omitempty"`
	// Value is a string or a float64.
	Value any `json:"value"`
}

func (o Option) isBranch() bool { return o.Type == OptionSubcommand || o.Type == OptionGroup }

type commandStore struct {
	commands map[ID][]Command // by guild, the global ones under zero; replaced, never changed
	creates  map[ID]*window
}

// Commands lists what is registered in a guild, or with zero globally. [Client.Commands] is what a user is offered.
func (d *Discord) Commands(guildID ID) []Command {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.commands[guildID])
}

// AddCommand registers a command behind the bot's back, as an older version of it or Discord itself might have.
// It replaces one of the same name and type.
func (d *Discord) AddCommand(guildID ID, command Command) (Command, error) {
	d.mu.Lock()
	defer d.unlock()
	if guildID != 0 && d.guilds[guildID] == nil {
		return Command{}, missing("guild", guildID)
	}
	data, err := json.Marshal(command)
	if err != nil {
		return Command{}, err
	}
	var own Command // shares nothing with the caller's
	if err := decode(data, &own); err != nil {
		return Command{}, err
	}
	own, _, err = d.upsertCommand(guildID, own)
	return own, err
}

func (c Command) sameName(other Command) bool { return c.Type == other.Type && c.Name == other.Name }

// withoutLocalizations is the form that list routes return unless asked for more.
func (c Command) withoutLocalizations() Command {
	c.NameLocalizations, c.DescriptionLocalizations = nil, nil
	c.Options = mapped(c.Options, Option.withoutLocalizations)
	return c
}

func (o Option) withoutLocalizations() Option {
	o.NameLocalizations, o.DescriptionLocalizations = nil, nil
	o.Options = mapped(o.Options, Option.withoutLocalizations)
	o.Choices = mapped(o.Choices, func(c Choice) Choice { return Choice{Name: c.Name, Value: c.Value} })
	return o
}
