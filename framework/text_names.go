package framework

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/bind/words"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/plain"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

const (
	// longestUsername and searchedMembers are Discord's limits.
	longestUsername = 32
	searchedMembers = 1000
)

// finder resolves the users, roles and channels that a text command names, as Discord does for a slash command.
func (x *exchange) finder(ctx context.Context) bind.Finder {
	resolved := &x.in.Data.Resolved
	for _, objects := range []*map[string]json.RawMessage{&resolved.Users, &resolved.Members, &resolved.Roles, &resolved.Channels} {
		*objects = map[string]json.RawMessage{}
	}
	return func(q bind.Query) ([]snowflake.ID, error) {
		switch {
		case q.Mark == words.User && q.ID != 0:
			return x.findUser(ctx, q.ID)
		case x.in.GuildID == 0:
			return nil, nil
		case q.Mark == words.User:
			return x.findMembers(ctx, q.Name)
		case q.Mark == words.Role:
			return x.findRoles(q)
		}
		return x.findChannels(ctx, q)
	}
}

func resolveAs(objects map[string]json.RawMessage, id snowflake.ID, object any) (err error) {
	objects[id.String()], err = codec.Marshal(object)
	return err
}

// matcher tells whether a role or a channel is the one asked for.
func matcher(q bind.Query) func(id snowflake.ID, name string) bool {
	wanted := plain.Fold(q.Name)
	return func(id snowflake.ID, name string) bool {
		return q.ID == id || q.ID == 0 && plain.Fold(strings.TrimPrefix(name, "@")) == wanted
	}
}

func (x *exchange) findUser(ctx context.Context, id snowflake.ID) ([]snowflake.ID, error) {
	for _, mentioned := range x.heard.post.Mentions {
		if mentioned.ID == id && (mentioned.Member != nil || x.in.GuildID == 0) {
			return x.resolveUser(ctx, mentioned.User, mentioned.Member)
		}
	}
	if x.in.GuildID != 0 {
		if member, err := x.system.chat.state.Member(ctx, x.in.GuildID, id); err == nil {
			return x.resolveUser(ctx, member.User, &member)
		} else if !errors.Is(err, state.ErrNotFound) && !rest.IsJSONErrorCode(err, rest.JSONErrorCodeInvalidFormBody) {
			return nil, err
		}
	}
	user, err := x.system.services.Client.Rest().GetUser(id, rest.WithCtx(ctx))
	if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownUser, rest.JSONErrorCodeInvalidFormBody) { // the second for too large an ID
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return x.resolveUser(ctx, *user, nil)
}

func (x *exchange) resolveUser(ctx context.Context, user discord.User, member *discord.Member) ([]snowflake.ID, error) {
	resolved := x.in.Data.Resolved
	err := resolveAs(resolved.Users, user.ID, user)
	if err == nil && member != nil && x.in.GuildID != 0 {
		whole := discord.ResolvedMember{Member: *member}
		whole.User = user
		if whole.Permissions, err = x.permissionsIn(ctx, x.in.ChannelID, whole.Member); err == nil {
			err = resolveAs(resolved.Members, user.ID, whole)
		}
	}
	return []snowflake.ID{user.ID}, err
}

func (x *exchange) permissionsIn(ctx context.Context, id snowflake.ID, member discord.Member) (discord.Permissions, error) {
	channel, err := ranks.From(x.system.chat.state).Channel(ctx, id, member.User.ID)
	return x.heard.guild.PermissionsIn(channel, member), err
}

// findMembers puts a username first: it is unique, and anyone can take another's as a nickname.
func (x *exchange) findMembers(ctx context.Context, name string) (ids []snowflake.ID, err error) {
	if len([]rune(name)) > longestUsername {
		return nil, nil
	}
	start := name
	if quote := strings.IndexAny(name, `'‘’"“”`); quote > 0 { // Discord's search tells their styles apart
		start = name[:quote]
	}
	var members []discord.Member
	search := rest.SearchMembers.Compile(discord.QueryValues{"query": start, "limit": searchedMembers}, x.in.GuildID)
	if err := x.system.services.Client.Do(search, nil, &members, rest.WithCtx(ctx)); err != nil {
		return nil, err
	}
	is := func(other *string) bool { return other != nil && plain.Fold(*other) == plain.Fold(name) }
	if at := slices.IndexFunc(members, func(m discord.Member) bool { return is(&m.User.Username) }); at >= 0 {
		members = members[at : at+1]
	} else {
		members = slices.DeleteFunc(members, func(m discord.Member) bool { return !is(m.Nick) && !is(m.User.GlobalName) })
	}
	if len(members) == 1 {
		return x.resolveUser(ctx, members[0].User, &members[0])
	}
	for _, member := range members {
		ids = append(ids, member.User.ID)
	}
	return ids, nil
}

func (x *exchange) findRoles(q bind.Query) (ids []snowflake.ID, err error) {
	fits := matcher(q)
	for id, role := range x.heard.guild.Roles {
		if fits(id, role.Name) {
			ids, err = append(ids, id), errors.Join(err, resolveAs(x.in.Data.Resolved.Roles, id, role))
		}
	}
	return ids, err
}

// findChannels finds only those of this guild that the user can see.
func (x *exchange) findChannels(ctx context.Context, q bind.Query) (ids []snowflake.ID, err error) {
	mirror, fits := (*guilds.Mirror)(x.system.chat.state), matcher(q)
	for _, read := range []func(context.Context, snowflake.ID) (*guilds.List, error){mirror.Channels, mirror.Threads} {
		list, err := read(ctx, x.in.GuildID)
		if err != nil {
			return nil, err
		}
		channels, err := guilds.Decode(mirror, list, guilds.As[discord.ResolvedChannel])
		if err != nil {
			return nil, err
		}
		for _, channel := range channels {
			if !fits(channel.ID, channel.Name) || q.ID == 0 && q.ChannelTypes != nil && !slices.Contains(q.ChannelTypes, int(channel.Type)) {
				continue
			}
			if channel.Permissions, err = x.permissionsIn(ctx, channel.ID, x.in.Member.Member); err == nil && channel.Permissions != 0 {
				ids, err = append(ids, channel.ID), resolveAs(x.in.Data.Resolved.Channels, channel.ID, channel)
			}
			if err != nil {
				return nil, err
			}
		}
		if len(ids) > 0 { // anyone can give a thread a channel's name
			break
		}
	}
	return ids, nil
}
