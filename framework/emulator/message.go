package emulator

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// MessageFlags is Discord's set of message flags.
type MessageFlags int

// The flags that the emulator sets or honours.
const (
	FlagSuppressEmbeds MessageFlags = 1 << 2
	FlagEphemeral      MessageFlags = 1 << 6
	FlagLoading        MessageFlags = 1 << 7
	FlagSilent         MessageFlags = 1 << 12
	FlagComponentsV2   MessageFlags = 1 << 15
)

// Message is a message as one user sees it. It encodes to JSON under Discord's field names.
type Message struct {
	ID          ID           `json:"id"`
	ChannelID   ID           `json:"channel_id"`
	GuildID     ID           `json:"guild_id,omitempty"`
	Author      User         `json:"author"`
	Content     string       `json:"content"`
	Embeds      []Embed      `json:"embeds"`
	Components  []Component  `json:"components"`
	Attachments []Attachment `json:"attachments"`
	Reactions   []Reaction   `json:"reactions,omitempty"`
	Flags       MessageFlags `json:"flags"`
	// Mentions, MentionRoles and MentionEveryone are whom the text mentions now, given allowed_mentions
	// and the author's permissions. An edit changes them, but notifies nobody.
	Mentions        []User `json:"mentions"`
	MentionRoles    []ID   `json:"mention_roles"`
	MentionEveryone bool   `json:"mention_everyone"`
	// Notified is who was pinged, which happens only as a message is created. Filling the placeholder of
	// a deferred answer is an edit. With [FlagSilent] they get a badge and no sound.
	Notified  Notified  `json:"notified,omitzero"`
	Timestamp time.Time `json:"timestamp"`
	Edited    time.Time `json:"edited_timestamp,omitzero"`
	// ReplyTo is the message that this one answers.
	ReplyTo ID `json:"reply_to,omitempty"`
	// Origin is set on a message that answers an interaction.
	Origin *Origin `json:"origin,omitempty"`
}

// Notified is who a message pinged. Users who cannot see it are left out.
type Notified struct {
	Users    []ID `json:"users,omitempty"`
	Roles    []ID `json:"roles,omitempty"`
	Everyone bool `json:"everyone,omitempty"`
}

// Origin is the interaction that a message answers.
type Origin struct {
	ID   ID              `json:"id"`
	Type InteractionType `json:"type"`
	// Name is the command's full name, or the custom ID of the component or modal.
	Name string `json:"name"`
	User User   `json:"user"`
}

// Private reports whether only the user in Origin can see the message.
func (m Message) Private() bool { return m.Flags&FlagEphemeral != 0 }

// Loading reports whether the message is still the "thinking" placeholder of a deferred answer.
func (m Message) Loading() bool { return m.Flags&FlagLoading != 0 }

// Pings reports whether the message notified anyone.
func (m Message) Pings() bool {
	return m.Notified.Everyone || len(m.Notified.Users)+len(m.Notified.Roles) > 0
}

// Text is the content and the text displays, a line each. Embeds are not part of it.
func (m Message) Text() string {
	var lines []string
	if m.Content != "" {
		lines = append(lines, m.Content)
	}
	for _, c := range Flatten(m.Components) {
		if c.Type == TextDisplay {
			lines = append(lines, c.Content)
		}
	}
	return strings.Join(lines, "\n")
}

