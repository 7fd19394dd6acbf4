package emulator

import "time"

// User is an account.
type User struct {
	ID       ID     `json:"id"`
	Username string `json:"username"`
	Bot      bool   `json:"bot,omitempty"`
	// Avatar is the hash of an image that the bot has set.
	Avatar string `json:"avatar,omitempty"`
	// BlocksDMs makes the bot's direct messages to this user fail with 50007.
	BlocksDMs bool `json:"-"`
	// Locale is the language of the user's app. The default is en-US.
	Locale string `json:"-"`
}

// Guild is a server. [Discord.Members] lists its members.
type Guild struct {
	ID      ID     `json:"id"`
	Name    string `json:"name"`
	OwnerID ID     `json:"owner_id"`
	Locale  string `json:"preferred_locale"`
	// BotRoleID is the bot's managed role, or zero while the bot is not in the guild.
	BotRoleID ID `json:"bot_role_id"`
	// Channels are in order of creation, threads among them.
	Channels []Channel `json:"channels"`
	// Roles are in order of rank, highest first. The last is @everyone, which has the guild's ID.
	Roles  []Role  `json:"roles"`
	Emojis []Emoji `json:"emojis"`
	GuildSettings
}

// BotRolePosition is where the bot's role starts, leaving room for roles below and above it.
const BotRolePosition = 100

// Role is a role in a guild.
type Role struct {
	ID          ID          `json:"id"`
	Name        string      `json:"name"`
	Permissions Permissions `json:"permissions"`
	// Position ranks the role: higher is above, and of two at one position the older is above.
	Position    int  `json:"position"`
	Color       int  `json:"color"`
	Hoist       bool `json:"hoist"`
	Managed     bool `json:"managed"`
	Mentionable bool `json:"mentionable"`
}

// Member is a user in a guild.
type Member struct {
	User          User      `json:"user"`
	Nick          string    `json:"nick,omitempty"`
	Roles         []ID      `json:"roles"`
	JoinedAt      time.Time `json:"joined_at"`
	TimedOutUntil time.Time `json:"communication_disabled_until,omitzero"`
	// Mute and Deaf are imposed by a moderator.
	Mute  bool `json:"mute,omitempty"`
	Deaf  bool `json:"deaf,omitempty"`
	Flags int  `json:"flags,omitempty"`
}

// Emoji is a custom emoji, or with no ID a Unicode one.
type Emoji struct {
	ID       ID     `json:"id,omitempty"`
	Name     string `json:"name"`
	Animated bool   `json:"animated,omitempty"`
}

// String is the form that [Client.React] and Discord's routes take: the emoji itself, or name:id.
func (e Emoji) String() string {
	if e.ID == 0 {
		return e.Name
	}
	return e.Name + ":" + e.ID.String()
}
