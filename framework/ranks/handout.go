package ranks

import (
	"context"
	"fmt"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// powers are the permissions that moderate members, change the server or read its records.
const powers = discord.PermissionAdministrator | discord.PermissionManageGuild | discord.PermissionManageRoles |
	discord.PermissionManageChannels | discord.PermissionManageWebhooks | discord.PermissionManageGuildExpressions |
	discord.PermissionManageEvents | discord.PermissionKickMembers | discord.PermissionBanMembers |
	discord.PermissionModerateMembers | discord.PermissionManageNicknames | discord.PermissionManageMessages |
	discord.PermissionManageThreads | discord.PermissionMuteMembers | discord.PermissionDeafenMembers |
	discord.PermissionMoveMembers | discord.PermissionViewAuditLog | discord.PermissionViewGuildInsights |
	discord.PermissionViewCreatorMonetizationAnalytics

// commonPowers are often left on for @everyone, and then a role that has them too gives nothing new.
const commonPowers = discord.PermissionMentionEveryone | discord.PermissionCreateGuildExpressions |
	discord.PermissionPinMessages | discord.PermissionBypassSlowmode

// Reason is why a role must not be handed out, or the bot cannot post. Its text can end a translation's key.
type Reason string

// The reasons of an [UnfitError].
const (
	Deleted           Reason = "deleted"
	Everyone          Reason = "everyone"
	Managed           Reason = "managed"             // by a bot, an integration or boosting
	Powerful          Reason = "powerful"            // in the whole guild
	PowerfulInChannel Reason = "powerful_in_channel" // through an overwrite
	BotPermission     Reason = "bot_permission"      // the bot lacks Manage Roles
	AboveBot          Reason = "above_bot"
	CallerPermission  Reason = "caller_permission" // the caller lacks Manage Roles
	AboveCaller       Reason = "above_caller"
)

// UnfitError is a role that the bot must not hand out.
type UnfitError struct {
	Reason Reason
	// Role has only its ID if it has been deleted.
	Role discord.Role
	// Powers are the permissions that make it powerful, and Channel is where, if not in the whole guild.
	Powers  discord.Permissions
	Channel snowflake.ID
}

func (e *UnfitError) Error() string {
	return fmt.Sprintf("role %s cannot be handed out: %s", e.Role.ID, e.Reason)
}

// VetHandout returns an [*UnfitError] for the first of the roles that members should not get just by asking or joining,
// or that the bot cannot give. Seeing a channel is not counted as power, and the channels that the bot cannot view are unknown to it.
//
// Call it when someone chooses the roles, with them as the caller, who must be able to give each themselves.
// Call it again with a nil caller before each use, as [Client.HandOut] does, since a role may have gained power.
func (c *Client) VetHandout(ctx context.Context, guild *Guild, caller *discord.Member, roles ...snowflake.ID) error {
	unsafe := powers | commonPowers&^guild.Roles[guild.ID].Permissions
	for _, id := range roles {
		role := guild.Roles[id]
		role.ID = id
		if reason := guild.unfit(role, unsafe, caller); reason != "" {
			return &UnfitError{Reason: reason, Role: role, Powers: role.Permissions & unsafe}
		}
	}
	channels, err := c.Channels(ctx, guild.ID)
	for _, channel := range channels {
		for _, overwrite := range channel.Overwrites {
			if found := overwrite.Allow & unsafe; found != 0 && slices.Contains(roles, overwrite.ID) {
				return &UnfitError{Reason: PowerfulInChannel, Role: guild.Roles[overwrite.ID], Powers: found, Channel: channel.ID}
			}
		}
	}
	return err
}

// HandOut gives a member a role that passes [Client.VetHandout] at this moment.
func (c *Client) HandOut(ctx context.Context, guild, user, role snowflake.ID, options ...rest.RequestOpt) error {
	now, err := c.Guild(ctx, guild)
	if err == nil {
		err = c.VetHandout(ctx, now, nil, role)
	}
	if err != nil {
		return err
	}
	return c.mirror().Rest().AddMemberRole(guild, user, role, append(slices.Clip(options), rest.WithCtx(ctx))...)
}

func (g *Guild) unfit(role discord.Role, unsafe discord.Permissions, caller *discord.Member) Reason {
	bots, callers := g.GrantObstacle(g.Bot, role.ID), NoObstacle
	if caller != nil {
		callers = g.GrantObstacle(*caller, role.ID)
	}
	switch {
	case bots == UnknownRole:
		return Deleted
	case bots == EveryoneRole:
		return Everyone
	case bots == ManagedRole:
		return Managed
	case role.Permissions&unsafe != 0:
		return Powerful
	case bots == NoManageRoles:
		return BotPermission
	case bots == RoleTooHigh:
		return AboveBot
	case callers == NoManageRoles:
		return CallerPermission
	case callers == RoleTooHigh:
		return AboveCaller
	default:
		return ""
	}
}
