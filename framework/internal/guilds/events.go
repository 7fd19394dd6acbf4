package guilds

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// change is an event about a guild that the mirror has. It holds the fields that any of them needs.
type change struct {
	ID         snowflake.ID   `json:"id"`
	IDs        []snowflake.ID `json:"ids"`
	GuildID    snowflake.ID   `json:"guild_id"`
	RoleID     snowflake.ID   `json:"role_id"`
	Role       Object         `json:"role"`
	Emojis     Object         `json:"emojis"`
	Members    []Object       `json:"members"`
	Threads    []Object       `json:"threads"`
	ChannelIDs []snowflake.ID `json:"channel_ids"`
	Removed    []snowflake.ID `json:"removed_member_ids"`

	mirror *Mirror
	guild  *guild
	// data is the whole event, and is borrowed.
	data []byte
}

// appliers run under the mirror's lock, and return what the event replaced.
var appliers = map[gateway.EventType]func(*change) (old Object, err error){
	gateway.EventTypeGuildUpdate:       (*change).updateGuild,
	gateway.EventTypeGuildEmojisUpdate: (*change).updateEmojis,
	gateway.EventTypeGuildRoleCreate:   (*change).putRole,
	gateway.EventTypeGuildRoleUpdate:   (*change).updateRole,
	gateway.EventTypeGuildRoleDelete:   (*change).deleteRole,

	gateway.EventTypeChannelCreate: func(c *change) (Object, error) { return c.putChannel(c.data) },
	gateway.EventTypeChannelUpdate: (*change).updateChannel,
	gateway.EventTypeChannelDelete: func(c *change) (Object, error) { return c.putChannel(nil) },

	gateway.EventTypeThreadCreate:        (*change).updateThread,
	gateway.EventTypeThreadUpdate:        (*change).updateThread,
	gateway.EventTypeThreadDelete:        func(c *change) (Object, error) { return c.dropThread(c.ID), nil },
	gateway.EventTypeThreadListSync:      (*change).syncThreads,
	gateway.EventTypeThreadMembersUpdate: (*change).leaveThread,

	gateway.EventTypeGuildMemberAdd:    func(c *change) (Object, error) { return c.count(+1, bytes.Clone(c.data)) },
	gateway.EventTypeGuildMemberRemove: func(c *change) (Object, error) { return c.count(-1, nil) },
	gateway.EventTypeGuildMemberUpdate: (*change).updateMember,
	gateway.EventTypeGuildMembersChunk: (*change).addMembers,
	gateway.EventTypeVoiceStateUpdate:  (*change).updateVoice,

	gateway.EventTypeMessageCreate:     (*change).putMessage,
	gateway.EventTypeMessageUpdate:     (*change).putMessage,
	gateway.EventTypeMessageDelete:     func(c *change) (Object, error) { return c.mirror.messages.take(c.ID, c.guild), nil },
	gateway.EventTypeMessageDeleteBulk: (*change).dropMessages,
}

