package guilds

import (
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// fields is an object whose values have not been decoded.
type fields map[string]Object

// take decodes a field, if it is there, and removes it.
func take[T any](f fields, name string) (value T) {
	if raw, ok := f[name]; ok {
		value, _ = As[T](raw) // Discord's lists are lists
		delete(f, name)
	}
	return value
}

// info returns the guild itself, without the lists that have events of their own.
func (f fields) info() []byte {
	for _, list := range []string{
		"roles", "emojis", "stickers", "channels", "threads", "members", "voice_states", "presences",
		"stage_instances", "guild_scheduled_events", "soundboard_sounds", "embedded_activities", "activity_instances",
	} {
		delete(f, list)
	}
	return arrayOf(f.object())
}

func (f fields) object() Object {
	object, _ := codec.Marshal(f) // it was JSON a moment ago
	return object
}

func (m *Mirror) ready(on shards.ID, data []byte) error {
	ready, err := As[struct {
		User   header   `json:"user"`
		Guilds []header `json:"guilds"`
	}](data)
	if err != nil {
		return err
	}
	m.self.Store(uint64(ready.User.ID))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, g := range ready.Guilds {
		m.place(on, g.ID, &guild{})
	}
	m.shard(on).listed = true
	return nil
}

func (m *Mirror) guildArrived(on shards.ID, data []byte) error {
	f, err := As[fields](data)
	if err != nil {
		return err
	}
	id, _ := As[snowflake.ID](f["id"])
	g, members := &guild{}, take[[]Object](f, "members")
	if !take[bool](f, "unavailable") {
		g = unpack(id, f)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.place(on, id, g)
	for _, member := range members {
		m.putMember(g, userOf(member), member)
	}
	return nil
}

func unpack(id snowflake.ID, f fields) *guild {
	g := &guild{Channels: keep(id, f["channels"])}
	g.Roles, g.Emojis, g.MemberCount = keep(id, f["roles"]), keep(id, f["emojis"]), take[int](f, "member_count")
	g.Channels.OfChannels = true
	channels := take[[]header](f, "channels")
	g.ChannelIDs = make([]snowflake.ID, len(channels))
	for i, channel := range channels {
		g.ChannelIDs[i] = channel.ID
	}
	for _, object := range take[[]Object](f, "threads") {
		g.putThread(object)
	}
	for _, object := range take[[]Object](f, "voice_states") {
		g.putVoice(object)
	}
	g.Info = keep(id, f.info())
	return g
}

// guildLeft takes a GUILD_DELETE, which is either an outage or the bot's removal.
func (m *Mirror) guildLeft(on shards.ID, data []byte) (old Object, err error) {
	event, err := As[struct {
		ID          snowflake.ID `json:"id"`
		Unavailable bool         `json:"unavailable"`
	}](data)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if g := m.guilds[event.ID]; g.available() {
		old, err = g.info()
	}
	if m.forget(event.ID); event.Unavailable {
		m.place(on, event.ID, &guild{})
	}
	return old, err
}

func (g *guild) info() (Object, error) {
	array, err := g.Info.json()
	if err != nil {
		return nil, err
	}
	return array[1 : len(array)-1], nil
}
