package bottest

import (
	"fmt"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// Post writes a message, with any files attached. [Message.Answer] finds what the bot said to it.
func (u *User) Post(text string, files ...emulator.File) *Message {
	u.bot.t.Helper()
	return u.write(fmt.Sprintf("posts %q%s", text, attached(files)), func() (emulator.Message, error) { return u.client.Post(text, files...) })
}

// Reply answers a message, and pings its author.
func (u *User) Reply(to *Message, text string, files ...emulator.File) *Message {
	u.bot.t.Helper()
	client, id := u.at(to)
	return u.write(fmt.Sprintf("replies %q%s", text, attached(files)), func() (emulator.Message, error) { return client.Reply(id, text, files...) })
}

// Forward posts a copy of a message in the channel where the user acts.
func (u *User) Forward(message *Message) *Message {
	u.bot.t.Helper()
	id := message.ID()
	return u.write("forwards "+message.quote(), func() (emulator.Message, error) { return u.client.Forward(id) })
}

// PostPoll starts one of Discord's own polls, which takes one answer from each user and runs for a day.
func (u *User) PostPoll(question string, answers ...string) *Message {
	u.bot.t.Helper()
	return u.write(fmt.Sprintf("asks %q %q", question, answers), func() (emulator.Message, error) { return u.client.PostPoll(question, answers...) })
}

// PostSticker sends a sticker.
func (u *User) PostSticker(sticker emulator.Sticker) *Message {
	u.bot.t.Helper()
	return u.write("sends the sticker "+sticker.Name, func() (emulator.Message, error) { return u.client.PostSticker(sticker.ID) })
}

// Edit changes the text of the user's own message.
func (u *User) Edit(message *Message, text string) {
	u.bot.t.Helper()
	client, id := u.at(message)
	u.act(fmt.Sprintf("edits %s to %q", message.quote(), text), func() error { return client.Edit(id, text) })
}

// Delete deletes the user's own message, or with Manage Messages anyone's.
func (u *User) Delete(message *Message) {
	u.bot.t.Helper()
	u.actOn(message, "deletes", emulator.Client.Delete)
}

// Pin pins a message, which takes Pin Messages.
func (u *User) Pin(message *Message) {
	u.bot.t.Helper()
	u.actOn(message, "pins", emulator.Client.Pin)
}

// Unpin takes a pin away.
func (u *User) Unpin(message *Message) {
	u.bot.t.Helper()
	u.actOn(message, "unpins", emulator.Client.Unpin)
}

// Publish sends an announcement to the channels that follow its own.
func (u *User) Publish(message *Message) {
	u.bot.t.Helper()
	u.actOn(message, "publishes", emulator.Client.Publish)
}

// Vote makes these answers the user's vote in one of Discord's own polls. With none it takes the vote back.
func (u *User) Vote(poll *Message, answers ...string) {
	u.bot.t.Helper()
	client, id := u.at(poll)
	u.act(fmt.Sprintf("votes %q", answers), func() error { return client.Vote(id, answers...) })
}

// React adds a reaction: a Unicode emoji, or a custom one as name:id.
func (u *User) React(message *Message, emoji string) {
	u.bot.t.Helper()
	client, id := u.at(message)
	u.act("reacts with "+emoji, func() error { return client.React(id, emoji) })
}

// Unreact takes a reaction back.
func (u *User) Unreact(message *Message, emoji string) {
	u.bot.t.Helper()
	client, id := u.at(message)
	u.act("takes back "+emoji, func() error { return client.Unreact(id, emoji) })
}

// Type shows the user as typing.
func (u *User) Type() {
	u.bot.t.Helper()
	u.act("starts typing", u.client.Type)
}

// StartThread opens a public thread from a message, or with nil from none. Act in it with [User.In].
func (u *User) StartThread(from *Message, name string) emulator.Channel {
	u.bot.t.Helper()
	client, id := u.client, emulator.ID(0)
	if from != nil {
		client, id = u.at(from)
	}
	return result(u, fmt.Sprintf("starts the thread %q", name), func() (emulator.Channel, error) { return client.StartThread(id, name) })
}

// StartPrivateThread opens a thread that only its members and moderators see.
func (u *User) StartPrivateThread(name string) emulator.Channel {
	u.bot.t.Helper()
	return result(u, fmt.Sprintf("starts the private thread %q", name), func() (emulator.Channel, error) { return u.client.StartPrivateThread(name) })
}

// StartPost opens a post in a forum, with tags by name. Its first message has the post's ID.
func (u *User) StartPost(forum emulator.Channel, title, text string, tags ...string) emulator.Channel {
	u.bot.t.Helper()
	return result(u, fmt.Sprintf("posts %q in #%s, tagged %q", title, forum.Name, tags), func() (emulator.Channel, error) {
		return u.In(forum.ID).client.StartPost(emulator.ForumPost{Title: title, Content: text, Tags: tags})
	})
}

// AddToThread brings a user into a thread. Users join one by adding themselves, or by writing in it.
func (u *User) AddToThread(thread emulator.Channel, user *User) {
	u.bot.t.Helper()
	u.act("adds "+user.Username+" to #"+thread.Name, func() error { return u.In(thread.ID).client.AddToThread(user.ID) })
}

// RemoveFromThread takes a user, who may be this one, out of a thread.
func (u *User) RemoveFromThread(thread emulator.Channel, user *User) {
	u.bot.t.Helper()
	u.act("removes "+user.Username+" from #"+thread.Name, func() error { return u.In(thread.ID).client.RemoveFromThread(user.ID) })
}

// EditThread renames, tags, archives or locks a thread. The function must not call the bot or the emulator.
func (u *User) EditThread(thread emulator.Channel, change func(*emulator.Channel)) {
	u.bot.t.Helper()
	u.act("edits #"+thread.Name, func() error { return u.In(thread.ID).client.EditThread(change) })
}

// at returns the user's client, open at a message's channel, and the message's ID.
func (u *User) at(message *Message) (emulator.Client, emulator.ID) {
	u.bot.t.Helper()
	now := message.Now()
	return u.In(now.ChannelID).client, now.ID
}

func (u *User) actOn(message *Message, verb string, do func(emulator.Client, emulator.ID) error) {
	u.bot.t.Helper()
	client, id := u.at(message)
	u.act(verb+" "+message.quote(), func() error { return do(client, id) })
}

func (u *User) write(what string, send func() (emulator.Message, error)) *Message {
	u.bot.t.Helper()
	written := result(u, what, send)
	return &Message{bot: u.bot, id: written.ID, channel: written.ChannelID}
}

func result[T any](u *User, what string, do func() (T, error)) (made T) {
	u.bot.t.Helper()
	u.act(what, func() (err error) {
		made, err = do()
		return err
	})
	return made
}
