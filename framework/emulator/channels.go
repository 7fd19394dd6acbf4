package emulator

import (
	"errors"
	"slices"
)

type channel struct {
	Channel
	guild         *guild // nil for direct messages
	creator       ID
	members       idSet // of a thread
	lastMessageID ID
	public        idSet
	private       map[ID]*idSet // by the user who can see them
}

// AddChannel creates a channel in a guild and returns it with its ID. A thread needs a ParentID.
func (d *Discord) AddChannel(guildID ID, spec Channel) (Channel, error) {
	err := d.changeGuild(guildID, func(g *guild) error {
		if spec.Type == ChannelDM {
			return errors.New("direct messages belong to no guild: use OpenDM")
		}
		if !d.fitsParent(g, spec) {
			return missing("suitable parent channel", spec.ParentID)
		}
		spec.ID = 0
		spec = d.createChannel(g, spec, 0).Channel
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

// UpdateChannel changes a guild channel's Name, Topic, Position, NSFW, Overwrites or Archived.
// The function runs under the emulator's lock and must not call the emulator.
func (d *Discord) UpdateChannel(id ID, change func(*Channel)) error {
	return d.changeChannel(id, func(ch *channel) {
		next := ch.Channel
		next.Overwrites = slices.Clone(next.Overwrites)
		change(&next)
		next.ID, next.Type, next.GuildID, next.ParentID = ch.ID, ch.Type, ch.GuildID, ch.ParentID
		ch.Channel = next
		d.channelEvent(ch, "UPDATE")
	})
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

func (ch *channel) holdsMessages() bool { return ch.Type != ChannelCategory && ch.Type != ChannelForum }

func (d *Discord) fitsParent(g *guild, spec Channel) bool {
	parent := d.channels[spec.ParentID]
	if parent == nil || parent.guild != g {
		return spec.ParentID == 0 && !spec.Type.IsThread()
	}
	if spec.Type.IsThread() {
		return parent.Type == ChannelText || parent.Type == ChannelForum
	}
	return parent.Type == ChannelCategory && spec.Type != ChannelCategory
}

// createChannel keeps an ID that spec already has: a thread shares that of the message it starts from.
func (d *Discord) createChannel(g *guild, spec Channel, creator ID) *channel {
	if spec.ID == 0 {
		spec.ID = d.newID()
	}
	spec.GuildID, spec.Overwrites = g.id, orEmpty(slices.Clone(spec.Overwrites))
	ch := &channel{Channel: spec, guild: g, creator: creator}
	d.channels[ch.ID] = ch
	g.channels.add(ch.ID)
	d.channelEvent(ch, "CREATE")
	return ch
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
	for _, id := range slices.Clone(ch.guild.channels) {
		child := d.channels[id]
		switch {
		case child == nil || child.ParentID != ch.ID:
		case child.Type.IsThread():
			d.forgetChannel(child)
		default:
			child.ParentID = 0
			d.channelEvent(child, "UPDATE")
		}
	}
	d.forgetChannel(ch)
	d.channelEvent(ch, "DELETE")
}

func (d *Discord) forgetChannel(ch *channel) {
	d.forgetChannelMessages(ch)
	delete(d.channels, ch.ID)
	ch.guild.channels.remove(ch.ID)
}

func (d *Discord) channelEvent(ch *channel, verb string) {
	name := "CHANNEL_"
	if ch.Type.IsThread() {
		name = "THREAD_"
	}
	d.guildEvent(ch.guild, IntentGuilds, name+verb, d.wireChannel(ch))
}
