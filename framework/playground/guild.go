package playground

import "github.com/buttonwood-go/buttonwood/framework/emulator"

const staffPermissions = emulator.KickMembers | emulator.BanMembers | emulator.ModerateMembers |
	emulator.ManageMessages | emulator.ManageRoles | emulator.ManageGuild

// furnish creates the guild. The examples in web/js/welcome.js name its roles and log channels.
func furnish(discord *emulator.Discord) (emulator.ID, error) {
	guild, err := discord.AddGuild(emulator.Guild{Name: "Buttonwood Playground"})
	if err != nil {
		return 0, err
	}
	for _, name := range []string{"roles", "random", "log-1", "log-2", "log-3"} {
		if _, err := discord.AddChannel(guild.ID, emulator.Channel{Name: name}); err != nil {
			return 0, err
		}
	}
	for _, role := range []emulator.Role{
		{Name: "Gaming", Color: 0x57d98a, Position: 4},
		{Name: "Art", Color: 0xf47fc0, Position: 3},
		{Name: "Music", Color: 0xf5c451, Position: 2},
		{Name: "Books", Color: 0xb79cff, Position: 1},
	} {
		if _, err := discord.AddRole(guild.ID, role); err != nil {
			return 0, err
		}
	}
	staff, err := discord.AddRole(guild.ID, emulator.Role{
		Name: "Staff", Color: 0x5cb8ff, Position: emulator.BotRolePosition / 2, Permissions: staffPermissions,
	})
	if err != nil {
		return 0, err
	}
	if err := discord.AddMember(guild.ID, discord.AddUser(emulator.User{Username: "moderator"}).ID, staff.ID); err != nil {
		return 0, err
	}
	return guild.ID, discord.AddMember(guild.ID, discord.AddUser(emulator.User{Username: "member"}).ID)
}
