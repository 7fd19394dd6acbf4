// Package serversettings keeps what each server has chosen for each plugin, and answers from memory.
//
// Every change takes the next revision, so a replica that hears of one reads only the rows that are new to it.
// A server that has chosen nothing costs nothing.
package serversettings

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const (
	topic       = "server-settings"
	rowsPerRead = 2000
)

// Store holds the settings of all plugins.
type Store struct {
	db      *bun.DB
	cluster *cluster.Cluster
	// Tables has one for each plugin that declares settings. It is complete before Follow.
	Tables map[string]*Table

	reading  sync.Mutex
	revision int64
}

// Table holds the settings of one plugin.
type Table struct {
	*bind.Settings
	Plugin   string
	defaults bind.Values

	mu     sync.RWMutex
	guilds map[snowflake.ID]bind.Values
}

// New returns a store without tables.
func New(db *bun.DB, c *cluster.Cluster) *Store {
	return &Store{db: db, cluster: c, Tables: map[string]*Table{}}
}

// Declare adds a plugin's table.
func (s *Store) Declare(plugin string, settings *bind.Settings) *Table {
	s.Tables[plugin] = &Table{Settings: settings, Plugin: plugin, defaults: settings.Decode(nil), guilds: map[snowflake.ID]bind.Values{}}
	return s.Tables[plugin]
}

// Get returns the values in force in a guild.
func (t *Table) Get(guild snowflake.ID) bind.Values {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if values, ok := t.guilds[guild]; ok {
		return values
	}
	return t.defaults
}

func (t *Table) put(guild snowflake.ID, stored bind.Stored) {
	values := t.Decode(stored)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.guilds[guild] = values; len(stored) == 0 {
		delete(t.guilds, guild)
	}
}

// Follow reads all settings, and then each change until stop is called.
func (s *Store) Follow(ctx context.Context) (stop func(), err error) {
	return s.cluster.Watch(topic, s.Refresh), s.Refresh(ctx)
}

// Refresh reads what has changed since it last did.
func (s *Store) Refresh(ctx context.Context) error {
	s.reading.Lock()
	defer s.reading.Unlock()
	for {
		var rows []struct {
			GuildID        int64
			Plugin, Chosen string
			Revision       int64
		}
		err := s.db.NewRaw(`SELECT guild_id, plugin, chosen, revision FROM server_settings WHERE revision > ? AND plugin IN (?) ORDER BY revision LIMIT ?`,
			s.revision, bun.List(slices.Collect(maps.Keys(s.Tables))), rowsPerRead).Scan(ctx, &rows)
		if err != nil {
			return fmt.Errorf("read the servers' settings: %w", err)
		}
		for _, row := range rows {
			var stored bind.Stored
			if err := json.Unmarshal([]byte(row.Chosen), &stored); err != nil {
				return fmt.Errorf("read the settings of plugin %s in guild %d: %w", row.Plugin, row.GuildID, err)
			}
			s.Tables[row.Plugin].put(snowflake.ID(row.GuildID), stored)
			s.revision = row.Revision
		}
		if len(rows) < rowsPerRead {
			return nil
		}
	}
}

// Read returns what a guild has chosen, from the database.
func (s *Store) Read(ctx context.Context, t *Table, guild snowflake.ID) (bind.Stored, error) {
	return read(ctx, s.db, t, guild)
}

func read(ctx context.Context, db bun.IDB, t *Table, guild snowflake.ID) (bind.Stored, error) {
	stored, chosen := bind.Stored{}, "{}"
	err := db.NewRaw(`SELECT chosen FROM server_settings WHERE guild_id = ? AND plugin = ?`, int64(guild), t.Plugin).Scan(ctx, &chosen)
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		err = json.Unmarshal([]byte(chosen), &stored)
	}
	if err != nil {
		return nil, fmt.Errorf("read the settings of plugin %s: %w", t.Plugin, err)
	}
	return stored, nil
}

// Change has edit alter what a guild has chosen, while nobody else can. If edit fails, nothing is changed.
// This replica has the change when Change returns nil, and the others have been told.
func (s *Store) Change(ctx context.Context, t *Table, guild snowflake.ID, edit func(bind.Stored) error) error {
	err := s.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		// The counter's row stays locked until the commit, so revisions become visible in their order.
		var revision int64
		err := tx.NewRaw(`INSERT INTO server_settings_revision (id, revision) VALUES (1, 1)
			ON CONFLICT (id) DO UPDATE SET revision = server_settings_revision.revision + 1 RETURNING revision`).Scan(ctx, &revision)
		if err != nil {
			return err
		}
		stored, err := read(ctx, tx, t, guild)
		if err != nil {
			return err
		}
		if err := edit(stored); err != nil {
			return err
		}
		chosen, err := json.Marshal(stored)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO server_settings (guild_id, plugin, chosen, revision) VALUES (?, ?, ?, ?)
			ON CONFLICT (guild_id, plugin) DO UPDATE SET chosen = excluded.chosen, revision = excluded.revision`,
			int64(guild), t.Plugin, string(chosen), revision)
		return err
	})
	if err != nil {
		return fmt.Errorf("change the settings of plugin %s: %w", t.Plugin, err)
	}
	return s.cluster.Signal(ctx, topic)
}
