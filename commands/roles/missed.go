package roles

import (
	"context"
	"sync"

	"github.com/disgoorg/snowflake/v2"
)

// missed holds the guilds of which an event could not be written down. Memory is enough for them,
// since a new process catches up on every guild.
type missed struct{ guilds sync.Map }

// note passes on the outcome of handling a guild's event.
func (m *missed) note(guild snowflake.ID, err error) error {
	if err != nil {
		m.guilds.Store(guild, nil)
	}
	return err
}

// makeUpForMissed marks those guilds' panels for all that the events could have said of reactions and channels.
func (c *command) makeUpForMissed(ctx context.Context) error {
	for key := range c.missed.guilds.Range {
		c.missed.guilds.Delete(key)
		guild, _ := key.(snowflake.ID)
		_, err := c.db.NewRaw("UPDATE role_panels SET doubted = ?0, behind = CASE WHEN style = ?1 THEN ?0 ELSE behind END WHERE guild_id = ?2",
			c.now(), styleReactions, guild).Exec(ctx)
		if c.missed.note(guild, err) != nil {
			return err
		}
	}
	return nil
}
