// Package state tells a plugin what its servers look like: guilds, roles, channels, threads, emoji, members and who
// is in voice. Any constructor may ask for a [*State], and a bot in which none does keeps nothing.
package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

var (
	// ErrNotFound is in the error of a read for something that does not exist.
	ErrNotFound = guilds.ErrNotFound
	// ErrUnknown is in the error of a read that only the gateway can answer, while this process does not hear it.
	ErrUnknown = guilds.ErrUnknown
)

// State answers from memory where this process hears the guild's events, and has taken each of them before any
// listener or handler sees it. Elsewhere it asks Discord, and callers share the request: for a guild on another shard
// or in an outage, while the connection is down, and in the handler of an interaction that came over HTTP.
//
// What it returns never changes afterwards, and may be read from any goroutine. The slice that a method returns is
// the caller's own, but do not write through the pointers and slices inside its elements.
type State guilds.Mirror

// New returns a State that has no gateway, and so asks Discord every time. A plugin asks for the bot's instead.
func New(client rest.Rest) *State { return (*State)(guilds.New(client)) }

func (s *State) mirror() *guilds.Mirror { return (*guilds.Mirror)(s) }

// KeepMembers keeps up to limit members of all guilds together, at about 700 bytes each, and has Discord send those
// of each guild that fits. Call it in a constructor. It needs the privileged gateway.IntentGuildMembers.
func (s *State) KeepMembers(limit int) { s.mirror().KeepMembers(limit) }

// KeepMessages sets how many of the newest messages, of all guilds together, are kept for framework.OnChange.
// Call it in a constructor.
func (s *State) KeepMessages(limit int) { s.mirror().KeepMessages(limit) }

// BotID returns the bot's user ID, which for an old application is not the application's ID.
func (s *State) BotID(ctx context.Context) (snowflake.ID, error) { return s.mirror().BotID(ctx) }

// GuildIDs returns all of the bot's guilds, on any shard, oldest first. One in an outage is among them.
func (s *State) GuildIDs(ctx context.Context) ([]snowflake.ID, error) {
	return s.mirror().GuildIDs(ctx)
}

// Guild returns a guild. Its counts and JoinedAt are not filled in; see [State.MemberCount] and [State.Bot].
func (s *State) Guild(ctx context.Context, id snowflake.ID) (discord.Guild, error) {
	outline, err := s.mirror().Outline(ctx, id)
	info, err := list(s, outline.Info, err, guilds.As[discord.Guild], nil)
	if err != nil {
		return discord.Guild{}, err
	}
	guild := info[0]
	guild.MemberCount, guild.JoinedAt = 0, time.Time{}
	return guild, nil
}

// MemberCount returns the number of members. It is exact with gateway.IntentGuildMembers, and otherwise Discord's estimate.
func (s *State) MemberCount(ctx context.Context, guild snowflake.ID) (int, error) {
	return s.mirror().MemberCount(ctx, guild)
}

// Roles returns a guild's roles, highest first. The last is @everyone.
func (s *State) Roles(ctx context.Context, guild snowflake.ID) ([]discord.Role, error) {
	outline, err := s.mirror().Outline(ctx, guild)
	return own(s.roles(outline.Roles, err))
}

func (s *State) roles(found *guilds.List, err error) ([]discord.Role, error) {
	return list(s, found, err, guilds.As[discord.Role], func(a, b discord.Role) int { return cmp.Or(b.Position-a.Position, cmp.Compare(a.ID, b.ID)) })
}

func indexOf(roles []discord.Role, id snowflake.ID) int {
	for i := range roles { // a role is too large to copy for each look
		if roles[i].ID == id {
			return i
		}
	}
	return -1
}

// Role returns one role.
func (s *State) Role(ctx context.Context, guild, id snowflake.ID) (discord.Role, error) {
	outline, err := s.mirror().Outline(ctx, guild)
	roles, err := s.roles(outline.Roles, err)
	if at := indexOf(roles, id); at >= 0 {
		return roles[at], nil
	}
	return discord.Role{}, cmp.Or(err, fmt.Errorf("role %s: %w", id, ErrNotFound))
}

