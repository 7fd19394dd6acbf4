package emulator

// ChannelType is Discord's number for a kind of channel.
type ChannelType int

// The kinds of channel.
const (
	ChannelText               ChannelType = 0
	ChannelDM                 ChannelType = 1
	ChannelVoice              ChannelType = 2
	ChannelCategory           ChannelType = 4
	ChannelAnnouncement       ChannelType = 5
	ChannelAnnouncementThread ChannelType = 10
	ChannelThread             ChannelType = 11 // public, or a post in a forum
	ChannelPrivateThread      ChannelType = 12
	ChannelStage              ChannelType = 13
	ChannelForum              ChannelType = 15
	ChannelMedia              ChannelType = 16
)

// IsThread reports whether t is one of the three kinds of thread.
func (t ChannelType) IsThread() bool {
	return t >= ChannelAnnouncementThread && t <= ChannelPrivateThread
}

// IsVoice reports whether t is a voice or stage channel.
func (t ChannelType) IsVoice() bool { return t == ChannelVoice || t == ChannelStage }

// IsForum reports whether t is a forum or media channel, which holds only posts.
func (t ChannelType) IsForum() bool { return t == ChannelForum || t == ChannelMedia }

// ChannelFlags is Discord's set of channel flags.
type ChannelFlags int

// The flags that the emulator honours.
const (
	FlagPinnedPost ChannelFlags = 1 << 1
	FlagRequireTag ChannelFlags = 1 << 4
)

// Channel is a guild's channel, a thread, or a user's direct messages with the bot.
type Channel struct {
	ID      ID          `json:"id"`
	Type    ChannelType `json:"type"`
	GuildID ID          `json:"guild_id,omitempty"`
	// ParentID is a channel's category or a thread's channel.
	ParentID   ID           `json:"parent_id"`
	Name       string       `json:"name"`
	Topic      string       `json:"topic"`
	Position   int          `json:"position"`
	NSFW       bool         `json:"nsfw"`
	Overwrites []Overwrite  `json:"permission_overwrites"`
	Flags      ChannelFlags `json:"flags,omitempty"`
	// Slowmode is the seconds that a user must wait between messages, or in a forum between posts.
	Slowmode  int `json:"rate_limit_per_user,omitempty"`
	Recipient ID  `json:"recipient,omitempty"` // direct messages only

	// Voice and stage channels:
	Bitrate      int    `json:"bitrate,omitempty"`
	UserLimit    int    `json:"user_limit,omitempty"`
	Region       string `json:"rtc_region,omitempty"`
	VideoQuality int    `json:"video_quality_mode,omitempty"`
	Status       string `json:"status,omitempty"`

	// Channels that hold threads, and from Tags on only forums:
	DefaultAutoArchive int       `json:"default_auto_archive_duration,omitempty"`
	DefaultSlowmode    int       `json:"default_thread_rate_limit_per_user,omitempty"`
	Tags               []Tag     `json:"available_tags,omitempty"`
	DefaultReaction    *TagEmoji `json:"default_reaction_emoji,omitempty"`
	SortOrder          *int      `json:"default_sort_order,omitempty"`
	// TagMatch is "match_some" or "match_all".
	TagMatch string `json:"default_tag_setting,omitempty"`
	Layout   int    `json:"default_forum_layout,omitempty"`

	// Threads:
	OwnerID  ID   `json:"owner_id,omitempty"`
	Archived bool `json:"archived,omitempty"`
	Locked   bool `json:"locked,omitempty"`
	// Uninvitable lets only moderators add others to a private thread.
	Uninvitable bool `json:"uninvitable,omitempty"`
	// AutoArchive is in minutes.
	AutoArchive int  `json:"auto_archive_duration,omitempty"`
	AppliedTags []ID `json:"applied_tags,omitempty"`
}

// Tag is a label that a forum offers for its posts.
type Tag struct {
	ID   ID     `json:"id"`
	Name string `json:"name"`
	// Moderated tags need [ManageThreads].
	Moderated bool `json:"moderated"`
	TagEmoji
}

// TagEmoji is a custom emoji's ID or a Unicode emoji, as forums hold them.
type TagEmoji struct {
	EmojiID   ID      `json:"emoji_id"`
	EmojiName *string `json:"emoji_name"`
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
