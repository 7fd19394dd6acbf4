package roles

import (
	"context"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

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

// survey is all that decides, at one moment, whether a guild's roles are safe to hand out.
type survey struct {
	*ranks.Guild
	channels []ranks.Channel
	begun    stamp
}

func (c *command) survey(ctx context.Context, guild snowflake.ID) (*survey, error) {
	s := &survey{begun: c.now()}
	var both errgroup.Group
	both.Go(func() (err error) { s.Guild, err = c.ranks.Guild(ctx, guild); return err })
	both.Go(func() (err error) { s.channels, err = c.ranks.Channels(ctx, guild); return err })
	return s, both.Wait()
}

// vet refuses a role that the bot cannot, or should not, give to whoever asks.
func (s *survey) vet(id snowflake.ID) error {
	role := s.Roles[id]
	args := framework.Args{"Role": role.Name}
	switch s.GrantObstacle(s.Bot, id) {
	case ranks.UnknownRole:
		return errRoleDeleted
	case ranks.EveryoneRole:
		return refuse("unsafe.everyone", nil)
	case ranks.ManagedRole:
		return refuse("unsafe.managed", args)
	case ranks.NoManageRoles:
		return refuse("unsafe.bot_permission", args)
	case ranks.RoleTooHigh:
		return refuse("unsafe.above_bot", args)
	}
	unsafe := powers &^ (s.Roles[s.ID].Permissions & commonPowers)
	if found := role.Permissions & unsafe; found != 0 {
		args["Permissions"] = framework.PermissionNames(found)
		return refuse("unsafe.powerful", args)
	}
	for _, channel := range s.channels {
		for _, overwrite := range channel.Overwrites {
			if found := overwrite.Allow & unsafe; overwrite.ID == id && found != 0 {
				args["Permissions"], args["Channel"] = framework.PermissionNames(found), discord.ChannelMention(channel.ID)
				return refuse("unsafe.powerful_in_channel", args)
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
func (c *command) vetSetup(ctx context.Context, s *survey, caller discord.Member, p *panel) error {
	for _, e := range p.Entries {
		if err := s.vet(e.Role); err != nil {
			return err
		}
		if s.GrantObstacle(caller, e.Role) != ranks.NoObstacle {
			return refuse("unsafe.above_caller", framework.Args{"Role": e.Name})
		}
	}
	channel, err := c.ranks.Channel(ctx, p.ChannelID)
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
	if missing := needed &^ s.PermissionsIn(channel, s.Bot); missing != 0 {
		args["Permissions"] = framework.PermissionNames(missing)
		return refuse("setup.bot_channel", args)
	}
	if !s.PermissionsIn(channel, caller).Has(posting) {
		return refuse("setup.caller_channel", args)
	}
	return nil
}
