package commandset

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"
)

// Asker is a user in a channel, as far as that decides which commands Discord offers them.
type Asker struct {
	User  snowflake.ID
	Roles []snowflake.ID
	// Permissions are the member's in the channel.
	Permissions discord.Permissions
	// Guild is zero outside one. For a thread, Channel is its parent.
	Guild, Channel snowflake.ID
	Context        discord.InteractionContextType
	// NSFW says whether the channel is age-restricted, or is nil if that is not known.
	NSFW *bool
	// UserInstall says that the user has installed the app, and Guest that the bot is not installed here.
	UserInstall, Guest bool
}

// Override allows or denies a command to a role, a member or a channel, as a guild's admins have set.
type Override struct {
	ID    snowflake.ID                             `json:"id"`
	Type  discord.ApplicationCommandPermissionType `json:"type"`
	Allow bool                                     `json:"permission"`
}

// Reaches reports whether the command, registered in scope, is installed for the asker and meant for such a place.
func (c Command) Reaches(a Asker, scope snowflake.ID) bool {
	if scope != 0 {
		return a.Guild == scope && !a.Guest
	}
	c = c.inScope(0)
	installed := !a.Guest && slices.Contains(c.IntegrationTypes, installGuild) || a.UserInstall && slices.Contains(c.IntegrationTypes, installUser)
	return installed && (slices.Contains(c.Contexts, int(a.Context)) || len(c.Contexts) == 0 && a.Context != contextPrivateChannel)
}

// Permits reports whether a guild lets the asker use the command. Its own overrides come before those that are
// shared by the whole application, and only its own can lift its default permissions.
func (c Command) Permits(a Asker, own, shared []Override) bool {
	if a.Permissions.Has(discord.PermissionAdministrator) {
		return true
	}
	if !a.Permissions.Has(discord.PermissionUseApplicationCommands) || cmp.Or(a.where(own), a.where(shared)) == denied {
		return false
	}
	if verdict := a.who(own); verdict != silent {
		return verdict == allowed
	}
	if a.who(shared) == denied {
		return false
	}
	if c.DefaultMemberPermissions == nil {
		return true
	}
	required, _ := strconv.ParseInt(*c.DefaultMemberPermissions, 10, 64)
	return required != 0 && a.Permissions.Has(discord.Permissions(required))
}

type verdict int

const (
	silent verdict = iota
	denied
	allowed
)

func (a Asker) where(overrides []Override) verdict {
	const channel = discord.ApplicationCommandPermissionTypeChannel
	allChannels := a.Guild - 1
	return cmp.Or(about(overrides, channel, a.Channel), about(overrides, channel, allChannels))
}

func (a Asker) who(overrides []Override) verdict {
	const user, role = discord.ApplicationCommandPermissionTypeUser, discord.ApplicationCommandPermissionTypeRole
	everyone := a.Guild
	return cmp.Or(about(overrides, user, a.User), about(overrides, role, a.Roles...), about(overrides, role, everyone))
}

// about returns what the overrides say of any of the IDs. One that allows wins.
func about(overrides []Override, kind discord.ApplicationCommandPermissionType, ids ...snowflake.ID) (v verdict) {
	for _, o := range overrides {
		if o.Type == kind && slices.Contains(ids, o.ID) {
			if o.Allow {
				return allowed
			}
			v = denied
		}
	}
	return v
}
