package bottest

// Mention returns what a user types to mention the bot, as a text command begins.
func (b *Bot) Mention() string { return "<@" + b.Discord.Bot().ID.String() + ">" }

// Answer returns the bot's last answer to a user's message: a reply to it, or what the bot posted in its channel
// before anyone else wrote there. It fails the test if there is none.
func (m *Message) Answer() *Message {
	m.bot.t.Helper()
	answer := m.answer()
	if answer == nil {
		m.bot.t.Fatalf("the bot has not answered %s", m.quote())
	}
	return answer
}

// WantNoAnswer asserts that the message has no [Message.Answer].
func (m *Message) WantNoAnswer() *Message {
	m.bot.t.Helper()
	if answer := m.answer(); answer != nil {
		m.bot.t.Errorf("want no answer to %s; the bot said %q", m.quote(), answer.Text())
	}
	return m
}

func (m *Message) answer() (last *Message) {
	m.bot.t.Helper()
	d, id, channel := m.bot.Discord, m.id, m.channel
	if channel == 0 {
		id, channel = m.ID(), m.Now().ChannelID
	}
	interrupted := false
	for _, later := range d.Messages(0, channel) {
		switch {
		case later.ID <= id:
		case later.Author.ID != d.Bot().ID || later.Origin != nil:
			interrupted = true
		case later.ReplyTo == id || later.ReplyTo == 0 && !interrupted:
			last = m.bot.Message(later.ID)
		}
	}
	return last
}
