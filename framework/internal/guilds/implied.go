package guilds

import (
	"bytes"
	"slices"

	"github.com/disgoorg/snowflake/v2"
)

// This file has the changes that an event implies, and that Discord sends no event of their own for.

// updateMember keeps what an update may leave out, though the member still has it.
func (c *change) updateMember() (Object, error) {
	user := userOf(c.data)
	after, err := As[fields](c.data)
	if err != nil {
		return nil, err
	}
	before, _ := As[fields](c.mirror.member(c.guild, user)) // none, if the member is not kept
	for _, name := range []string{"mute", "deaf", "flags"} {
		if after[name] == nil && before[name] != nil {
			after[name] = before[name]
		}
	}
	if c.mirror.isSelf(user) && !bytes.Equal(before["roles"], after["roles"]) {
		c.guild.doubtPrivateThreads(0)
	}
	return c.putMember(after.object()), nil
}

// updateVoice also takes a moderator's mute or deafening over to the member.
func (c *change) updateVoice() (Object, error) {
	voice, err := As[fields](c.data)
	if err != nil {
		return nil, err
	}
	user := take[snowflake.ID](voice, "user_id")
	if member, _ := As[fields](c.mirror.member(c.guild, user)); member != nil && voice["mute"] != nil && voice["deaf"] != nil {
		member["mute"], member["deaf"] = voice["mute"], voice["deaf"]
		c.mirror.putMember(c.guild, user, member.object())
	}
	return inGuild(c.guild.putVoice(bytes.Clone(c.data)), c.GuildID), nil
}

func (m *Mirror) isSelf(user snowflake.ID) bool { return uint64(user) == m.self.Load() }

// member returns nil for one who is not kept.
func (m *Mirror) member(g *guild, user snowflake.ID) (member Object) {
	if m.isSelf(user) {
		return g.Self
	}
	if m.members != nil {
		member, _ = m.members.GetIfPresent(memberKey{g.arrival, user})
	}
	return member
}

func (c *change) updateRole() (Object, error) {
	old, err := c.putRole()
	if len(c.guild.Threads) > 0 && old != nil && differ(old, c.Role, "permissions") {
		self, _ := As[fields](c.guild.Self)
		if role := headerOf(old).ID; role == c.GuildID || slices.Contains(take[[]snowflake.ID](self, "roles"), role) {
			c.guild.doubtPrivateThreads(0)
		}
	}
	return old, err
}

func (c *change) updateChannel() (Object, error) {
	old, err := c.putChannel(c.data)
	if len(c.guild.Threads) > 0 && old != nil && differ(old, c.data, "permission_overwrites") {
		c.guild.doubtPrivateThreads(c.ID)
	}
	return old, err
}

func differ(a, b Object, field string) bool {
	before, _ := As[fields](a)
	after, _ := As[fields](b)
	return !bytes.Equal(before[field], after[field])
}

// doubtPrivateThreads follows a change to the bot's permissions in a channel, or with zero in all.
// If it has lost Manage Threads, the private threads that it is not in have fallen silent.
func (g *guild) doubtPrivateThreads(parent snowflake.ID) {
	for _, t := range g.Threads {
		if t.Private && (parent == 0 || t.Parent == parent) {
			g.ThreadsUnsure = true
		}
	}
}
