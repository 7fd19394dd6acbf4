package framework

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const switchesTopic = "plugin-switches"

type switchRow struct {
	GuildID int64  `bun:"guild_id"`
	Plugin  string `bun:"plugin"`
}

// switchboard remembers which plugins each guild has switched off. It answers from memory, and follows the changes of every replica.
type switchboard struct {
	db      *bun.DB
	cluster *cluster.Cluster
	plugins []Plugin
	loading sync.Mutex
	off     atomic.Pointer[map[switchRow]bool]
}

// newSwitchboard returns a board on which everything is on, until follow has read the table.
func newSwitchboard(db *bun.DB, c *cluster.Cluster, plugins []Plugin) *switchboard {
	b := &switchboard{db: db, cluster: c, plugins: plugins}
	b.off.Store(&map[switchRow]bool{})
	return b
}

// follow reads the table, and again after each change until stop is called.
func (b *switchboard) follow(ctx context.Context) (stop func(), err error) {
	return b.cluster.Watch(switchesTopic, b.load), b.load(ctx)
}

func (b *switchboard) load(ctx context.Context) error {
	b.loading.Lock() // or an older reading could be stored last
	defer b.loading.Unlock()
	var rows []switchRow
	if err := b.db.NewSelect().Table("disabled_plugins").Column("guild_id", "plugin").Scan(ctx, &rows); err != nil {
		return fmt.Errorf("read plugin switches: %w", err)
	}
	off := make(map[switchRow]bool, len(rows))
	for _, r := range rows {
		off[r] = true
	}
	b.off.Store(&off)
	return nil
}

// on reports whether the plugin is on in the guild.
func (b *switchboard) on(guild snowflake.ID, plugin string) bool {
	return !(*b.off.Load())[switchRow{int64(guild), plugin}] || !b.switchable(plugin)
}

func (b *switchboard) switchable(name string) bool {
	return slices.ContainsFunc(b.plugins, func(p Plugin) bool { return p.Name == name && !p.Essential })
}

// set switches the plugin on or off in the guild.
func (b *switchboard) set(ctx context.Context, guild snowflake.ID, plugin string, on bool) error {
	if guild == 0 || !b.switchable(plugin) {
		return fmt.Errorf("switch plugin %q: it takes a guild, and a plugin of this bot that is not essential", plugin)
	}
	query := `INSERT INTO disabled_plugins (guild_id, plugin) VALUES (?, ?) ON CONFLICT DO NOTHING`
	if on {
		query = `DELETE FROM disabled_plugins WHERE guild_id = ? AND plugin = ?`
	}
	if _, err := b.db.ExecContext(ctx, query, int64(guild), plugin); err != nil {
		return fmt.Errorf("switch plugin %s: %w", plugin, err)
	}
	return b.cluster.Signal(ctx, switchesTopic)
}
