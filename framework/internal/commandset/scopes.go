package commandset

import (
	"context"
	"fmt"

	"github.com/disgoorg/snowflake/v2"
)

// remembered returns the guilds that may still hold commands of this application.
func (s Syncer) remembered(ctx context.Context) ([]snowflake.ID, error) {
	var stored []int64
	err := s.DB.NewRaw("SELECT guild_id FROM command_scopes WHERE application_id = ?", int64(s.ApplicationID)).Scan(ctx, &stored)
	if err != nil {
		return nil, fmt.Errorf("listing the guilds that have commands: %w", err)
	}
	guilds := make([]snowflake.ID, len(stored))
	for i, id := range stored {
		guilds[i] = snowflake.ID(id)
	}
	return guilds, nil
}

func (s Syncer) remember(ctx context.Context, guild snowflake.ID) error {
	return s.record(ctx, "INSERT INTO command_scopes (application_id, guild_id) VALUES (?, ?) ON CONFLICT DO NOTHING", guild)
}

func (s Syncer) forget(ctx context.Context, guild snowflake.ID) error {
	return s.record(ctx, "DELETE FROM command_scopes WHERE application_id = ? AND guild_id = ?", guild)
}

func (s Syncer) record(ctx context.Context, statement string, guild snowflake.ID) error {
	if _, err := s.DB.ExecContext(ctx, statement, int64(s.ApplicationID), int64(guild)); err != nil {
		return fmt.Errorf("recording whether guild %s has commands: %w", guild, err)
	}
	return nil
}
