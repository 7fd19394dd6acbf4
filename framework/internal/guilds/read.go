package guilds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// guildsPerPage is Discord's limit.
const guildsPerPage = 200

type unorderedKey struct{}

// Unordered marks the context of an interaction that came over HTTP. It may have overtaken an event,
// so memory may lack what its user has just done, and reads go to REST where REST can answer.
func Unordered(ctx context.Context) context.Context {
	return context.WithValue(ctx, unorderedKey{}, true)
}

// recall runs read on the guild if memory is current for this caller, and reports whether it did.
func (m *Mirror) recall(ctx context.Context, id snowflake.ID, read func(*guild)) bool {
	return ctx.Value(unorderedKey{}) == nil && m.whileLive(id, read)
}

func (m *Mirror) whileLive(id snowflake.ID, read func(*guild)) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	g := m.guilds[id]
	live := g.available() && g.shard.live
	if live {
		read(g)
	}
	return live
}

// BotID returns the bot's user ID, which for an old application is not the application's ID.
func (m *Mirror) BotID(ctx context.Context) (snowflake.ID, error) {
	if id := m.self.Load(); id != 0 {
		return snowflake.ID(id), nil
	}
	user, err := fetchAs[header](ctx, m, rest.GetCurrentUser.Compile(nil))
	if err == nil {
		m.self.Store(uint64(user.ID))
	}
	return user.ID, err
}

// GuildIDs returns the bot's guilds in ascending order, those in an outage included.
func (m *Mirror) GuildIDs(ctx context.Context) (ids []snowflake.ID, err error) {
	if ids, whole := m.allGuildIDs(); whole {
		return ids, nil
	}
	for after := snowflake.ID(0); ; after = ids[len(ids)-1] {
		page, err := fetchAs[[]header](ctx, m, rest.GetCurrentUserGuilds.Compile(discord.QueryValues{"after": after, "limit": guildsPerPage}))
		if err != nil {
			return nil, err
		}
		for _, g := range page {
			ids = append(ids, g.ID)
		}
		if slices.Sort(ids); len(page) < guildsPerPage {
			return ids, nil
		}
	}
}

func (m *Mirror) allGuildIDs() (ids []snowflake.ID, whole bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for id, s := range m.shards {
		if whole = s.live && s.listed && id.Count == len(m.shards); !whole {
			return nil, false
		}
	}
	return slices.Sorted(maps.Keys(m.guilds)), whole
}

// Outline returns the guild with its roles and emoji. Only MemberCount tells its true count.
func (m *Mirror) Outline(ctx context.Context, id snowflake.ID) (outline Outline, err error) {
	if m.recall(ctx, id, func(g *guild) { outline = g.Outline }) {
		return outline, nil
	}
	f, err := fetchAs[fields](ctx, m, rest.GetGuild.Compile(nil, id))
	if err != nil {
		return outline, err
	}
	outline.Roles, outline.Emojis = &List{Guild: id, Array: f["roles"]}, &List{Guild: id, Array: f["emojis"]}
	outline.Info = &List{Guild: id, Array: f.info()}
	return outline, nil
}

// MemberCount is exact where the mirror hears of joins, and otherwise Discord's estimate.
func (m *Mirror) MemberCount(ctx context.Context, id snowflake.ID) (count int, err error) {
	if m.intents.Has(gateway.IntentGuildMembers) && m.recall(ctx, id, func(g *guild) { count = g.MemberCount }) {
		return count, nil
	}
	counted, err := fetchAs[struct {
		Count int `json:"approximate_member_count"`
	}](ctx, m, rest.GetGuild.Compile(discord.QueryValues{"with_counts": true}, id))
	return counted.Count, err
}

// Channels returns the channels that the bot can view, without threads.
func (m *Mirror) Channels(ctx context.Context, id snowflake.ID) (list *List, err error) {
	if m.recall(ctx, id, func(g *guild) { list = g.Channels }) {
		return list, nil
	}
	array, err := m.fetch(ctx, rest.GetGuildChannels.Compile(nil, id))
	return &List{Guild: id, Array: array, OfChannels: true}, err
}

