package bottest

import (
	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// invite gives the bot's role what its invite link asks for. After a restart it adds only what is newly asked for,
// so that a permission which the test has taken away stays away.
func (b *Bot) invite(link discord.Permissions) error {
	asked, before := emulator.Permissions(link|b.config.Permissions), b.invited
	b.invited = &asked
	b.Discord.SetInvitePermissions(asked)
	guild, _ := b.Discord.Guild(b.GuildID)
	if guild.BotRoleID == 0 || before != nil && before.Has(asked) {
		return nil
	}
	return b.Discord.UpdateRole(b.GuildID, guild.BotRoleID, func(role *emulator.Role) {
		if before == nil {
			role.Permissions = asked
		} else {
			role.Permissions |= asked &^ *before
		}
	})
}
