package wire

import (
	"encoding/json"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Glance is as much of a new message as tells whether it is meant for the bot.
type Glance struct {
	ID        snowflake.ID        `json:"id"`
	Type      discord.MessageType `json:"type"`
	GuildID   snowflake.ID        `json:"guild_id"`
	ChannelID snowflake.ID        `json:"channel_id"`
	WebhookID snowflake.ID        `json:"webhook_id"`
	Content   string              `json:"content"`
	Author    struct {
		ID     snowflake.ID `json:"id"`
		Bot    bool         `json:"bot"`
		System bool         `json:"system"`
	} `json:"author"`
}

// Typed reports whether a person wrote the message: no bot or webhook, nor Discord in a person's name.
func (g *Glance) Typed() bool {
	return !g.Author.Bot && !g.Author.System && g.WebhookID == 0 && (g.Type == discord.MessageTypeDefault || g.Type == discord.MessageTypeReply)
}

// Post is the rest of a message that is meant for the bot.
type Post struct {
	Author      discord.User      `json:"author"`
	Member      *discord.Member   `json:"member"`
	Mentions    []Mentioned       `json:"mentions"`
	Attachments []json.RawMessage `json:"attachments"`
}

// Mentioned is a user whom a message mentions. Member is nil for one who is not in its guild.
type Mentioned struct {
	discord.User
	Member *discord.Member `json:"member"`
}

// DecodePost reads a new message.
func DecodePost(data []byte) (post Post, err error) {
	if err := codec.Unmarshal(data, &post); err != nil {
		return post, fmt.Errorf("decode a message: %w", err)
	}
	return post, nil
}
