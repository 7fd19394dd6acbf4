package framework

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Check decides whether an interaction may go on. It returns nil, or an error from [Refuse].
type Check func(ctx context.Context, i *Interaction) error

// Check adds checks, which run in order before the input is decoded, and before autocomplete too.
func (r Route) Check(checks ...Check) Route {
	r.d.checks = with(r.d.checks, checks...)
	return r.forInteractions("A check")
}

// GuildOnly refuses use outside a guild, and keeps a command from being offered there.
func (r Route) GuildOnly() Route {
	r.d.guildOnly = true
	return r.Check(func(_ context.Context, i *Interaction) error {
		if i.Member() == nil {
			return i.refuse("guild_only")
		}
		return nil
	})
}

// Require refuses members who lack any of the permissions in the channel, whatever the guild has set for
// the command. It implies GuildOnly, and hides a command from those members by default.
// Discord hides only whole commands, so a group is hidden by what all its subcommands require.
func (r Route) Require(permissions discord.Permissions) Route {
	r.d.required |= permissions
	return r.GuildOnly().Check(func(_ context.Context, i *Interaction) error {
		if held := i.Member().Permissions; !held.Has(permissions) && !held.Has(discord.PermissionAdministrator) {
			return i.refuse("member_permissions", Args{"Permissions": PermissionNames(permissions &^ held)})
		}
		return nil
	})
}

// CheckRank returns a refusal unless the user ranks above the member, which Discord leaves to the bot.
// Return it before a kick, a ban or any other act of moderation.
func (i *Interaction) CheckRank(ctx context.Context, member discord.Member) error {
	if i.Member() == nil {
		return i.refuse("guild_only")
	}
	guild, err := ranks.From(i.system.chat.state).Guild(ctx, i.GuildID())
	if err == nil && !guild.Outranks(i.Member().Member, member) {
		return i.refuse("outranked", Args{"Member": member.Mention()})
	}
	return err
}

// RequireBot refuses to run where the bot lacks any of the permissions, and says which.
// The invite link asks for them.
func (r Route) RequireBot(permissions discord.Permissions) Route {
	r.d.botNeeds |= permissions
	if permissions.Has(discord.PermissionSendMessages) {
		r.d.botNeeds |= discord.PermissionSendMessagesInThreads // which is what the check reads in a thread
	}
	return r.Check(func(ctx context.Context, i *Interaction) error {
		if surveying(ctx) {
			return nil
		}
		if permissions&(discord.PermissionViewChannel|access.Chat) != 0 && i.outsideThread(ctx) {
			return i.refuse("obstacle.private_thread")
		}
		if missing := i.botLacks(permissions); missing != 0 {
			return i.refuse("bot_permissions", Args{"Permissions": PermissionNames(missing)})
		}
		return nil
	})
}

// RequireRole refuses members who have none of the roles. It implies GuildOnly.
func (r Route) RequireRole(roles ...snowflake.ID) Route {
	wanted := numbers(roles)
	mentions := make([]string, len(roles))
	for i, role := range roles {
		mentions[i] = discord.RoleMention(role)
	}
	return r.mistakeIf(len(roles) == 0, "RequireRole needs at least one role").GuildOnly().Check(func(_ context.Context, i *Interaction) error {
		if !i.hasRole(wanted) {
			return i.refuse("roles", Args{"Roles": strings.Join(mentions, ", ")})
		}
		return nil
	})
}

// OwnerOnly refuses all but the application's owner and the members of its team. It asks Discord each time.
func (r Route) OwnerOnly() Route {
	return r.Check(func(ctx context.Context, i *Interaction) error {
		ask := i.system.application
		if surveying(ctx) {
			ask = func(ctx context.Context) (discord.Application, error) {
				return i.system.offers.application.get(ctx, 0, i.system.application)
			}
		}
		application, err := ask(ctx)
		if err != nil {
			return fmt.Errorf("find the application's owner: %w", err)
		}
		if !owns(application, i.in.User.ID) {
			return i.refuse("owner_only")
		}
		return nil
	})
}

func (s *CommandSystem) application(ctx context.Context) (application discord.Application, err error) {
	err = s.services.Client.Do(rest.GetCurrentApplication.Compile(nil), nil, &application, rest.WithCtx(ctx))
	return application, err
}

func owns(application discord.Application, user snowflake.ID) bool {
	if team := application.Team; team != nil {
		return team.OwnerID == user || slices.ContainsFunc(team.Members, func(member discord.TeamMember) bool {
			return member.User.ID == user && member.MembershipState == discord.MembershipStateAccepted
		})
	}
	return application.Owner != nil && application.Owner.ID == user
}

func (i *Interaction) hasRole(roles []uint64) bool {
	member := i.Member()
	// @everyone has the guild's ID, and is not in a member's list.
	return member != nil && slices.ContainsFunc(roles, func(role uint64) bool {
		return snowflake.ID(role) == i.GuildID() || slices.Contains(member.RoleIDs, snowflake.ID(role))
	})
}

func (i *Interaction) authorise(policy componentstore.Policy) error {
	open := len(policy.Users) == 0 && len(policy.Roles) == 0
	if open || slices.Contains(policy.Users, uint64(i.in.User.ID)) || i.hasRole(policy.Roles) {
		return nil
	}
	return i.refuse("not_for_you")
}

// PermissionNames lists permissions for people to read. Unlike disgo's String it keeps one order,
// and does not panic on a permission that disgo has no name for.
func PermissionNames(permissions discord.Permissions) string {
	var names []string
	for bit := range 63 {
		one := discord.Permissions(1) << bit
		if !permissions.Has(one) {
			continue
		}
		var name string
		if wait.Contain(func() error { name = one.String(); return nil }) != nil {
			name = fmt.Sprintf("permission %d", bit)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
