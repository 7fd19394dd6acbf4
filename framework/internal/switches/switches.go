// Package switches remembers which plugins each guild has switched off.
package switches

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const topic = "plugin-switches"

type row struct {
	GuildID int64  `bun:"guild_id"`
	Plugin  string `bun:"plugin"`
}

// Board answers from memory, and follows the changes of every replica.
type Board struct {
	db      *bun.DB
	cluster *cluster.Cluster
	loading sync.Mutex
	off     atomic.Pointer[map[row]bool]
}

// New returns a board on which everything is on, until Follow has read the table.
func New(db *bun.DB, c *cluster.Cluster) *Board {
	b := &Board{db: db, cluster: c}
	b.off.Store(&map[row]bool{})
	return b
}

// Follow reads the table, and again after each change until stop is called.
func (b *Board) Follow(ctx context.Context) (stop func(), err error) {
	return b.cluster.Watch(topic, b.load), b.load(ctx)
}

func (b *Board) load(ctx context.Context) error {
	b.loading.Lock() // or an older reading could be stored last
	defer b.loading.Unlock()
	var rows []row
	if err := b.db.NewSelect().Table("disabled_plugins").Column("guild_id", "plugin").Scan(ctx, &rows); err != nil {
		return fmt.Errorf("read plugin switches: %w", err)
	}
	off := make(map[row]bool, len(rows))
	for _, r := range rows {
		off[r] = true
	}
	b.off.Store(&off)
	return nil
}

// On reports whether the plugin is on in the guild.
func (b *Board) On(guild snowflake.ID, plugin string) bool {
	return !(*b.off.Load())[row{int64(guild), plugin}]
}

// Set switches the plugin on or off in the guild.
func (b *Board) Set(ctx context.Context, guild snowflake.ID, plugin string, on bool) error {
	query := `INSERT INTO disabled_plugins (guild_id, plugin) VALUES (?, ?) ON CONFLICT DO NOTHING`
	if on {
		query = `DELETE FROM disabled_plugins WHERE guild_id = ? AND plugin = ?`
	}
	if _, err := b.db.ExecContext(ctx, query, int64(guild), plugin); err != nil {
		return fmt.Errorf("switch plugin %s: %w", plugin, err)
	}
	return b.cluster.Signal(ctx, topic)
}
