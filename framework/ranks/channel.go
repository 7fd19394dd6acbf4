package ranks

import (
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
)

// Channel is the part of a channel that decides permissions. Unlike disgo's types it decodes whatever its Type.
type Channel struct {
	ID snowflake.ID `json:"id"`
	// GuildID is zero for a direct message.
	GuildID  snowflake.ID        `json:"guild_id"`
	ParentID snowflake.ID        `json:"parent_id"`
	Type     discord.ChannelType `json:"type"`
	// Overwrites and NSFW are the parent's, for a thread.
	Overwrites []Overwrite `json:"permission_overwrites"`
	NSFW       bool        `json:"nsfw"`
	// Joined are the users who are known to be in a private thread; see [Client.Channel].
	Joined []snowflake.ID `json:"-"`
}

// Overwrite changes the permissions of one role or one member in a channel.
type Overwrite struct {
	ID    snowflake.ID        `json:"id"`
	Allow discord.Permissions `json:"allow"`
	Deny  discord.Permissions `json:"deny"`
}

// IsThread reports whether the channel is a thread.
func (c Channel) IsThread() bool { return access.IsThread(c.Type) }

// SendPermission returns what posting in the channel takes: another permission in a thread, and Connect too in a voice channel.
func (c Channel) SendPermission() discord.Permissions {
	if c.IsThread() {
		return discord.PermissionSendMessagesInThreads
	}
	return discord.PermissionSendMessages | access.Entry(c.Type)
}

// PermissionsIn returns what the member may do in the channel: nothing, if they cannot see it, it is another guild's,
// or it is a private thread that they are not known to have joined and do not manage. It knows nothing of time-outs.
func (g *Guild) PermissionsIn(channel Channel, member discord.Member) discord.Permissions {
	if channel.GuildID != g.ID {
		return discord.PermissionsNone
	}
	permissions := g.Permissions(member)
	if permissions == everything {
		return permissions
	}
	var everyone, roles, own Overwrite
	for _, overwrite := range channel.Overwrites {
		switch {
		case overwrite.ID == g.ID:
			everyone = overwrite
		case overwrite.ID == member.User.ID:
			own = overwrite
		case slices.Contains(member.RoleIDs, overwrite.ID):
			roles.Allow |= overwrite.Allow
			roles.Deny |= overwrite.Deny
		}
	}
	for _, layer := range []Overwrite{everyone, roles, own} {
		permissions = permissions&^layer.Deny | layer.Allow&^discord.PermissionAdministrator
	}
	outside := access.NeedsMembership(channel.Type, permissions) && !slices.Contains(channel.Joined, member.User.ID)
	if outside || !permissions.Has(discord.PermissionViewChannel) {
		return discord.PermissionsNone
	}
	permissions = access.Usable(channel.Type, permissions)
	if !permissions.Has(channel.SendPermission()) {
		permissions &^= discord.PermissionMentionEveryone | discord.PermissionSendTTSMessages |
			discord.PermissionAttachFiles | discord.PermissionEmbedLinks
	}
	return permissions
}
