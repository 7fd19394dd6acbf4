package bottest

import (
	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// staffPosition ranks the role that [Bot.User] gives for permissions: above ordinary roles, below the bot's.
const staffPosition = emulator.BotRolePosition / 2

// User adds a member to the guild. Permissions come with a role of the member's own,
// which is above those from [Bot.Role] and below the bot's.
func (b *Bot) User(name string, permissions ...discord.Permissions) *User {
	b.t.Helper()
	var roles []emulator.ID
	if len(permissions) > 0 {
		roles = append(roles, b.addRole(name+"'s role", staffPosition, permissions).ID)
	}
	account := b.Discord.AddUser(emulator.User{Username: name})
	b.must(b.Discord.AddMember(b.GuildID, account.ID, roles...), "add a member")
	b.Settle()
	return b.user(account)
}

// Owner returns the user who owns both the guild and the application.
func (b *Bot) Owner() *User { return b.user(b.Discord.Owner()) }

func (b *Bot) user(account emulator.User) *User {
	return &User{User: account, bot: b, client: b.Discord.As(account.ID, b.ChannelID)}
}

// Role adds a role to the guild, at the bottom.
func (b *Bot) Role(name string, permissions ...discord.Permissions) emulator.Role {
	b.t.Helper()
	return b.addRole(name, 0, permissions)
}

func (b *Bot) addRole(name string, position int, permissions []discord.Permissions) emulator.Role {
	b.t.Helper()
	all := discord.PermissionsNone.Add(permissions...)
	role, err := b.Discord.AddRole(b.GuildID, emulator.Role{Name: name, Position: position, Permissions: emulator.Permissions(all)})
	b.must(err, "add a role")
	b.Settle()
	return role
}

// Channel adds a text channel to the guild.
func (b *Bot) Channel(name string) emulator.Channel {
	b.t.Helper()
	channel, err := b.Discord.AddChannel(b.GuildID, emulator.Channel{Name: name})
	b.must(err, "add a channel")
	b.Settle()
	return channel
}

// LastMessage returns the newest public message of a channel, such as [Bot.ChannelID].
func (b *Bot) LastMessage(channel emulator.ID) *Message {
	b.t.Helper()
	newest := b.Discord.MessagesBefore(0, channel, 0, 1)
	if len(newest) == 0 {
		b.t.Fatalf("channel %s has no public message", channel)
	}
	return &Message{bot: b, id: newest[0].ID}
}

// Delete deletes a public message, as a moderator would.
func (b *Bot) Delete(message *Message) {
	b.t.Helper()
	if message.Now().Private() {
		b.t.Fatalf("only the bot can delete a private message")
	}
	b.must(b.Discord.DeleteMessages(message.ID()), "delete a message")
	b.Settle()
}
