package framework

import (
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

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

// BotPermissions returns what the bot may do in the channel. Send Messages means that it can post there,
// in a thread and in its own direct messages too.
func (i *Interaction) BotPermissions() discord.Permissions {
	held := i.in.AppPermissions
	if i.in.Context == discord.InteractionContextTypeBotDM {
		// Discord reports only what a reply can use here.
		return held.Add(discord.PermissionViewChannel, discord.PermissionSendMessages, discord.PermissionReadMessageHistory, discord.PermissionAddReactions)
	}
	switch i.in.Channel.Type {
	case discord.ChannelTypeGuildNewsThread, discord.ChannelTypeGuildPublicThread, discord.ChannelTypeGuildPrivateThread:
		if held.Has(discord.PermissionSendMessagesInThreads) {
			return held.Add(discord.PermissionSendMessages)
		}
		return held.Remove(discord.PermissionSendMessages)
	default:
		return held
	}
}

// Route names the route that is running, such as "/roles create" or a payload's kind.
func (i *Interaction) Route() string { return i.route.name }

// Plugin names the plugin that the route belongs to.
func (i *Interaction) Plugin() string { return i.route.plugin.Name }

// Full decodes all that Discord sent, for the facts that have no method here.
func (i *Interaction) Full() (discord.Interaction, error) {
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
