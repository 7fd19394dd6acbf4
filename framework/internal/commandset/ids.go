package commandset

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
)

// IDs remembers the IDs that Discord gave the commands. The zero value knows none.
type IDs struct {
	scopes sync.Map // of map[key]snowflake.ID, by guild
}

func (ids *IDs) note(guild snowflake.ID, commands []json.RawMessage) {
	if ids == nil {
		return
	}
	scope := map[key]snowflake.ID{}
	for _, raw := range commands {
		var c struct {
			ID   snowflake.ID `json:"id"`
			Type int          `json:"type"`
			Name string       `json:"name"`
		}
		if json.Unmarshal(raw, &c) == nil {
			scope[Command{Type: c.Type, Name: c.Name}.key()] = c.ID
		}
	}
	ids.scopes.Store(guild, scope)
}

// Of returns the ID of a command of one scope, or zero.
func (ids *IDs) Of(guild snowflake.ID, kind int, name string) snowflake.ID {
	stored, _ := ids.scopes.Load(guild)
	scope, _ := stored.(map[key]snowflake.ID)
	return scope[key{kind, name}]
}

// Learn reads the IDs of a guild's commands, or of the global ones for guild 0.
func (s Syncer) Learn(ctx context.Context, guild snowflake.ID) error {
	endpoint := rest.GetGlobalCommands.Compile(nil, s.ApplicationID)
	if guild != 0 {
		endpoint = rest.GetGuildCommands.Compile(nil, s.ApplicationID, guild)
	}
	var current []json.RawMessage
	if err := s.Rest.Do(endpoint, nil, &current, rest.WithCtx(ctx)); err != nil {
		return fmt.Errorf("reading %s: %w", scopeName(guild), err)
	}
	s.IDs.note(guild, current)
	return nil
}

// Overrides returns a guild's, by the ID of the command or the application.
func (s Syncer) Overrides(ctx context.Context, guild snowflake.ID) (map[snowflake.ID][]Override, error) {
	var all []struct {
		ID        snowflake.ID `json:"id"`
		Overrides []Override   `json:"permissions"`
	}
	err := s.Rest.Do(rest.GetGuildCommandsPermissions.Compile(nil, s.ApplicationID, guild), nil, &all, rest.WithCtx(ctx))
	if err != nil {
		return nil, fmt.Errorf("reading the command permissions of guild %s: %w", guild, err)
	}
	overrides := make(map[snowflake.ID][]Override, len(all))
	for _, command := range all {
		overrides[command.ID] = command.Overrides
	}
	return overrides, nil
}
