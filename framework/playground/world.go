package playground

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// World describes the playground's guild. Every one has #general, the role Staff and the users owner, moderator
// (who is Staff) and member; list one of those to change it. IDs derive from names, so they are the same on every run.
type World struct {
	// Name and Locale are the guild's.
	Name, Locale string
	// BotPermissions are those of the bot's role. The default is [emulator.BotPermissions].
	BotPermissions emulator.Permissions
	// Roles rank below Staff in this order, unless they have a Position. "@everyone" can be among them.
	// Nil means four harmless ones.
	Roles []emulator.Role
	// Channels follow #general. Nil means five text channels.
	Channels []Channel
	// Users are further members.
	Users []User
	// Settings holds the guild's server settings, by plugin.
	Settings map[string]Values
	// Setup lists commands that the owner runs once, say to post a panel.
	Setup []Command
}

// Values are settings or options by name. A value is text as it would be typed, a number or a bool; "#name" is a channel,
// and "@name" a role or user. A setting that takes several values takes a []string.
type Values map[string]any

// Channel is a channel of a [World].
type Channel struct {
	Name, Topic string
	// Type is a text channel unless set, as to [emulator.ChannelForum] or [emulator.ChannelVoice].
	Type emulator.ChannelType
	// Category names an earlier channel whose Type is [emulator.ChannelCategory].
	Category string
	// Tags are what a forum offers for its posts.
	Tags []string
	// VisibleTo hides the channel from all but the bot and these roles or users.
	VisibleTo []string
	// ReadOnly leaves posting to the bot and the owner.
	ReadOnly bool
	// Silenced names roles or users who may not post, react or speak there, such as a role for muting.
	Silenced []string
}

// User is a member of a [World].
type User struct {
	Name  string
	Roles []string
	// Locale is the language of their app, such as "de". The default is en-US.
	Locale string
}

// Command is a slash command, such as "roles create".
type Command struct {
	Name    string
	Options Values
	// In names the channel. The default is general.
	In string
}

const staffPermissions = emulator.KickMembers | emulator.BanMembers | emulator.ModerateMembers |
	emulator.ManageMessages | emulator.ManageRoles | emulator.ManageGuild

// completed adds the defaults. The examples in web/js/welcome.js name their roles and log channels.
func (w World) completed() World {
	w.Name = cmp.Or(w.Name, "Buttonwood Playground")
	w.BotPermissions = cmp.Or(w.BotPermissions, emulator.BotPermissions)
	if w.Channels == nil {
		w.Channels = []Channel{{Name: "roles"}, {Name: "random"}, {Name: "log-1"}, {Name: "log-2"}, {Name: "log-3"}}
	}
	if w.Roles = slices.Clone(w.Roles); w.Roles == nil {
		w.Roles = []emulator.Role{{Name: "Gaming", Color: 0x57d98a}, {Name: "Art", Color: 0xf47fc0}, {Name: "Music", Color: 0xf5c451}, {Name: "Books", Color: 0xb79cff}}
	}
	for i, role := range w.Roles {
		w.Roles[i].Position = cmp.Or(role.Position, len(w.Roles)-i)
	}
	if !slices.ContainsFunc(w.Roles, func(r emulator.Role) bool { return r.Name == "Staff" }) {
		w.Roles = append(w.Roles, emulator.Role{Name: "Staff", Color: 0x5cb8ff, Position: emulator.BotRolePosition / 2, Permissions: staffPermissions})
	}
	for _, user := range []User{{Name: "member"}, {Name: "moderator", Roles: []string{"Staff"}}} {
		if !slices.ContainsFunc(w.Users, func(u User) bool { return u.Name == user.Name }) {
			w.Users = slices.Concat([]User{user}, w.Users)
		}
	}
	return w
}

// checkNames refuses what "#name" or "@name" could not tell apart.
func (w World) checkNames() error {
	var names []string
	for _, channel := range w.Channels {
		names = append(names, "#"+channel.Name)
	}
	for _, role := range w.Roles {
		names = append(names, "@"+role.Name)
	}
	for _, user := range w.Users {
		names = append(names, "@"+user.Name)
	}
	for i, name := range names {
		if len(name) == 1 {
			return errors.New("every channel, role and user needs a Name")
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("there are two of %s; give each a name of its own", name)
		}
	}
	return nil
}
