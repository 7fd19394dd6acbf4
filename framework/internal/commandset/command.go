// Package commandset holds application commands in Discord's JSON form, checks
// them against Discord's limits, and brings Discord's copy into line with them.
package commandset

import (
	"cmp"
	"slices"

	"github.com/disgoorg/snowflake/v2"
)

// Command types that a bot can declare.
const (
	Slash       = 1
	UserMenu    = 2
	MessageMenu = 3
)

// Option types.
const (
	OptionSubcommand = iota + 1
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

// Values of Command.Contexts and Command.IntegrationTypes.
const (
	contextGuild, contextBotDM, contextPrivateChannel = 0, 1, 2
	installGuild, installUser                         = 0, 1
)

// Command is one top-level command.
type Command struct {
	// Type is Slash, UserMenu or MessageMenu. Zero means Slash.
	Type                     int               `json:"type"`
	Name                     string            `json:"name"`
	NameLocalizations        map[string]string `json:"name_localizations,omitempty"`
	Description              string            `json:"description,omitempty"`
	DescriptionLocalizations map[string]string `json:"description_localizations,omitempty"`
	Options                  []Option          `json:"options,omitempty"`
	// DefaultMemberPermissions is a decimal bit set: nil admits everyone, "0" only administrators.
	DefaultMemberPermissions *string `json:"default_member_permissions"`
	// Contexts are where a global command can be used. None means everywhere that its installations reach.
	Contexts []int `json:"contexts,omitempty"`
	// IntegrationTypes are the installations that offer a global command. None means guild installs.
	IntegrationTypes []int `json:"integration_types,omitempty"`
	NSFW             bool  `json:"nsfw"`
}

// Option is a parameter, a subcommand or a group of subcommands.
type Option struct {
	Type                     int               `json:"type"`
	Name                     string            `json:"name"`
	NameLocalizations        map[string]string `json:"name_localizations,omitempty"`
	Description              string            `json:"description"`
	DescriptionLocalizations map[string]string `json:"description_localizations,omitempty"`
	Required                 bool              `json:"required,omitempty"`
	Autocomplete             bool              `json:"autocomplete,omitempty"`
	Choices                  []Choice          `json:"choices,omitempty"`
	Options                  []Option          `json:"options,omitempty"`
	ChannelTypes             []int             `json:"channel_types,omitempty"`
	MinValue                 *float64          `json:"min_value,omitempty"`
	MaxValue                 *float64          `json:"max_value,omitempty"`
	MinLength                *int              `json:"min_length,omitempty"`
	MaxLength                *int              `json:"max_length,omitempty"`
	FileTypes                []string          `json:"file_types,omitempty"`
}

// Choice is one fixed value of an option.
type Choice struct {
	Name              string            `json:"name"`
	NameLocalizations map[string]string `json:"name_localizations,omitempty"`
	// Value is a string, an int64 or a float64.
	Value any `json:"value"`
}

// Set is all the commands of a bot, by scope.
type Set struct {
	Global []Command
	Guilds map[snowflake.ID][]Command
}

// key identifies a command within a scope.
type key struct {
	kind int
	name string
}

func (c Command) key() key { return key{cmp.Or(c.Type, Slash), c.Name} }

func (k key) String() string {
	switch k.kind {
	case UserMenu:
		return `user command "` + k.name + `"`
	case MessageMenu:
		return `message command "` + k.name + `"`
	default:
		return "/" + k.name
	}
}

// inScope returns the command as it is sent to a guild, or globally for guild 0.
func (c Command) inScope(guild snowflake.ID) Command {
	c.Type = c.key().kind
	if guild != 0 {
		c.Contexts, c.IntegrationTypes = nil, nil
		return c
	}
	if len(c.IntegrationTypes) == 0 {
		// Left out, Discord fills this from the developer portal, and a list that
		// was once declared could not be told from that default.
		c.IntegrationTypes = []int{installGuild}
	}
	if len(c.Contexts) == 0 && slices.Contains(c.IntegrationTypes, installUser) {
		// Left out, this means guilds and the bot's DMs, but a user's installation is for other DMs too.
		c.Contexts = []int{contextGuild, contextBotDM, contextPrivateChannel}
	}
	return c
}

func (o Option) isParent() bool { return o.Type == OptionSubcommand || o.Type == OptionGroup }

func scopeName(guild snowflake.ID) string {
	if guild == 0 {
		return "the global commands"
	}
	return "the commands of guild " + guild.String()
}