// Emojis returns a guild's own emoji, oldest first.
func (s *State) Emojis(ctx context.Context, guild snowflake.ID) ([]discord.Emoji, error) {
	outline, err := s.mirror().Outline(ctx, guild)
	return own(list(s, outline.Emojis, err, guilds.As[discord.Emoji], func(a, b discord.Emoji) int { return cmp.Compare(a.ID, b.ID) }))
}

// Channels returns the channels that the bot can view, by position, without threads and types that disgo does not know.
//
// No channel or thread from the state has its last message, last pin or counts, since Discord does not announce
// changes to them. Fetch it through rest.Rest for those.
func (s *State) Channels(ctx context.Context, guild snowflake.ID) ([]discord.GuildChannel, error) {
	found, err := s.mirror().Channels(ctx, guild)
	return own(list(s, found, err, func(object guilds.Object) (discord.GuildChannel, error) {
		channel, err := wire.GuildChannel(object)
		if err != nil {
			return nil, guilds.ErrSkip
		}
		return channel, nil
	}, func(a, b discord.GuildChannel) int {
		return cmp.Or(a.Position()-b.Position(), cmp.Compare(a.ID(), b.ID()))
	}))
}

// Channel returns a guild's channel or thread, even an archived one.
func (s *State) Channel(ctx context.Context, id snowflake.ID) (discord.GuildChannel, error) {
	object, err := s.mirror().Channel(ctx, id)
	if err != nil {
		return nil, err
	}
	return wire.GuildChannel(object)
}

// Threads returns the active threads and forum posts that the bot can see, oldest first.
func (s *State) Threads(ctx context.Context, guild snowflake.ID) ([]discord.GuildThread, error) {
	found, err := s.mirror().Threads(ctx, guild)
	return list(s, found, err, guilds.As[discord.GuildThread], func(a, b discord.GuildThread) int { return cmp.Compare(a.ID(), b.ID()) })
}

// Bot returns the bot's own member.
func (s *State) Bot(ctx context.Context, guild snowflake.ID) (discord.Member, error) {
	id, err := s.BotID(ctx)
	if err != nil {
		return discord.Member{}, err
	}
	return s.Member(ctx, guild, id)
}

// Member returns a member. One who is not kept is fetched; see [State.KeepMembers].
// Mute and Deaf of one who is kept change only with gateway.IntentGuildVoiceStates.
func (s *State) Member(ctx context.Context, guild, user snowflake.ID) (discord.Member, error) {
	object, known, err := s.mirror().Member(ctx, guild, user)
	if err != nil {
		return discord.Member{}, err
	}
	member, err := guilds.As[discord.Member](object)
	if known == nil {
		return member, err
	}
	roles, err := s.roles(known, err)
	member.RoleIDs = slices.DeleteFunc(member.RoleIDs, func(id snowflake.ID) bool { return indexOf(roles, id) < 0 })
	return member, err
}

// VoiceState returns where a member is in voice, or [ErrNotFound] if they are not.
func (s *State) VoiceState(ctx context.Context, guild, user snowflake.ID) (discord.VoiceState, error) {
	object, err := s.mirror().VoiceState(ctx, guild, user)
	if err != nil {
		return discord.VoiceState{}, err
	}
	return guilds.As[discord.VoiceState](object)
}

// VoiceStates returns all who are in a guild's voice channels. REST cannot list them, so it gives [ErrUnknown] unless
// a plugin declares gateway.IntentGuildVoiceStates and this process is connected to the guild's shard.
func (s *State) VoiceStates(_ context.Context, guild snowflake.ID) ([]discord.VoiceState, error) {
	found, err := s.mirror().VoiceStates(guild)
	return list(s, found, err, guilds.As[discord.VoiceState], func(a, b discord.VoiceState) int { return cmp.Compare(a.UserID, b.UserID) })
}

// list decodes the result of a read, unless the read failed. The result is shared if the list is one that the mirror keeps.
func list[T any](s *State, found *guilds.List, err error, decode func(guilds.Object) (T, error), order func(a, b T) int) ([]T, error) {
	if err != nil {
		return nil, err
	}
	return guilds.Sorted(s.mirror(), found, decode, order)
}

func own[T any](shared []T, err error) ([]T, error) { return slices.Clone(shared), err }