// Attachment describes an uploaded file. [Discord.File] has its bytes.
type Attachment struct {
	ID          ID     `json:"id"`
	Filename    string `json:"filename"`
	Description string `json:"description,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Size        int    `json:"size"`
	URL         string `json:"url"`
	ProxyURL    string `json:"proxy_url"`
}

// Reaction counts the users who reacted with one emoji, super reactions included.
type Reaction struct {
	Emoji Emoji `json:"emoji"`
	Count int   `json:"count"`
	// Me reports whether the viewer is among them.
	Me bool `json:"me"`
}

// Embed is a rich embed.
type Embed struct {
	Type        string       `json:"type"`
	Title       string       `json:"title,omitempty"`
	Description string       `json:"description,omitempty"`
	URL         string       `json:"url,omitempty"`
	Timestamp   time.Time    `json:"timestamp,omitzero"`
	Color       int          `json:"color,omitempty"`
	Author      EmbedAuthor  `json:"author,omitzero"`
	Footer      EmbedFooter  `json:"footer,omitzero"`
	Image       Media        `json:"image,omitzero"`
	Thumbnail   Media        `json:"thumbnail,omitzero"`
	Fields      []EmbedField `json:"fields,omitempty"`
}

// EmbedAuthor is the line above an embed's title.
type EmbedAuthor struct {
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	IconURL string `json:"icon_url,omitempty"`
}

// EmbedFooter is an embed's last line.
type EmbedFooter struct {
	Text    string `json:"text"`
	IconURL string `json:"icon_url,omitempty"`
}

// EmbedField is a named value in an embed.
type EmbedField struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Inline bool   `json:"inline"`
}

// Media is an image or file in an embed or component. One given as attachment://name has
// its AttachmentID, and the attachment's URL.
type Media struct {
	ID           ID     `json:"id,omitempty"`
	URL          string `json:"url"`
	ProxyURL     string `json:"proxy_url,omitempty"`
	AttachmentID ID     `json:"attachment_id,omitempty"`
}

type wireMessage struct {
	ID              ID              `json:"id"`
	Type            int             `json:"type"`
	ChannelID       ID              `json:"channel_id"`
	GuildID         ID              `json:"guild_id,omitempty"`
	Author          wireUser        `json:"author"`
	Member          *wireMember     `json:"member,omitempty"`
	Content         string          `json:"content"`
	Embeds          []Embed         `json:"embeds"`
	Components      []Component     `json:"components"`
	Attachments     []Attachment    `json:"attachments"`
	Reactions       []object        `json:"reactions,omitempty"`
	Flags           MessageFlags    `json:"flags"`
	Mentions        []wireUser      `json:"mentions"`
	MentionRoles    []ID            `json:"mention_roles"`
	MentionEveryone bool            `json:"mention_everyone"`
	Timestamp       *string         `json:"timestamp"`
	Edited          *string         `json:"edited_timestamp"`
	Pinned          bool            `json:"pinned"`
	TTS             bool            `json:"tts"`
	Nonce           json.RawMessage `json:"nonce,omitempty"`
	Reference       object          `json:"message_reference,omitempty"`
	WebhookID       ID              `json:"webhook_id,omitempty"`
	ApplicationID   ID              `json:"application_id,omitempty"`
	Interaction     object          `json:"interaction,omitempty"`
	Metadata        *metadata       `json:"interaction_metadata,omitempty"`
}

// embedded reports whether an embed shows a file, which Discord then leaves out of the attachments.
func (m *message) embedded(a Attachment) bool {
	return slices.ContainsFunc(m.Embeds, func(e Embed) bool {
		return slices.Contains([]string{e.Image.URL, e.Thumbnail.URL, e.Author.IconURL, e.Footer.IconURL}, a.URL)
	})
}

// wire is the message as the bot gets it over REST.
func (m *message) wire(bot ID) wireMessage {
	const reply, slashReply, contextMenuReply = 19, 20, 23
	out := wireMessage{
		ID: m.ID, ChannelID: m.ChannelID, Author: m.Author.wire(), Content: m.Content, Flags: m.Flags,
		Embeds: m.Embeds, Components: m.Components, Attachments: without(m.Attachments, m.embedded),
		Reactions: mapped(m.reactions, func(r *reaction) object { return r.wire(bot) }),
		Mentions:  mapped(m.Mentions, User.wire), MentionRoles: m.MentionRoles, MentionEveryone: m.MentionEveryone,
		Timestamp: timestamp(m.Timestamp), Edited: timestamp(m.Edited), Metadata: m.metadata,
	}
	if m.ReplyTo != 0 {
		out.Type, out.Reference = reply, object{"type": 0, "channel_id": m.ChannelID, "message_id": m.ReplyTo}
	}
	if m.Origin == nil {
		return out
	}
	out.WebhookID, out.ApplicationID = bot, bot
	if m.Origin.Type == CommandInteraction && m.metadata.OriginalID == 0 {
		out.Type = slashReply
		if m.metadata.CommandType != SlashCommand {
			out.Type = contextMenuReply
		}
		out.Interaction = object{"id": m.Origin.ID, "type": m.Origin.Type, "name": m.Origin.Name, "user": m.metadata.User}
	}
	return out
}