// Apply takes an event, and returns the JSON of what it replaced or removed, if that is known. data is not kept.
// After an error the guild is read through REST until Discord sends it anew.
func (m *Mirror) Apply(on shards.ID, event gateway.EventType, data []byte) (old Object, err error) {
	if !m.inUse {
		return nil, nil
	}
	switch event {
	case gateway.EventTypeReady:
		return nil, m.ready(on, data)
	case gateway.EventTypeGuildCreate:
		return nil, m.guildArrived(on, data)
	case gateway.EventTypeGuildDelete:
		return m.guildLeft(on, data)
	case gateway.EventTypeMessageCreate, gateway.EventTypeMessageUpdate, gateway.EventTypeMessageDelete, gateway.EventTypeMessageDeleteBulk:
		if !m.wantsMessages {
			return nil, nil
		}
	}
	apply := appliers[event]
	if apply == nil {
		return nil, nil
	}
	c, err := As[change](data)
	if event == gateway.EventTypeGuildUpdate {
		c.GuildID = c.ID
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if c.mirror, c.guild, c.data = m, m.guilds[c.GuildID], data; !c.guild.available() {
		return nil, err
	}
	if err == nil {
		old, err = apply(&c)
	}
	if err != nil {
		m.place(on, c.GuildID, &guild{})
	}
	return old, err
}

func (c *change) updateGuild() (old Object, err error) {
	if old, err = c.guild.info(); err != nil {
		return nil, err
	}
	before, beforeErr := As[fields](old)
	after, afterErr := As[fields](c.data)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	maps.Copy(before, after) // some fields come only with the guild's arrival
	c.guild.Info = keep(c.GuildID, before.info())
	return old, nil
}

func (c *change) updateEmojis() (Object, error) {
	old, _, err := c.guild.Emojis.objects()
	for i := range old {
		old[i] = inGuild(old[i], c.GuildID)
	}
	c.guild.Emojis = keep(c.GuildID, c.Emojis)
	return arrayOf(old...), err
}

func (c *change) putRole() (old Object, err error) {
	c.mirror.loosen(c.guild)
	c.guild.Roles, old, err = c.guild.Roles.put(cmp.Or(c.RoleID, headerOf(c.Role).ID), c.Role)
	return old, err
}

// deleteRole also drops the role's overwrites, for which Discord promises no event.
func (c *change) deleteRole() (Object, error) {
	channels, err := c.guild.Channels.loosened()
	if err != nil {
		return nil, err
	}
	role := []byte(c.RoleID.String())
	for i, channel := range channels.loose {
		if !bytes.Contains(channel.object, role) {
			continue
		}
		if f, _ := As[fields](channel.object); bytes.Contains(f["permission_overwrites"], role) {
			overwrites := take[[]Object](f, "permission_overwrites")
			f["permission_overwrites"] = arrayOf(slices.DeleteFunc(overwrites, func(o Object) bool { return headerOf(o).ID == c.RoleID })...)
			channels.loose[i].object = f.object()
		}
	}
	c.guild.Channels = channels
	return c.updateRole()
}

// putChannel also drops the threads of a channel that is gone or hidden, which get no event of their own.
func (c *change) putChannel(object Object) (old Object, err error) {
	g := c.guild
	g.ChannelIDs = slices.DeleteFunc(g.ChannelIDs, func(id snowflake.ID) bool { return id == c.ID })
	delete(c.mirror.guildOf, c.ID)
	if object != nil {
		g.ChannelIDs, c.mirror.guildOf[c.ID] = append(g.ChannelIDs, c.ID), c.GuildID
	}
	if object == nil || headerOf(object).hidden() {
		c.dropThreadsOf([]snowflake.ID{c.ID})
	}
	c.mirror.loosen(g)
	g.Channels, old, err = g.Channels.put(c.ID, object)
	return old, err
}

func (c *change) updateThread() (Object, error) {
	old := c.dropThread(c.ID)
	c.addThread(bytes.Clone(c.data))
	return old, nil
}

func (c *change) addThread(object Object) {
	if id := c.guild.putThread(object); id != 0 {
		c.mirror.guildOf[id] = c.GuildID
	}
}

// putThread returns the thread's ID, or zero if it is archived and so not kept.
func (g *guild) putThread(object Object) snowflake.ID {
	t, err := As[struct {
		ID       snowflake.ID        `json:"id"`
		ParentID snowflake.ID        `json:"parent_id"`
		Type     discord.ChannelType `json:"type"`
		Metadata struct {
			Archived bool `json:"archived"`
		} `json:"thread_metadata"`
	}](object)
	if err != nil || t.Metadata.Archived {
		return 0
	}
	if g.Threads == nil {
		g.Threads = map[snowflake.ID]thread{}
	}
	g.Threads[t.ID] = thread{Parent: t.ParentID, Private: t.Type == discord.ChannelTypeGuildPrivateThread, Object: object}
	return t.ID
}

func (c *change) dropThread(id snowflake.ID) (old Object) {
	old = with(c.guild.Threads[id].Object, uncounted)
	delete(c.guild.Threads, id)
	delete(c.mirror.guildOf, id)
	return old
}

// dropThreadsOf takes nil for all channels.
func (c *change) dropThreadsOf(parents []snowflake.ID) {
	for id, t := range c.guild.Threads {
		if parents == nil || slices.Contains(parents, t.Parent) {
			c.dropThread(id)
		}
	}
}

func (c *change) syncThreads() (Object, error) {
	c.dropThreadsOf(c.ChannelIDs)
	for _, object := range c.Threads {
		c.addThread(object)
	}
	return nil, nil
}

func (c *change) leaveThread() (Object, error) {
	if c.guild.Threads[c.ID].Private && slices.ContainsFunc(c.Removed, c.mirror.isSelf) {
		c.guild.ThreadsUnsure = true
	}
	return nil, nil
}

// count returns the count before a join, and the member who left.
func (c *change) count(by int, member Object) (Object, error) {
	old := c.putMember(member)
	if member != nil {
		old = strconv.AppendInt(nil, int64(c.guild.MemberCount), 10)
	}
	c.guild.MemberCount += by
	return old, nil
}

func (c *change) putMember(member Object) (old Object) {
	return inGuild(c.mirror.putMember(c.guild, userOf(c.data), member), c.GuildID)
}

func (c *change) addMembers() (Object, error) {
	for _, member := range c.Members {
		c.mirror.putMember(c.guild, userOf(member), member)
	}
	return nil, nil
}

func userOf(member Object) snowflake.ID {
	m, _ := As[struct {
		User header `json:"user"`
	}](member)
	return m.User.ID
}

// putMember takes nil for a member who has left.
func (m *Mirror) putMember(g *guild, user snowflake.ID, member Object) (old Object) {
	key := memberKey{g.arrival, user}
	switch {
	case m.isSelf(user):
		old, g.Self = g.Self, member
	case m.members == nil:
	case member == nil:
		old, _ = m.members.Invalidate(key)
	default:
		old, _ = m.members.GetIfPresent(key)
		m.members.Set(key, member)
	}
	return old
}

type voiceHeader struct {
	UserID    snowflake.ID `json:"user_id"`
	ChannelID snowflake.ID `json:"channel_id"`
}

func (g *guild) putVoice(object Object) (old Object) {
	voice, _ := As[voiceHeader](object)
	old = g.Voice[voice.UserID]
	if delete(g.Voice, voice.UserID); voice.ChannelID == 0 {
		return old
	}
	if g.Voice == nil {
		g.Voice = map[snowflake.ID]Object{}
	}
	g.Voice[voice.UserID] = object
	return old
}

func (c *change) putMessage() (Object, error) {
	return c.mirror.messages.put(c.ID, c.guild, bytes.Clone(c.data)), nil
}

func (c *change) dropMessages() (Object, error) {
	var old []Object
	for _, id := range c.IDs {
		if message := c.mirror.messages.take(id, c.guild); message != nil {
			old = append(old, message)
		}
	}
	return arrayOf(old...), nil
}
