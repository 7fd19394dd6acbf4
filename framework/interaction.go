package framework

import (
	"context"
	"errors"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// Interaction holds the facts that all interactions have. Every event embeds it.
type Interaction struct {
	in     *wire.Interaction
	system *CommandSystem
	route  *route
	config *configuration
}

// ID returns the interaction's ID.
func (i *Interaction) ID() snowflake.ID { return i.in.ID }

// CreatedAt returns when the user acted, by Discord's clock.
func (i *Interaction) CreatedAt() time.Time { return i.in.ID.Time() }

// User returns who acted.
func (i *Interaction) User() discord.User { return i.in.User }

// Member returns the user as a member, with their permissions in the channel, or nil outside a guild.
func (i *Interaction) Member() *discord.ResolvedMember { return i.in.Member }

// GuildID returns the guild, or zero outside one.
func (i *Interaction) GuildID() snowflake.ID { return i.in.GuildID }

// ChannelID returns the channel.
func (i *Interaction) ChannelID() snowflake.ID { return i.in.ChannelID }

// Locale returns the user's language.
func (i *Interaction) Locale() discord.Locale { return i.in.Locale }

// GuildLocale returns the guild's language, or "" outside one.
func (i *Interaction) GuildLocale() discord.Locale { return i.in.GuildLocale }

// Autocompleting reports whether the user is only typing an option, which checks and middleware also see.
// Nothing but suggestions can answer that, so replies and defers do nothing.
func (i *Interaction) Autocompleting() bool { return i.in.Type == discord.InteractionTypeAutocomplete }

// InChat reports whether the user wrote a message, which is a text command or an answer. ID is then that message's.
func (i *Interaction) InChat() bool { return i.in.InChat() }

// AttachmentSizeLimit returns the most bytes that each file of an answer may have, which depends on the guild and the user.
func (i *Interaction) AttachmentSizeLimit() int { return i.in.FileLimit() }

// BotPermissions returns what the bot may do in the channel. Send Messages means that it can post there,
// in a thread and in its own direct messages too. In a private thread it asks Discord whether the bot has been added.
func (i *Interaction) BotPermissions() discord.Permissions {
	held := access.Usable(i.in.Channel.Type, i.reportedPermissions())
	if i.outsideThread(context.Background()) {
		held &^= discord.PermissionViewChannel | access.Chat
	}
	return held
}

// reportedPermissions returns the bot's permissions here, whether or not it can enter the channel.
func (i *Interaction) reportedPermissions() discord.Permissions {
	switch held := i.in.AppPermissions; {
	case i.in.Context == discord.InteractionContextTypeBotDM: // Discord reports only what a reply can use here
		return held.Add(discord.PermissionViewChannel, discord.PermissionSendMessages, discord.PermissionReadMessageHistory, discord.PermissionAddReactions)
	case !access.IsThread(i.in.Channel.Type):
		return held
	case held.Has(discord.PermissionSendMessagesInThreads):
		return held.Add(discord.PermissionSendMessages)
	default:
		return held.Remove(discord.PermissionSendMessages)
	}
}

// Route names the route that is running, such as "/roles create" or a payload's kind.
func (i *Interaction) Route() string { return i.route.name }

// Plugin names the plugin that the route belongs to.
func (i *Interaction) Plugin() string { return i.route.plugin.Name }

// Full decodes all that Discord sent, for the facts that have no method here.
func (i *Interaction) Full() (discord.Interaction, error) {
	if i.InChat() || i.route.kind == timeoutRoute {
		return nil, errors.New("there is no interaction behind a message or a timeout")
	}
	return discord.UnmarshalInteraction(i.in.Raw)
}

// T returns the translation of key in the user's language, or the key itself if no file has it.
func (i *Interaction) T(key string, args ...Args) string {
	return i.config.translate(i.in.Locale, key, args)
}

// label translates a tag of a modal's field, which may be a key or the text itself.
func (i *Interaction) label(text string) string {
	if translated, ok := i.config.catalog.Text(string(i.in.Locale), text, nil); ok {
		return translated
	}
	return text
}
