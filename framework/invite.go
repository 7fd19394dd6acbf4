package framework

import "github.com/disgoorg/disgo/discord"

func (a *assembly) invitePermissions() discord.Permissions {
	permissions := a.system.table.Load().botNeeds
	for _, plugin := range a.system.plugins {
		permissions |= plugin.Permissions
	}
	return permissions
}
