package emulator

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"
)

// channel is a stored channel. The slices of its Channel are replaced, never changed, because snapshots share them.
type channel struct {
	Channel
	guild         *guild // nil for direct messages
	lastMessageID ID
	public        idSet
	private       map[ID]*idSet    // by the user who can see them
	pins          []pin            // oldest first
	lastSent      map[ID]time.Time // by user, while there is a slowmode
	access        access           // as the bot was last told
	thread
}

// AddChannel creates a channel in a guild and returns it with its ID. A thread needs a ParentID,
// and its first member is its OwnerID (default: the guild's owner). A forum's Tags get their IDs.
func (d *Discord) AddChannel(guildID ID, spec Channel) (Channel, error) {
	err := d.changeGuild(guildID, func(g *guild) error {
		if spec.Type == ChannelDM {
			return errors.New("direct messages belong to no guild: use OpenDM")
		}
		if !d.fitsParent(g, spec) {
			return missing("suitable parent channel", spec.ParentID)
		}
		spec = d.createChannel(g, d.withNamedIDs(spec)).Channel
		return nil
	})
	return spec, err
}

// OpenDM returns the channel between a user and the bot.
func (d *Discord) OpenDM(user ID) (Channel, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, ok := d.users[user]; !ok {
		return Channel{}, missing("user", user)
	}
	return d.openDM(user).Channel, nil
}

// Channel is a channel as it is now.
func (d *Discord) Channel(id ID) (Channel, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ch := d.channels[id]
	if ch == nil {
		return Channel{}, false
	}
	return ch.Channel, true
}

// UpdateChannel changes a guild's channel as an administrator would, in anything but its IDs and Type.
// The function runs under the emulator's lock and must not call the emulator.
func (d *Discord) UpdateChannel(id ID, change func(*Channel)) error {
	return d.changeChannel(id, func(ch *channel) {
		next := ch.edited(change)
		if !ch.Type.IsThread() && d.fitsParent(ch.guild, next) {
			ch.ParentID = next.ParentID
		}
		next.ParentID = ch.ParentID
		d.saveChannel(ch, next)
	})
}

// edited is the channel as a caller's function leaves it.
func (ch *channel) edited(change func(*Channel)) Channel {
	next := ch.Channel
	next.Overwrites, next.Tags, next.AppliedTags = slices.Clone(next.Overwrites), slices.Clone(next.Tags), slices.Clone(next.AppliedTags)
	change(&next)
	next.ID, next.Type, next.GuildID, next.OwnerID = ch.ID, ch.Type, ch.GuildID, ch.OwnerID
	return next
}

// SetOverwrite replaces the overwrite that a channel has for a role or member.
func (d *Discord) SetOverwrite(channelID ID, overwrite Overwrite) error {
	return d.changeChannel(channelID, func(ch *channel) { d.setOverwrite(ch, overwrite) })
}

// DeleteChannel deletes a guild's channel with its threads. As on Discord, neither they nor its messages fire events.
func (d *Discord) DeleteChannel(id ID) error { return d.changeChannel(id, d.deleteChannel) }

func (d *Discord) changeChannel(id ID, change func(*channel)) error {
	d.mu.Lock()
	defer d.unlock()
	ch := d.channels[id]
	if ch == nil || ch.guild == nil {
		return missing("guild channel", id)
	}
	change(ch)
	return nil
}

func (ch *channel) holdsMessages() bool { return ch.Type != ChannelCategory && !ch.Type.IsForum() }

func (t ChannelType) isText() bool { return t == ChannelText || t == ChannelAnnouncement }

func (t ChannelType) holdsThreads() bool { return t.isText() || t.IsForum() }

func (d *Discord) fitsParent(g *guild, spec Channel) bool {
	parent := d.channels[spec.ParentID]
	switch {
	case parent == nil || parent.guild != g:
		return spec.ParentID == 0 && !spec.Type.IsThread()
	case spec.Type == ChannelThread:
		return parent.Type == ChannelText || parent.Type.IsForum()
	case spec.Type == ChannelPrivateThread:
		return parent.Type == ChannelText
	case spec.Type == ChannelAnnouncementThread:
		return parent.Type == ChannelAnnouncement
	}
	return parent.Type == ChannelCategory && spec.Type != ChannelCategory
}

// guildChannels lists the channels and threads of a guild that match, in order of their IDs.
func (d *Discord) guildChannels(g *guild, match func(*channel) bool) (found []*channel) {
	for _, id := range g.channels {
		if ch := d.channels[id]; match(ch) {
			found = append(found, ch)
		}
	}
	return found
}

