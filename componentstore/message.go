package componentstore

import (
	"fmt"
	"log/slog"
	"strings"
	"time"
)

// Message is a Discord message that shows stored IDs. Printing or logging it leaves out the token.
type Message struct {
	// GuildID and ChannelID are 0 where they are not known.
	GuildID, ChannelID, ID uint64
	// Token is the interaction token, without which a private message cannot be edited.
	// It is stored only for IDs that have a deadline.
	Token string `json:"-"`
	// TokenExpires, if known, keeps an older token from replacing a newer one.
	TokenExpires time.Time
	// Private says that only a token reaches the message. It too is stored only for IDs that have a deadline.
	Private bool
	// ApplicationID is the application that sent the message, if known; see [Store.CheckMessages].
	ApplicationID uint64
}

func (m Message) storable() Message {
	if !isSQLText(m.Token) {
		m.Token = ""
	}
	m.Token = strings.Clone(m.Token) // it may be a slice of a whole interaction
	return m
}

// String returns "guild/channel/message", as in a message link.
func (m Message) String() string {
	return fmt.Sprintf("%d/%d/%d", m.GuildID, m.ChannelID, m.ID)
}

// GoString keeps the token out of %#v.
func (m Message) GoString() string { return "componentstore.Message(" + m.String() + ")" }

// LogValue keeps the token out of logs.
func (m Message) LogValue() slog.Value { return slog.StringValue(m.String()) }
