package bottest

import "github.com/buttonwood-go/buttonwood/framework/emulator"

// Join has a [Bot.Stranger], or a user who has left, join the guild.
func (u *User) Join() {
	u.bot.t.Helper()
	u.act("joins the guild", u.client.JoinGuild)
}

// Leave has the user leave the guild.
func (u *User) Leave() {
	u.bot.t.Helper()
	u.act("leaves the guild", u.client.LeaveGuild)
}

// SetNickname changes the user's own nickname; "" removes it.
func (u *User) SetNickname(nickname string) {
	u.bot.t.Helper()
	u.act(`takes the nickname "`+nickname+`"`, func() error { return u.client.SetNickname(nickname) })
}

// SetPresence sets the user's status and activities. Users are offline until then.
func (u *User) SetPresence(presence emulator.Presence) {
	u.bot.t.Helper()
	u.act("is now "+presence.Status, func() error { return u.client.SetPresence(presence) })
}

// JoinVoice connects the user to a voice or stage channel, or moves them there.
func (u *User) JoinVoice(channel emulator.Channel) {
	u.bot.t.Helper()
	u.act("connects to #"+channel.Name, func() error { return u.client.JoinVoice(channel.ID) })
}

// LeaveVoice disconnects the user.
func (u *User) LeaveVoice() {
	u.bot.t.Helper()
	u.act("disconnects", u.client.LeaveVoice)
}

// CloseDMs makes the bot's direct messages to the user fail, as their privacy settings can.
func (u *User) CloseDMs() {
	u.bot.t.Helper()
	u.act("closes their DMs", func() error { return u.client.AllowDMs(false) })
}

// OpenDMs undoes [User.CloseDMs].
func (u *User) OpenDMs() {
	u.bot.t.Helper()
	u.act("opens their DMs", func() error { return u.client.AllowDMs(true) })
}
