package emulator

import (
	"strings"
	"time"
)

// MessageFlags is Discord's set of message flags.
type MessageFlags int

// The flags that the emulator sets or honours.
const (
	FlagPublished      MessageFlags = 1 << 0
	FlagCrosspost      MessageFlags = 1 << 1
	FlagSuppressEmbeds MessageFlags = 1 << 2
	FlagHasThread      MessageFlags = 1 << 5
	FlagEphemeral      MessageFlags = 1 << 6
	FlagLoading        MessageFlags = 1 << 7
	FlagSilent         MessageFlags = 1 << 12
	FlagForward        MessageFlags = 1 << 14
	FlagComponentsV2   MessageFlags = 1 << 15

	flagVoiceMessage MessageFlags = 1 << 13
)

// MessageType is Discord's number for a kind of message.
type MessageType int

// The kinds of message. Discord itself writes all but the first four.
const (
	MessageDefault           MessageType = 0
	MessageReply             MessageType = 19
	MessageSlashAnswer       MessageType = 20
	MessageContextMenuAnswer MessageType = 23

	MessageRecipientAdded   MessageType = 1
	MessageRecipientRemoved MessageType = 2
	MessageChannelRenamed   MessageType = 4
	MessagePinned           MessageType = 6
	MessageMemberJoined     MessageType = 7
	MessageFollowAdded      MessageType = 12
	MessageThreadStarter    MessageType = 21
	MessageAutoModAlert     MessageType = 24
	MessagePollResult       MessageType = 46
)

func (t MessageType) isSystem() bool {
	return t != MessageDefault && t != MessageReply && t != MessageSlashAnswer && t != MessageContextMenuAnswer
}

// Message is a message as one user sees it. It encodes to JSON under Discord's field names.
type Message struct {
	ID          ID           `json:"id"`
	Type        MessageType  `json:"type"`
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
	// Forwarded is the message that this one forwards, as it was then.
	Forwarded *Message  `json:"forwarded,omitempty"`
	Pinned    bool      `json:"pinned,omitempty"`
	TTS       bool      `json:"tts,omitempty"`
	Poll      *Poll     `json:"poll,omitempty"`
	Stickers  []Sticker `json:"stickers,omitempty"`
	// WebhookID is set if a webhook posted the message. Author then has its ID and the name that it used.
	WebhookID ID `json:"webhook_id,omitempty"`
	// AvatarURL is the picture that a webhook gave for this message.
	AvatarURL string `json:"avatar_url,omitempty"`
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
	Title       string `json:"title,omitempty"`
	// Flags has 8 for a spoiler.
	Flags       int    `json:"flags,omitempty"`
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
