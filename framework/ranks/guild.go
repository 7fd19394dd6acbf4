package ranks

import (
	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

// everything also covers the permissions that disgo has no name for.
const everything = discord.Permissions(1<<63 - 1)

// Guild is a guild's hierarchy at one moment. Of a member, its methods read only User.ID and RoleIDs.
type Guild struct {
	ID      snowflake.ID
	OwnerID snowflake.ID
	// Roles includes @everyone, whose ID is the guild's.
	Roles  map[snowflake.ID]discord.Role
	Emojis []discord.Emoji
	Bot    discord.Member
}

// above reports whether role ranks strictly higher than other. Of two at one position, the older does.
func above(role, other discord.Role) bool {
	return role.Position > other.Position || role.Position == other.Position && role.ID < other.ID
}

// Highest returns the member's highest role, which is @everyone if they have no other.
func (g *Guild) Highest(member discord.Member) discord.Role {
	highest := g.Roles[g.ID]
	for _, id := range member.RoleIDs {
		if role, exists := g.Roles[id]; exists && above(role, highest) {
			highest = role
		}
	}
	return highest
}

// Outranks reports whether the hierarchy lets actor kick, ban or rename target. Permissions are a separate matter.
func (g *Guild) Outranks(actor, target discord.Member) bool {
	return target.User.ID != g.OwnerID && (actor.User.ID == g.OwnerID || above(g.Highest(actor), g.Highest(target)))
}

// Permissions returns what the member may do in the guild, before any channel's overwrites or a time-out.
func (g *Guild) Permissions(member discord.Member) discord.Permissions {
	permissions := g.Roles[g.ID].Permissions
	for _, id := range member.RoleIDs {
		permissions |= g.Roles[id].Permissions
	}
	if member.User.ID == g.OwnerID || permissions.Has(discord.PermissionAdministrator) {
		return everything
	}
	return permissions
}

// Obstacle is what keeps a member from granting a role.
type Obstacle int

// The obstacles, in the order in which [Guild.GrantObstacle] looks for them.
const (
	NoObstacle Obstacle = iota
	// UnknownRole is a role that the guild does not have.
	UnknownRole
	// EveryoneRole is @everyone, which cannot be given or taken.
	EveryoneRole
	// ManagedRole belongs to a bot, an integration or boosting.
	ManagedRole
	// NoManageRoles is a member without the Manage Roles permission.
	NoManageRoles
	// RoleTooHigh is a role at or above the member's highest. Only the owner is exempt; administrators are not.
	RoleTooHigh
)

// GrantObstacle says what, if anything, keeps actor from giving or taking the role.
func (g *Guild) GrantObstacle(actor discord.Member, id snowflake.ID) Obstacle {
	role, exists := g.Roles[id]
	switch {
	case !exists:
		return UnknownRole
	case id == g.ID:
		return EveryoneRole
	case role.Managed:
		return ManagedRole
	case !g.Permissions(actor).Has(discord.PermissionManageRoles):
		return NoManageRoles
	case actor.User.ID != g.OwnerID && !above(g.Highest(actor), role):
		return RoleTooHigh
	default:
		return NoObstacle
	}
}
