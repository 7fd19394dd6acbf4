// Package access holds what Discord's permissions mean: what a kind of channel makes of them, and which a request takes.
package access

import "github.com/disgoorg/disgo/discord"

// Chat are the permissions for a channel's messages, which are void for someone who cannot enter it.
const Chat = discord.PermissionReadMessageHistory | discord.PermissionSendMessages | discord.PermissionSendMessagesInThreads |
	discord.PermissionAddReactions | discord.PermissionManageMessages | discord.PermissionPinMessages

// needConnect are the permissions that are void in a voice channel without Connect.
const needConnect = Chat | discord.PermissionManageChannels | discord.PermissionSpeak | discord.PermissionStream |
	discord.PermissionUseVAD | discord.PermissionPrioritySpeaker | discord.PermissionRequestToSpeak | discord.PermissionUseSoundboard |
	discord.PermissionMuteMembers | discord.PermissionDeafenMembers | discord.PermissionMoveMembers

// IsThread reports whether channels of the type are threads.
func IsThread(channel discord.ChannelType) bool {
	return channel == discord.ChannelTypeGuildPublicThread || channel == discord.ChannelTypeGuildPrivateThread ||
		channel == discord.ChannelTypeGuildNewsThread
}

// Entry returns what it takes, besides View Channel, to reach the channel's messages.
func Entry(channel discord.ChannelType) discord.Permissions {
	if channel == discord.ChannelTypeGuildVoice || channel == discord.ChannelTypeGuildStageVoice {
		return discord.PermissionConnect
	}
	return discord.PermissionsNone
}

// Usable removes the permissions that are held in the channel to no effect.
func Usable(channel discord.ChannelType, held discord.Permissions) discord.Permissions {
	if held.Has(Entry(channel)) || held.Has(discord.PermissionAdministrator) {
		return held
	}
	return held &^ needConnect
}

// NeedsMembership reports whether someone with these permissions must also have been added to the channel.
func NeedsMembership(channel discord.ChannelType, held discord.Permissions) bool {
	return channel == discord.ChannelTypeGuildPrivateThread && held&(discord.PermissionManageThreads|discord.PermissionAdministrator) == 0
}
