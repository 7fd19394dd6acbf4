package roles

import (
	"cmp"
	"context"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

// powers are the permissions that moderate members, change the server or read its records.
const powers = discord.PermissionAdministrator | discord.PermissionManageGuild | discord.PermissionManageRoles |
	discord.PermissionManageChannels | discord.PermissionManageWebhooks | discord.PermissionManageGuildExpressions |
	discord.PermissionCreateGuildExpressions | discord.PermissionManageEvents | discord.PermissionKickMembers |
	discord.PermissionBanMembers | discord.PermissionModerateMembers | discord.PermissionManageNicknames |
	discord.PermissionManageMessages | discord.PermissionManageThreads | discord.PermissionPinMessages |
	discord.PermissionBypassSlowmode | discord.PermissionMentionEveryone | discord.PermissionMuteMembers |
	discord.PermissionDeafenMembers | discord.PermissionMoveMembers | discord.PermissionViewAuditLog |
	discord.PermissionViewGuildInsights | discord.PermissionViewCreatorMonetizationAnalytics

// commonPowers are often left on for @everyone, and then a role that has them too gives nothing new.
const commonPowers = discord.PermissionMentionEveryone | discord.PermissionCreateGuildExpressions |
	discord.PermissionPinMessages | discord.PermissionBypassSlowmode

// vetRole refuses a role that nobody should get by asking.
func vetRole(guild *ranks.Guild, id snowflake.ID) error {
	role := guild.Roles[id]
	args := framework.Args{"Role": role.Name}
	switch guild.GrantObstacle(guild.Bot, id) {
	case ranks.UnknownRole:
		return errRoleDeleted
	case ranks.EveryoneRole:
		return refuse("unsafe.everyone", nil)
	case ranks.ManagedRole:
		return refuse("unsafe.managed", args)
	}
	if found := role.Permissions & unsafePowers(guild); found != 0 {
		args["Permissions"] = framework.PermissionNames(found)
		return refuse("unsafe.powerful", args)
	}
	return nil
}

func unsafePowers(guild *ranks.Guild) discord.Permissions {
	return powers &^ (guild.Roles[guild.ID].Permissions & commonPowers)
}

// vetRank refuses the roles that Discord would not let the bot change.
func vetRank(guild *ranks.Guild, bot discord.Member, roles []snowflake.ID) error {
	for _, id := range roles {
		args := framework.Args{"Role": guild.Roles[id].Name}
		switch guild.GrantObstacle(bot, id) {
		case ranks.NoManageRoles:
			return refuse("unsafe.bot_permission", args)
		case ranks.RoleTooHigh:
			return refuse("unsafe.above_bot", args)
		}
	}
	return nil
}

// vetOverwrites refuses the roles to which a channel gives power.
func vetOverwrites(guild *ranks.Guild, channels []ranks.Channel, roles []snowflake.ID) error {
	unsafe := unsafePowers(guild)
	for _, channel := range channels {
		for _, overwrite := range channel.Overwrites {
			if found := overwrite.Allow & unsafe; found != 0 && slices.Contains(roles, overwrite.ID) {
				return refuse("unsafe.powerful_in_channel", framework.Args{
					"Role": guild.Roles[overwrite.ID].Name, "Permissions": framework.PermissionNames(found), "Channel": discord.ChannelMention(channel.ID),
				})
			}
		}
	}
	return nil
}

var errRoleDeleted = refuse("unsafe.deleted", nil)

// requireManager asks for Manage Roles in the whole guild. The route's own check is not enough:
// a channel's overwrite can give the same bit, where it means only Manage Permissions.
func requireManager(guild *ranks.Guild, caller discord.Member) error {
	if !guild.Permissions(caller).Has(discord.PermissionManageRoles) {
		return refuse("setup.not_manager", nil)
	}
	return nil
}

// vetSetup refuses a panel that the caller could not stand behind, or the bot could not run. It notes a thread's parent.
func (c *command) vetSetup(ctx context.Context, guild *ranks.Guild, caller discord.Member, p *panel) error {
	for _, e := range p.Entries {
		if err := cmp.Or(vetRole(guild, e.Role), vetRank(guild, guild.Bot, []snowflake.ID{e.Role})); err != nil {
			return err
		}
		if guild.GrantObstacle(caller, e.Role) != ranks.NoObstacle {
			return refuse("unsafe.above_caller", framework.Args{"Role": e.Name})
		}
	}
	channels, err := c.ranks.Channels(ctx, guild.ID)
	if err := cmp.Or(err, vetOverwrites(guild, channels, p.roles())); err != nil {
		return err
	}
	channel, err := c.ranks.Channel(ctx, p.ChannelID, caller.User.ID)
	if err != nil && !forbidden(err) { // a channel that the bot cannot see leaves it no permissions
		return err
	}
	if channel.IsThread() {
		p.ParentID = channel.ParentID
	}
	args := framework.Args{"Channel": discord.ChannelMention(p.ChannelID)}
	posting := discord.PermissionViewChannel | channel.SendPermission()
	needed := posting | discord.PermissionEmbedLinks | discord.PermissionReadMessageHistory
	if p.Style == styleReactions {
		needed |= discord.PermissionAddReactions
	}
	if p.Style == styleReactions && p.Mode == modeOne {
		needed |= discord.PermissionManageMessages // to take back the previous pick's reaction
	}
	if missing := needed &^ guild.PermissionsIn(channel, guild.Bot); missing != 0 {
		args["Permissions"] = framework.PermissionNames(missing)
		return refuse("setup.bot_channel", args)
	}
	if !guild.PermissionsIn(channel, caller).Has(posting) {
		return refuse("setup.caller_channel", args)
	}
	return nil
}