func byID(a, b identified) int { return cmp.Compare(a.id, b.id) }

// Channel returns any channel or thread. One that memory lacks may be archived, a DM, or just made, so REST is asked.
func (m *Mirror) Channel(ctx context.Context, id snowflake.ID) (object Object, err error) {
	m.mu.RLock()
	owner := m.guildOf[id]
	m.mu.RUnlock()
	var list *List
	m.recall(ctx, owner, func(g *guild) {
		if t, isThread := g.Threads[id]; !isThread {
			list = g.Channels
		} else if !g.ThreadsUnsure {
			object = t.Object
		}
	})
	if list != nil {
		channels, _ := Sorted(m, list, func(o Object) (identified, error) { return identified{headerOf(o).ID, o}, nil }, byID)
		if at, found := slices.BinarySearchFunc(channels, identified{id: id}, byID); found {
			return channels[at].object, nil
		}
	}
	if object == nil {
		object, err = m.fetch(ctx, rest.GetChannel.Compile(nil, id))
	}
	return with(object, uncounted), err
}

// Threads returns the guild's active threads.
func (m *Mirror) Threads(ctx context.Context, id snowflake.ID) (*List, error) {
	var threads []Object
	sure := false
	m.recall(ctx, id, func(g *guild) { threads, sure = g.threadObjects(), !g.ThreadsUnsure })
	if sure {
		return &List{Guild: id, Array: arrayOf(threads...), OfChannels: true}, nil
	}
	f, err := fetchAs[fields](ctx, m, rest.GetActiveGuildThreads.Compile(nil, id))
	return &List{Guild: id, Array: f["threads"], OfChannels: true}, err
}

func (g *guild) threadObjects() (objects []Object) {
	for _, t := range g.Threads {
		objects = append(objects, t.Object)
	}
	return objects
}

// Joined returns those of the bot and the users who are in a thread. It asks after each, since listing takes a privileged intent.
func (m *Mirror) Joined(ctx context.Context, thread snowflake.ID, users []snowflake.ID) (joined []snowflake.ID, err error) {
	self, err := m.BotID(ctx)
	if err != nil {
		return nil, err
	}
	for _, user := range append([]snowflake.ID{self}, users...) {
		if _, err := m.fetch(ctx, rest.GetThreadMember.Compile(nil, thread, user)); err == nil {
			joined = append(joined, user)
		} else if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return joined, nil
}

// Member returns a member, and with one from memory the guild's roles: no event takes a deleted role from its members.
func (m *Mirror) Member(ctx context.Context, id, user snowflake.ID) (member Object, roles *List, err error) {
	m.recall(ctx, id, func(g *guild) { member, roles = m.member(g, user), g.Roles })
	if member == nil {
		roles = nil
		member, err = m.fetch(ctx, rest.GetMember.Compile(nil, id, user))
	}
	return inGuild(member, id), roles, err
}

// VoiceState returns the voice state of a member who is in a voice channel.
func (m *Mirror) VoiceState(ctx context.Context, id, user snowflake.ID) (voice Object, err error) {
	if !m.intents.Has(gateway.IntentGuildVoiceStates) || !m.recall(ctx, id, func(g *guild) { voice = g.Voice[user] }) {
		voice, err = m.fetch(ctx, rest.GetUserVoiceState.Compile(nil, id, user))
	} else if voice == nil {
		err = fmt.Errorf("the voice state of %s: %w", user, ErrNotFound)
	}
	return inGuild(voice, id), err
}

// VoiceStates returns all of the guild's, which REST cannot list.
func (m *Mirror) VoiceStates(id snowflake.ID) (*List, error) {
	if !m.intents.Has(gateway.IntentGuildVoiceStates) {
		return nil, fmt.Errorf("list voice states without gateway.IntentGuildVoiceStates: %w", ErrUnknown)
	}
	var states []Object
	if !m.whileLive(id, func(g *guild) { states = slices.Collect(maps.Values(g.Voice)) }) {
		return nil, fmt.Errorf("list the voice states of guild %s: %w", id, ErrUnknown)
	}
	return &List{Guild: id, Array: arrayOf(states...)}, nil
}
