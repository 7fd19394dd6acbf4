package emulator

import (
	"encoding/json"
	"math"
	"slices"
)

// message is a stored message. Its slices are replaced, never changed, because snapshots share them.
type message struct {
	Message
	channel   *channel
	reactions []*reaction
	metadata  *metadata
	reference *reference
	picks     map[menuUse]pick
}

type messageStore struct {
	messages                    map[ID]*message
	recentPublic, recentPrivate recent[ID]
	nonces                      map[string]ID
	recentNonces                recent[usedNonce]
	files                       map[ID]File
	fileOrder                   []ID
	fileBytes                   int
	webhooks                    map[ID]webhook
	stickers                    []Sticker // in order of creation
	openPolls                   idSet
}

func newMessageStore() messageStore {
	return messageStore{messages: map[ID]*message{}, nonces: map[string]ID{}, files: map[ID]File{}, webhooks: map[ID]webhook{}}
}

// Message is a message as a user sees it now, or false if they cannot. Viewer zero sees every message.
func (d *Discord) Message(viewer, id ID) (Message, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	m := d.messages[id]
	if m == nil || viewer != 0 && !d.sees(viewer, m) {
		return Message{}, false
	}
	return m.snapshot(viewer), true
}

// Messages is a channel as a user sees it, oldest first: the public messages and that user's private ones.
// Viewer zero sees all public messages.
func (d *Discord) Messages(viewer, channelID ID) []Message {
	return d.MessagesBefore(viewer, channelID, 0, math.MaxInt)
}

// MessagesBefore is the last limit of [Discord.Messages] that precede a message, or with zero the end.
func (d *Discord) MessagesBefore(viewer, channelID, before ID, limit int) []Message {
	d.mu.Lock()
	defer d.mu.Unlock()
	ch := d.channels[channelID]
	if ch == nil || limit <= 0 || viewer != 0 && !d.reads(ch, viewer) {
		return nil
	}
	ids := ch.public.before(before, limit)
	if private := ch.private[viewer]; private != nil {
		ids = slices.Concat(ids, private.before(before, limit))
		slices.Sort(ids)
	}
	return mapped(ids.before(0, limit), func(id ID) Message { return d.messages[id].snapshot(viewer) })
}

// DeleteMessages deletes messages of one channel as a moderator would. Several make one bulk event.
func (d *Discord) DeleteMessages(ids ...ID) error {
	d.mu.Lock()
	defer d.unlock()
	var doomed []*message
	for _, id := range sortedSet(ids) {
		m := d.messages[id]
		if m == nil || len(doomed) > 0 && m.channel != doomed[0].channel {
			return missing("message in this channel", id)
		}
		doomed = append(doomed, m)
	}
	d.deleteMessages(doomed...)
	return nil
}

func (d *Discord) sees(user ID, m *message) bool {
	return d.reads(m.channel, user) && (!m.Private() || m.Origin.User.ID == user)
}

func (m *message) snapshot(viewer ID) Message {
	out := m.Message
	for _, r := range m.reactions {
		out.Reactions = append(out.Reactions, Reaction{Emoji: r.emoji, Count: r.count(), Me: r.by(viewer)})
	}
	return out
}

// timeline is the list that holds a message.
func (m *message) timeline() *idSet {
	ch := m.channel
	if !m.Private() {
		return &ch.public
	}
	if ch.private == nil {
		ch.private = map[ID]*idSet{}
	}
	user := m.Origin.User.ID
	if ch.private[user] == nil {
		ch.private[user] = new(idSet)
	}
	return ch.private[user]
}

func draft(ch *channel, author User) *message {
	return &message{channel: ch, Message: Message{
		ChannelID: ch.ID, GuildID: ch.GuildID, Author: author, Embeds: []Embed{}, Components: []Component{},
		Attachments: []Attachment{}, Mentions: []User{}, MentionRoles: []ID{},
	}}
}

// systemMessage posts what Discord itself says about something that a user did.
func (d *Discord) systemMessage(ch *channel, author User, kind MessageType, content string, about *reference, mentions ...User) {
	m := draft(ch, author)
	m.Type, m.Content, m.reference, m.Mentions = kind, content, about, orEmpty(mentions)
	d.publish(m, nil)
}

