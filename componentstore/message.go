package componentstore

import (
	"fmt"
	"log/slog"
)

// Message is a Discord message that shows stored IDs. Printing or logging it leaves out the token.
type Message struct {
	// GuildID and ChannelID are 0 where they are not known.
	GuildID, ChannelID, ID uint64
	// Token is the interaction token, without which a private message cannot be edited.
	// It is stored only for IDs that have a deadline.
	Token string `json:"-"`
}

// String returns "guild/channel/message", as in a message link.
func (m Message) String() string {
	return fmt.Sprintf("%d/%d/%d", m.GuildID, m.ChannelID, m.ID)
}

// GoString keeps the token out of %#v.
func (m Message) GoString() string { return "componentstore.Message(" + m.String() + ")" }

// LogValue keeps the token out of logs.
func (m Message) LogValue() slog.Value { return slog.StringValue(m.String()) }
