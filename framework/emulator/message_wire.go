package emulator

import (
	"encoding/json"
	"slices"
)

const (
	referenceReply   = 0 // also what a system message or crosspost is about
	referenceForward = 1
)

// reference points from one message to another, or to a channel.
type reference struct {
	Type      int `json:"type"`
	GuildID   ID  `json:"guild_id,omitempty"`
	ChannelID ID  `json:"channel_id"`
	MessageID ID  `json:"message_id,omitempty"`
}

func (m *message) pointer() *reference {
	return &reference{GuildID: m.GuildID, ChannelID: m.ChannelID, MessageID: m.ID}
}

// wireContent is the part of a message that a forward copies.
type wireContent struct {
	Type         MessageType   `json:"type"`
	Content      string        `json:"content"`
	Embeds       []Embed       `json:"embeds"`
	Components   []Component   `json:"components"`
	Attachments  []Attachment  `json:"attachments"`
	Stickers     []object      `json:"sticker_items,omitempty"`
	Flags        MessageFlags  `json:"flags"`
	Mentions     []wireMention `json:"mentions"`
	MentionRoles []ID          `json:"mention_roles"`
	Timestamp    *string       `json:"timestamp"`
	Edited       *string       `json:"edited_timestamp"`
}

type wireMention struct {
	wireUser
	Member *wireMember `json:"member,omitempty"`
}

type wireMessage struct {
	ID          ID           `json:"id"`
	ChannelID   ID           `json:"channel_id"`
	ChannelType *ChannelType `json:"channel_type,omitempty"`
	GuildID     ID           `json:"guild_id,omitempty"`
	Author      any          `json:"author"`
	Member      *wireMember  `json:"member,omitempty"`
	wireContent
	Reactions       []object        `json:"reactions,omitempty"`
	MentionEveryone bool            `json:"mention_everyone"`
	Pinned          bool            `json:"pinned"`
	TTS             bool            `json:"tts"`
	Nonce           json.RawMessage `json:"nonce,omitempty"`
	Reference       *reference      `json:"message_reference,omitempty"`
	Referenced      json.RawMessage `json:"referenced_message,omitempty"` // null once it has been deleted
	Snapshots       []object        `json:"message_snapshots,omitempty"`
	Thread          object          `json:"thread,omitempty"`
	Poll            object          `json:"poll,omitempty"`
	WebhookID       ID              `json:"webhook_id,omitempty"`
	ApplicationID   ID              `json:"application_id,omitempty"`
	Interaction     object          `json:"interaction,omitempty"`
	Metadata        *metadata       `json:"interaction_metadata,omitempty"`
}

// wireMessage is a message whose content the bot may read whatever its intents.
func (d *Discord) wireMessage(m *message) wireMessage {
	return d.withReferenced(m, d.wireAlone(m, true), ^d.config.DisallowedIntents)
}

// wireReadable leaves out what the bot may not read without the message content intent.
func (d *Discord) wireReadable(m *message, intents Intents) wireMessage {
	return d.withReferenced(m, d.wireAlone(m, d.mayRead(m, intents)), intents)
}

func (d *Discord) mayRead(m *message, intents Intents) bool {
	return intents.has(IntentMessageContent) || m.GuildID == 0 || m.Author.ID == d.bot.ID ||
		slices.ContainsFunc(m.Mentions, func(u User) bool { return u.ID == d.bot.ID })
}

func (d *Discord) withReferenced(m *message, out wireMessage, intents Intents) wireMessage {
	if m.reference != nil && (m.Type == MessageReply || m.Type == MessageThreadStarter || m.Type == MessageContextMenuAnswer) {
		out.Referenced = encode(nil)
		if referenced := d.messages[m.reference.MessageID]; referenced != nil {
			inner := d.wireAlone(referenced, d.mayRead(referenced, intents))
			inner.Reactions = nil
			out.Referenced = encode(inner)
		}
	}
	return out
}

func (d *Discord) wireAlone(m *message, readable bool) wireMessage {
	out := wireMessage{
		ID: m.ID, ChannelID: m.ChannelID, Author: m.Author.wire(), wireContent: m.wireContent(readable),
		Reactions:       mapped(m.reactions, func(r *reaction) object { return r.wire(d.bot.ID) }),
		MentionEveryone: m.MentionEveryone, Pinned: m.Pinned, TTS: m.TTS, Reference: m.reference, Metadata: m.metadata,
	}
	if m.Forwarded != nil {
		out.Snapshots = []object{{"message": m.Forwarded.wireContent(readable)}}
	}
	if thread := d.channels[m.ID]; thread != nil && thread != m.channel {
		out.Thread = d.wireChannel(thread)
	}
	if m.Poll != nil && readable {
		out.Poll = m.Poll.wire()
	}
	if m.WebhookID != 0 {
		out.Author, out.WebhookID, out.ApplicationID = d.wireWebhookAuthor(m), m.WebhookID, d.webhooks[m.WebhookID].applicationID(d)
	}
	if m.Origin != nil {
		out.WebhookID, out.ApplicationID = d.bot.ID, d.bot.ID
	}
	if m.Type == MessageSlashAnswer || m.Type == MessageContextMenuAnswer {
		out.Interaction = object{"id": m.Origin.ID, "type": m.Origin.Type, "name": m.Origin.Name, "user": m.metadata.User}
	}
	return out
}

func (m Message) wireContent(readable bool) wireContent {
	if !readable {
		m.Content, m.Embeds, m.Attachments, m.Components = "", []Embed{}, []Attachment{}, []Component{}
	}
	return wireContent{
		Type: m.Type, Content: m.Content, Embeds: m.Embeds, Components: m.Components, Attachments: without(m.Attachments, m.embedded),
		Stickers: mapped(m.Stickers, func(s Sticker) object { return object{"id": s.ID, "name": s.Name, "format_type": s.Format} }),
		Mentions: mapped(m.Mentions, func(u User) wireMention { return wireMention{wireUser: u.wire()} }), MentionRoles: m.MentionRoles,
		Flags: m.Flags, Timestamp: timestamp(m.Timestamp), Edited: timestamp(m.Edited),
	}
}

// embedded reports whether an embed shows a file, which Discord then leaves out of the attachments.
func (m Message) embedded(a Attachment) bool {
	return slices.ContainsFunc(m.Embeds, func(e Embed) bool {
		return slices.Contains([]string{e.Image.URL, e.Thumbnail.URL, e.Author.IconURL, e.Footer.IconURL}, a.URL)
	})
}

// wirePartialMember is nil for a user who is no member of the channel's guild.
func (ch *channel) wirePartialMember(user ID) *wireMember {
	if ch.guild == nil || !ch.guild.memberIDs.has(user) {
		return nil
	}
	member := ch.guild.members[user].wire()
	member.User = nil
	return &member
}