func (d *Discord) children(parent *channel) []*channel {
	return d.guildChannels(parent.guild, func(ch *channel) bool { return ch.ParentID == parent.ID })
}

// withDefaults fills in what Discord does for a channel of its type.
func (d *Discord) withDefaults(spec Channel) Channel {
	spec.Overwrites, spec.Tags, spec.AppliedTags = orEmpty(slices.Clone(spec.Overwrites)), slices.Clone(spec.Tags), slices.Clone(spec.AppliedTags)
	for i := range spec.Tags {
		if spec.Tags[i].ID == 0 {
			spec.Tags[i].ID = d.newID()
		}
	}
	switch {
	case spec.Type.IsVoice():
		spec.Bitrate, spec.VideoQuality = cmp.Or(spec.Bitrate, 64_000), cmp.Or(spec.VideoQuality, 1)
	case spec.Type.IsThread():
		spec.AutoArchive = cmp.Or(spec.AutoArchive, 4320)
	}
	return spec
}

// createChannel keeps an ID that spec already has: a thread shares that of the message it starts from.
func (d *Discord) createChannel(g *guild, spec Channel) *channel {
	if spec.ID == 0 {
		spec.ID = d.newID()
	}
	spec.GuildID = g.id
	ch := &channel{Channel: d.withDefaults(spec), guild: g}
	if ch.Type.IsThread() {
		ch.OwnerID = cmp.Or(ch.OwnerID, g.ownerID)
		ch.createdAt, ch.archivedAt, ch.joinedAt = d.Now(), d.Now(), map[ID]time.Time{}
		if g.memberIDs.has(ch.OwnerID) { // a webhook is none
			ch.members, ch.joinedAt[ch.OwnerID] = idSet{ch.OwnerID}, d.Now()
		}
		if parent := d.channels[ch.ParentID]; parent.Type.IsForum() {
			parent.lastMessageID = ch.ID
		}
	}
	d.channels[ch.ID] = ch
	g.channels.add(ch.ID)
	d.channelEvent(ch, "CREATE")
	return ch
}

func (d *Discord) saveChannel(ch *channel, next Channel) {
	was := ch.Channel
	ch.Channel = d.withDefaults(next)
	if was.Archived != ch.Archived || was.AutoArchive != ch.AutoArchive {
		ch.archivedAt = d.Now()
	}
	d.channelEvent(ch, "UPDATE")
	if was.Archived && !ch.Archived && ch.members.has(d.bot.ID) {
		member := ch.wireThreadMember(d.bot.ID)
		member["guild_id"] = ch.GuildID
		d.threadEvent(ch, "THREAD_MEMBER_UPDATE", member)
	}
	if len(was.Tags) > 0 {
		for _, post := range d.children(ch) {
			post.AppliedTags = without(post.AppliedTags, func(id ID) bool { return ch.tag(id).ID == 0 })
		}
	}
}

func (d *Discord) openDM(user ID) *channel {
	ch := d.dms[user]
	if ch == nil {
		ch = &channel{Channel: Channel{ID: d.newID(), Type: ChannelDM, Recipient: user}}
		d.dms[user], d.channels[ch.ID] = ch, ch
	}
	return ch
}

func (ch *channel) removeOverwrite(id ID) {
	ch.Overwrites = without(ch.Overwrites, func(o Overwrite) bool { return o.ID == id })
}

func (d *Discord) setOverwrite(ch *channel, overwrite Overwrite) {
	ch.removeOverwrite(overwrite.ID)
	ch.Overwrites = append(ch.Overwrites, overwrite)
	d.channelEvent(ch, "UPDATE")
}

func (d *Discord) deleteChannel(ch *channel) {
	d.releaseChannel(ch)
	for _, child := range d.children(ch) {
		if child.Type.IsThread() {
			d.forgetChannel(child)
		} else {
			child.ParentID = 0
			d.channelEvent(child, "UPDATE")
		}
	}
	d.forgetChannel(ch)
	d.channelEvent(ch, "DELETE")
}

func (d *Discord) forgetChannel(ch *channel) {
	d.forgetChannelMessages(ch)
	maps.DeleteFunc(d.webhooks, func(_ ID, w webhook) bool { return w.ChannelID == ch.ID || w.SourceID == ch.ID })
	delete(d.channels, ch.ID)
	ch.guild.channels.remove(ch.ID)
}
