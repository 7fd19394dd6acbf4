package guilds

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// snapshotFormat changes with the meaning of any exported field of a snapshot.
const snapshotFormat = 2

// usualGuild is room for a stored guild of some 50 roles and as many channels.
const usualGuild = 10 << 10

// snapshot is one shard's share of the mirror, for the process that resumes its session.
type snapshot struct {
	Format int
	Self   uint64
	// GuildIDs name the guilds that follow, each a value of its own: gob would copy a large one again and again.
	GuildIDs []snowflake.ID
	Members  []stored
	Messages []stored // oldest first
}

type stored struct {
	Guild, ID snowflake.ID
	Object    Object
}

// Save returns what is known of the shard's guilds, or nil if the mirror is not in use.
func (m *Mirror) Save(id shards.ID) ([]byte, error) {
	if !m.inUse {
		return nil, nil
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if s := m.shards[id]; s == nil || !s.listed {
		return nil, errors.New("the shard's guilds are not known")
	}
	s := snapshot{Format: snapshotFormat, Self: m.self.Load()}
	arrivals := map[uint64]snowflake.ID{}
	for guildID, g := range m.guilds {
		if g.shard == m.shards[id] {
			s.GuildIDs, arrivals[g.arrival] = append(s.GuildIDs, guildID), guildID
		}
	}
	if m.members != nil {
		for key, member := range m.members.All() {
			if guildID, ok := arrivals[key.arrival]; ok {
				s.Members = append(s.Members, stored{guildID, key.user, member})
			}
		}
	}
	for _, messageID := range slices.Concat(m.messages.order[m.messages.next:], m.messages.order[:m.messages.next]) {
		kept := m.messages.byID[messageID]
		if guildID, ok := arrivals[kept.arrival]; ok {
			s.Messages = append(s.Messages, stored{guildID, messageID, kept.object})
		}
	}
	encoded := bytes.NewBuffer(make([]byte, 0, len(s.GuildIDs)*usualGuild))
	encoder := gob.NewEncoder(encoded)
	err := encoder.Encode(s)
	for _, guildID := range s.GuildIDs {
		g := *m.guilds[guildID]
		if g.available() {
			g.Roles, g.Channels = g.Roles.packed(), g.Channels.packed()
		}
		err = errors.Join(err, encoder.Encode(&g))
	}
	return encoded.Bytes(), err
}

// Restore takes up what Save returned. It answers no read until the shard is live.
func (m *Mirror) Restore(id shards.ID, saved []byte) error {
	if !m.inUse {
		return nil
	}
	if len(saved) == 0 {
		return errors.New("the last process kept no guild state")
	}
	var s snapshot
	decoder := gob.NewDecoder(bytes.NewReader(saved))
	if err := decoder.Decode(&s); err != nil {
		return fmt.Errorf("read the stored guild state: %w", err)
	}
	if s.Format != snapshotFormat {
		return fmt.Errorf("the stored guild state has format %d, and this version reads %d", s.Format, snapshotFormat)
	}
	guilds := make(map[snowflake.ID]*guild, len(s.GuildIDs))
	for _, guildID := range s.GuildIDs {
		guilds[guildID] = &guild{}
		if err := decoder.Decode(guilds[guildID]); err != nil {
			return fmt.Errorf("read the stored guild %s: %w", guildID, err)
		}
	}
	m.self.Store(s.Self)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forgetShard(id)
	m.shard(id).listed = true
	for guildID, g := range guilds {
		m.place(id, guildID, g)
		if g.HasMembers = g.HasMembers && m.wantsMembers; g.HasMembers {
			g.reserved = g.MemberCount
			m.reserved += g.reserved
		}
	}
	for _, member := range s.Members {
		m.putMember(guilds[member.Guild], member.ID, member.Object)
	}
	for _, message := range s.Messages {
		if m.wantsMessages {
			m.messages.put(message.ID, guilds[message.Guild], message.Object)
		}
	}
	return nil
}

// GuildsOf returns the shard's guilds, those in an outage included.
func (m *Mirror) GuildsOf(id shards.ID) (ids []snowflake.ID) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for guildID, g := range m.guilds {
		if g.shard == m.shards[id] {
			ids = append(ids, guildID)
		}
	}
	return ids
}

// GuildCreate returns the payload with which Discord would now send the guild, or nil during its outage.
// It has no stickers, presences, stages, sounds or scheduled events, and of the members only the bot.
func (m *Mirror) GuildCreate(id snowflake.ID) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	g := m.guilds[id]
	if !g.available() {
		return nil, nil
	}
	info, infoErr := g.info()
	roles, rolesErr := g.Roles.json()
	emojis, emojisErr := g.Emojis.json()
	channels, channelsErr := g.Channels.json()
	return with(info, fmt.Sprintf(`"unavailable":false,"member_count":%d,"roles":%s,"emojis":%s,"channels":%s,"threads":%s,"voice_states":%s,"members":[%s]`,
		g.MemberCount, roles, emojis, channels, arrayOf(g.threadObjects()...), arrayOf(slices.Collect(maps.Values(g.Voice))...), g.Self,
	)), errors.Join(infoErr, rolesErr, emojisErr, channelsErr)
}