// publish keeps an ID that the draft has: a post's first message shares that of its thread.
func (d *Discord) publish(m *message, nonce json.RawMessage) {
	ch := m.channel
	if m.ID == 0 {
		m.ID = d.newID()
	}
	m.Timestamp = m.ID.Time()
	if ch.Type.IsThread() && !m.Private() {
		d.stir(ch, m)
	}
	d.messages[m.ID] = m
	m.timeline().add(m.ID)
	d.notify(m)
	if m.Poll != nil {
		d.openPolls.add(m.ID)
	}
	retained := &d.recentPrivate
	if !m.Private() {
		retained, ch.lastMessageID = &d.recentPublic, m.ID
	}
	if oldest, full := retained.push(m.ID, d.config.Retain); full && d.messages[oldest] != nil {
		d.forget(d.messages[oldest])
	}
	d.messageEvent(m, "MESSAGE_CREATE", nonce)
}

// stir is what a new message does to its thread: it unarchives it, and brings in its author and those it mentions.
func (d *Discord) stir(ch *channel, m *message) {
	if ch.Archived {
		d.saveChannel(ch, ch.edited(func(next *Channel) { next.Archived = false }))
	}
	if m.ID != ch.ID && m.Type != MessageThreadStarter {
		ch.sent++
	}
	if m.Type.isSystem() {
		return
	}
	if m.Origin == nil && m.WebhookID == 0 {
		d.joinThread(ch, m.Author.ID)
	}
	for _, user := range m.Mentions {
		if d.mayAddToThread(ch, m.Author.ID, user.ID) == nil {
			d.joinThread(ch, user.ID)
		}
	}
}

func (d *Discord) messageEvent(m *message, name string, nonce json.RawMessage) {
	d.messageChanged(m, MessageChanged)
	if m.Private() {
		d.privateEvent(name, func() any { return d.wireMessage(m) })
		return
	}
	d.channelActivity(m.channel, IntentMessages, name, func(intents Intents) any {
		out := d.wireReadable(m, intents)
		out.GuildID, out.Nonce, out.ChannelType = m.GuildID, nonce, &m.channel.Type
		out.TTS = out.TTS && name == "MESSAGE_CREATE"
		out.Member = m.channel.wirePartialMember(m.Author.ID)
		for i, user := range m.Mentions {
			out.Mentions[i].Member = m.channel.wirePartialMember(user.ID)
		}
		return out
	})
}

// privateEvent tells the bot of a private message as Discord does: like a direct message, with no guild or member.
func (d *Discord) privateEvent(name string, payload func() any) {
	d.dispatch(event{name: name, intent: IntentDMMessages, payload: func(Intents) []byte { return encode(payload()) }})
}

func (d *Discord) messageChanged(m *message, kind ChangeKind) {
	d.changed(Change{Kind: kind, GuildID: m.GuildID, ChannelID: m.ChannelID, ID: m.ID})
}

func (d *Discord) deleteMessages(doomed ...*message) {
	var public []ID
	for _, m := range doomed {
		d.forget(m)
		if m.Private() {
			d.privateEvent("MESSAGE_DELETE", func() any { return object{"id": m.ID, "channel_id": m.ChannelID} })
		} else {
			public = append(public, m.ID)
		}
	}
	switch {
	case len(public) == 1:
		d.messageActivity(doomed[0].channel, IntentMessages, "MESSAGE_DELETE", object{"id": public[0]})
	case len(public) > 1:
		d.messageActivity(doomed[0].channel, IntentMessages, "MESSAGE_DELETE_BULK", object{"ids": public})
	}
}

func (d *Discord) forget(m *message) {
	delete(d.messages, m.ID)
	if m.Pinned {
		m.channel.removePin(m.ID)
	}
	timeline := m.timeline()
	if timeline.remove(m.ID); len(*timeline) == 0 && m.Private() {
		delete(m.channel.private, m.Origin.User.ID)
	}
	d.messageChanged(m, MessageDeleted)
}

func (d *Discord) forgetChannelMessages(ch *channel) {
	for _, id := range ch.public {
		delete(d.messages, id)
	}
	for _, private := range ch.private {
		for _, id := range *private {
			delete(d.messages, id)
		}
	}
	ch.public, ch.private = nil, nil
}
