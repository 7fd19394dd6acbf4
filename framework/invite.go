package framework

import "github.com/disgoorg/disgo/discord"

func (e engine) Permissions() discord.Permissions {
	permissions := e.table.Load().botNeeds
	for _, plugin := range e.plugins {
		permissions |= plugin.Permissions
	}
	return permissions
}
