package commandset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// Syncer compares a Set with what Discord has, and writes the scopes that differ.
type Syncer struct {
	Rest          rest.Client
	DB            *bun.DB
	ApplicationID snowflake.ID
	// DevGuild, if set, is the only scope read or written. It gets the global commands and its own.
	DevGuild snowflake.ID
	// Log hears of guilds that are skipped because the bot is not in them. Nil means slog.Default.
	Log *slog.Logger
	// IDs, if set, is told the ID of each command that is read or written.
	IDs *IDs
}

// Diff returns what Sync would change. It writes nothing.
func (s Syncer) Diff(ctx context.Context, set Set) ([]Change, error) {
	return s.run(ctx, set, false)
}

// Sync replaces the commands of each scope that differs, with one request a
// scope. With an error it still returns the changes that it made.
func (s Syncer) Sync(ctx context.Context, set Set) ([]Change, error) {
	return s.run(ctx, set, true)
}

func (s Syncer) run(ctx context.Context, set Set, write bool) ([]Change, error) {
	if err := errors.Join(CheckCounts(set)...); err != nil {
		return nil, err
	}
	if s.DevGuild != 0 {
		return s.devGuild(ctx, set, write)
	}
	guilds, err := s.remembered(ctx)
	if err != nil {
		return nil, err
	}
	guilds = slices.AppendSeq(guilds, maps.Keys(set.Guilds))
	slices.Sort(guilds)

	// Global first: a command that leaves a guild must exist in its new scope by then.
	changes, err := s.scope(ctx, 0, set.Global, write)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, guild := range slices.Compact(guilds) {
		wanted := set.Guilds[guild]
		more, err := s.scope(ctx, guild, wanted, write)
		changes = append(changes, more...)
		if notInGuild(err) {
			cmp.Or(s.Log, slog.Default()).WarnContext(ctx, "skipped the commands of a guild that the bot is not in", "guild", guild)
			err = nil
		}
		if err == nil && write && len(wanted) == 0 {
			err = s.forget(ctx, guild)
		}
		errs = append(errs, err)
	}
	return changes, errors.Join(errs...)
}

func (s Syncer) devGuild(ctx context.Context, set Set, write bool) ([]Change, error) {
	own := set.Guilds[s.DevGuild]
	wanted := slices.Clone(own)
	for _, command := range set.Global {
		// A guild holds one command of a name and type, and its own is the more specific.
		if !slices.ContainsFunc(own, func(c Command) bool { return c.key() == command.key() }) {
			wanted = append(wanted, command)
		}
	}
	if err := errors.Join(CheckCounts(Set{Guilds: map[snowflake.ID][]Command{s.DevGuild: wanted}})...); err != nil {
		return nil, err
	}
	changes, err := s.scope(ctx, s.DevGuild, wanted, write)
	if notInGuild(err) {
		err = fmt.Errorf("invite the bot to the guild in DEV_GUILD_ID, or correct that setting: %w", err)
	}
	return changes, err
}

// scope compares the commands of one guild, or the global ones for guild 0, and
// replaces them if write is set and they differ.
func (s Syncer) scope(ctx context.Context, guild snowflake.ID, wanted []Command, write bool) ([]Change, error) {
	get, put, params := rest.GetGlobalCommands, rest.SetGlobalCommands, []any{s.ApplicationID}
	if guild != 0 {
		get, put, params = rest.GetGuildCommands, rest.SetGuildCommands, append(params, guild)
	}
	var current []json.RawMessage
	query := discord.QueryValues{"with_localizations": true}
	if err := s.Rest.Do(get.Compile(query, params...), nil, &current, rest.WithCtx(ctx)); err != nil {
		return nil, fmt.Errorf("reading %s: %w", scopeName(guild), err)
	}
	s.IDs.note(guild, current)
	changes, body, err := compare(guild, wanted, current)
	if err != nil || !write {
		return changes, err
	}
	// Before the request, which may take effect even if its reply never comes.
	if guild != 0 && len(wanted) > 0 {
		if err := s.remember(ctx, guild); err != nil {
			return nil, err
		}
	}
	if len(changes) == 0 {
		return nil, nil
	}
	var written []json.RawMessage
	if err := s.Rest.Do(put.Compile(nil, params...), body, &written, rest.WithCtx(ctx)); err != nil {
		return nil, fmt.Errorf("writing %s: %w", scopeName(guild), err)
	}
	s.IDs.note(guild, written)
	return changes, nil
}

func notInGuild(err error) bool {
	status := restclient.StatusOf(err)
	return status == http.StatusForbidden || status == http.StatusNotFound
}
