// Package wire reads an interaction once, into the fields that routing needs.
// Types that disgo does not know are ordinary numbers here, so they cannot fail the decoding.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Interaction is the part of Discord's interaction object that the framework reads.
type Interaction struct {
	Header
	GuildID        snowflake.ID                   `json:"guild_id"`
	ChannelID      snowflake.ID                   `json:"channel_id"`
	Channel        channel                        `json:"channel"`
	Context        discord.InteractionContextType `json:"context"`
	GuildLocale    discord.Locale                 `json:"guild_locale"`
	AppPermissions discord.Permissions            `json:"app_permissions"`
	SizeLimit      int                            `json:"attachment_size_limit"`
	Member         *discord.ResolvedMember        `json:"member"`
	User           discord.User                   `json:"user"`
	Data           Data                           `json:"data"`
	Message        *Message                       `json:"message"`

	// Raw is the whole object, for the rare handler that wants disgo's full types.
	Raw []byte `json:"-"`
	// Unreadable says why only the Header could be decoded.
	Unreadable error `json:"-"`
}

// InChat reports whether it only stands in for an interaction, and so has no token to be answered by.
func (in *Interaction) InChat() bool { return in.Token == "" }

// defaultFileLimit is what Discord allows without boosts or Nitro.
const defaultFileLimit = 20 << 20

// FileLimit returns the most bytes that each file of an answer may have.
func (in *Interaction) FileLimit() int { return cmp.Or(max(in.SizeLimit, 0), defaultFileLimit) }

// Header is what it takes to answer an interaction.
type Header struct {
	ID     snowflake.ID            `json:"id"`
	Type   discord.InteractionType `json:"type"`
	Token  string                  `json:"token"`
	Locale discord.Locale          `json:"locale"`
}

type channel struct {
	Type     discord.ChannelType `json:"type"`
	ID       snowflake.ID        `json:"id"`
	ParentID snowflake.ID        `json:"parent_id"`
}

// Data holds the fields of commands, components and modals alike.
type Data struct {
	Name          string                         `json:"name"`
	Type          discord.ApplicationCommandType `json:"type"`
	GuildID       snowflake.ID                   `json:"guild_id"`
	TargetID      string                         `json:"target_id"`
	Options       []Option                       `json:"options"`
	CustomID      string                         `json:"custom_id"`
	ComponentType discord.ComponentType          `json:"component_type"`
	Values        []string                       `json:"values"`
	Components    []*Component                   `json:"components"`
	Resolved      Resolved                       `json:"resolved"`
}

// Option is a submitted option, subcommand or group.
type Option struct {
	Name    string                               `json:"name"`
	Type    discord.ApplicationCommandOptionType `json:"type"`
	Value   json.RawMessage                      `json:"value"`
	Focused bool                                 `json:"focused"`
	Options []Option                             `json:"options"`
}

// Resolved holds the objects that submitted IDs name. Each is decoded when a handler's type asks for it.
type Resolved struct {
	Users       map[string]json.RawMessage `json:"users"`
	Members     map[string]json.RawMessage `json:"members"`
	Roles       map[string]json.RawMessage `json:"roles"`
	Channels    map[string]json.RawMessage `json:"channels"`
	Attachments map[string]json.RawMessage `json:"attachments"`
	Messages    map[string]json.RawMessage `json:"messages"`
}

// Decode reads an interaction. It fails only if there is no way to answer it.
func Decode(raw []byte) (*Interaction, error) {
	in := &Interaction{Raw: raw}
	if err := codec.Unmarshal(raw, in); err != nil {
		in = &Interaction{Raw: raw, Unreadable: err}
		if err := codec.Unmarshal(raw, &in.Header); err != nil {
			return nil, fmt.Errorf("decode interaction: %w", err)
		}
	}
	if in.Type != discord.InteractionTypePing && (in.ID == 0 || in.Token == "") {
		return nil, errors.New("decode interaction: it has no ID or no token")
	}
	if in.ChannelID == 0 {
		in.ChannelID = in.Channel.ID
	}
	if in.Member != nil {
		in.Member.GuildID = in.GuildID
		in.User = in.Member.User
	}
	return in, nil
}

// Path returns the command's name with its group and subcommand, joined by spaces, and the options below them.
func (d *Data) Path() (string, []Option) {
	path, options := d.Name, d.Options
	for len(options) == 1 && (options[0].Type == discord.ApplicationCommandOptionTypeSubCommand ||
		options[0].Type == discord.ApplicationCommandOptionTypeSubCommandGroup) {
		path, options = path+" "+options[0].Name, options[0].Options
	}
	return path, options
}

// Text returns a scalar JSON value as text, and whether it was a string.
func Text(value json.RawMessage) (text string, quoted bool) {
	if len(value) > 0 && value[0] == '"' {
		err := codec.Unmarshal(value, &text)
		return text, err == nil
	}
	return string(value), false
}
