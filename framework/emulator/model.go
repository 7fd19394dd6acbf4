package emulator

// ChannelType is Discord's number for a kind of channel.
type ChannelType int

// The kinds of channel that the emulator tells apart.
const (
	ChannelText     ChannelType = 0
	ChannelDM       ChannelType = 1
	ChannelVoice    ChannelType = 2
	ChannelCategory ChannelType = 4
	ChannelThread   ChannelType = 11
	ChannelForum    ChannelType = 15
)

// Channel is a guild's channel, a public thread, or a user's direct messages with the bot.
type Channel struct {
	ID      ID          `json:"id"`
	Type    ChannelType `json:"type"`
	GuildID ID          `json:"guild_id,omitempty"`
	// ParentID is a channel's category or a thread's channel.
	ParentID   ID          `json:"parent_id"`
	Name       string      `json:"name"`
	Topic      string      `json:"topic"`
	Position   int         `json:"position"`
	NSFW       bool        `json:"nsfw"`
	Overwrites []Overwrite `json:"permission_overwrites"`
	Archived   bool        `json:"archived,omitempty"`  // threads only
	Recipient  ID          `json:"recipient,omitempty"` // direct messages only
}

// Overwrite changes the permissions of a role, or of one member, in a channel.
type Overwrite struct {
	ID    ID          `json:"id"`
	Allow Permissions `json:"allow"`
	Deny  Permissions `json:"deny"`
}

// File is an upload.
type File struct {
	Name string
	// ContentType is taken from the name's extension if empty.
	ContentType string
	Data        []byte
}
