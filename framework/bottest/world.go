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

// Stranger adds a user who is not in the guild until [User.Join].
func (b *Bot) Stranger(name string) *User {
	return b.user(b.Discord.AddUser(emulator.User{Username: name}))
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
	return b.AddChannel(emulator.Channel{Name: name})
}

// VoiceChannel adds a voice channel to the guild.
func (b *Bot) VoiceChannel(name string) emulator.Channel {
	b.t.Helper()
	return b.AddChannel(emulator.Channel{Name: name, Type: emulator.ChannelVoice})
}

// Forum adds a forum to the guild, with the tags that its posts can have.
func (b *Bot) Forum(name string, tags ...string) emulator.Channel {
	b.t.Helper()
	forum := emulator.Channel{Name: name, Type: emulator.ChannelForum}
	for _, tag := range tags {
		forum.Tags = append(forum.Tags, emulator.Tag{Name: tag})
	}
	return b.AddChannel(forum)
}

// AddChannel adds a channel of any kind to the guild.
func (b *Bot) AddChannel(spec emulator.Channel) emulator.Channel {
	b.t.Helper()
	channel, err := b.Discord.AddChannel(b.GuildID, spec)
	b.must(err, "add a channel")
	b.Settle()
	return channel
}

// Message returns the message with an ID. The first message of a forum's post has the post's ID.
func (b *Bot) Message(id emulator.ID) *Message { return &Message{bot: b, id: id} }

// Messages returns the public messages of a channel, oldest first.
func (b *Bot) Messages(channel emulator.ID) []*Message {
	var all []*Message
	for _, message := range b.Discord.Messages(0, channel) {
		all = append(all, b.Message(message.ID))
	}
	return all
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
