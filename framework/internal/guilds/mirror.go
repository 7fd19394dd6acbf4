// Package guilds knows the bot's guilds: from the gateway's events where this process hears them, and through REST
// where it does not. It keeps Discord's own JSON, compressed, so that no field is lost and a guild that nothing
// reads costs a few kilobytes. Package state gives it disgo's types.
package guilds

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/internal/caches"
)

// Intents are those that a mirror in use needs. Neither is privileged, and both are quiet.
const Intents = gateway.IntentGuilds | gateway.IntentGuildExpressions

// How many are kept for listeners of changes, unless a plugin says otherwise.
const (
	defaultMembers  = 100_000
	defaultMessages = 10_000
)

// Mirror is the guilds as Discord last described them. Until Use is called it ignores all events.
type Mirror struct {
	rest     rest.Rest
	fetches  singleflight.Group
	sequence atomic.Uint64 // orders reads against fetches, and tells one arrival of a guild from the next
	self     atomic.Uint64
	decoded  func() caches.Otter[decodedKey, decodedList]

	// These are settled before the first event.
	inUse                       bool
	intents                     gateway.Intents
	memberLimit, messageLimit   int
	wantsMembers, wantsMessages bool
	members                     caches.Otter[memberKey, Object]

	mu       sync.RWMutex
	shards   map[shards.ID]*shard
	guilds   map[snowflake.ID]*guild
	guildOf  map[snowflake.ID]snowflake.ID // by channel or thread
	messages recentMessages
	// reserved is the sum of the guilds' own.
	reserved int
	// loose is the one guild whose roles and channels may not be compressed.
	loose *guild
}

type shard struct {
	live bool
	// listed says that the session's guilds have been named.
	listed bool
}

// guild is changed only under the mirror's lock. Its exported fields are what Save stores.
type guild struct {
	shard   *shard
	arrival uint64
	// reserved is how many members were asked for.
	reserved int

	// Outline is empty while the guild is unavailable.
	Outline
	Channels   *List
	ChannelIDs []snowflake.ID
	Threads    map[snowflake.ID]thread
	// ThreadsUnsure is set once the bot may have lost sight of a thread, of which Discord does not tell.
	ThreadsUnsure bool
	Voice         map[snowflake.ID]Object
	Self          Object
	// HasMembers says that Discord has sent them all.
	HasMembers bool
}

// Outline is what one request for a guild gives.
type Outline struct {
	// Info holds one object, the guild itself.
	Info, Roles, Emojis *List
	MemberCount         int
}

type thread struct {
	Parent  snowflake.ID
	Private bool
	Object  Object
}

type memberKey struct {
	arrival uint64
	user    snowflake.ID
}

// New returns a mirror that reads everything through client.
func New(client rest.Rest) *Mirror {
	return &Mirror{
		rest: client, decoded: sync.OnceValue(newDecodedCache),
		shards: map[shards.ID]*shard{}, guilds: map[snowflake.ID]*guild{}, guildOf: map[snowflake.ID]snowflake.ID{},
	}
}

// Use has the mirror follow the gateway.
func (m *Mirror) Use() *Mirror {
	m.inUse = true
	return m
}

// InUse reports whether Use was called.
func (m *Mirror) InUse() bool { return m.inUse }

// KeepMembers asks for up to limit members in all. The largest request counts, and zero stands for the default.
func (m *Mirror) KeepMembers(limit int) {
	m.wantsMembers, m.memberLimit = true, max(m.memberLimit, limit)
}

// KeepMessages is KeepMembers for the most recent messages.
func (m *Mirror) KeepMessages(limit int) {
	m.wantsMessages, m.messageLimit = true, max(m.messageLimit, limit)
}

// Follow tells the mirror what the plugins subscribe to, and so what it can keep true.
func (m *Mirror) Follow(intents gateway.Intents) (err error) {
	m.intents = intents
	if m.wantsMembers {
		m.memberLimit = cmp.Or(m.memberLimit, defaultMembers)
		m.members = otter.Must(&otter.Options[memberKey, Object]{MaximumSize: m.memberLimit})
		if !intents.Has(gateway.IntentGuildMembers) {
			err = errors.New("State.KeepMembers needs gateway.IntentGuildMembers in its plugin's Intents")
		}
	}
	if m.wantsMessages {
		m.messages.limit = cmp.Or(m.messageLimit, defaultMessages)
		if !intents.Has(gateway.IntentGuildMessages) {
			err = errors.Join(err, errors.New("State.KeepMessages needs gateway.IntentGuildMessages in its plugin's Intents"))
		}
	}
	return err
}

// KeepsMembers reports whether KeepMembers was called.
func (m *Mirror) KeepsMembers() bool { return m.wantsMembers }

// ReserveMembers reports whether all of the guild's members fit beside those of the guilds before it, and so are worth asking for.
func (m *Mirror) ReserveMembers(id snowflake.ID) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.guilds[id]
	if g.available() && g.reserved == 0 && m.reserved+g.MemberCount <= m.memberLimit {
		g.reserved = g.MemberCount
		m.reserved += g.reserved
	}
	return g.available() && g.reserved > 0 && !g.HasMembers
}

// GotMembers notes that the members that were reserved have come, unless the guild has arrived anew since.
func (m *Mirror) GotMembers(id snowflake.ID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if g := m.guilds[id]; g != nil && g.reserved > 0 {
		g.HasMembers = true
	}
}

// ShardChanged takes a turn in a shard's life.
func (m *Mirror) ShardChanged(id shards.ID, status shards.Status) {
	if !m.inUse {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch status {
	case shards.NewSession, shards.Released:
		m.forgetShard(id)
	case shards.Live, shards.Down:
		m.shard(id).live = status == shards.Live
	}
}

func (m *Mirror) shard(id shards.ID) *shard {
	if m.shards[id] == nil {
		m.shards[id] = &shard{}
	}
	return m.shards[id]
}

func (m *Mirror) forgetShard(id shards.ID) {
	for guildID, g := range m.guilds {
		if g.shard == m.shards[id] {
			m.forget(guildID)
		}
	}
	delete(m.shards, id)
}

// place puts g in the stead of all that was known of the guild, its members and messages included.
func (m *Mirror) place(on shards.ID, id snowflake.ID, g *guild) {
	m.forget(id)
	g.shard, g.arrival = m.shard(on), m.sequence.Add(1)
	m.guilds[id] = g
	g.eachChannel(func(channel snowflake.ID) { m.guildOf[channel] = id })
}

func (m *Mirror) forget(id snowflake.ID) {
	if g := m.guilds[id]; g != nil {
		g.eachChannel(func(channel snowflake.ID) { delete(m.guildOf, channel) })
		delete(m.guilds, id)
		m.reserved -= g.reserved
	}
}

// loosen compresses the lists of the guild that was changed last, unless that is g.
func (m *Mirror) loosen(g *guild) {
	if last := m.loose; last != nil && last != g {
		last.Roles, last.Channels = last.Roles.packed(), last.Channels.packed()
	}
	m.loose = g
}

func (g *guild) eachChannel(do func(snowflake.ID)) {
	for _, id := range g.ChannelIDs {
		do(id)
	}
	for id := range g.Threads {
		do(id)
	}
}

func (g *guild) available() bool { return g != nil && g.Info != nil }

// Rest returns the client through which the mirror asks Discord.
func (m *Mirror) Rest() rest.Rest { return m.rest }
