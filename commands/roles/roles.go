// Package roles posts panels from which members take their own roles, by buttons, a menu or reactions.
package roles

import (
	"context"
	"embed"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/auditlog"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
)

var (
	//go:embed migrations
	migrations embed.FS
	//go:embed locales
	locales embed.FS
)

const pluginName = "roles"

// Plugin adds /roles. If the bot also has the auditlog plugin, every change of a role is logged there.
var Plugin = framework.Plugin{
	Name:        pluginName,
	Description: "Lets members take their own roles from panels.",
	Commands:    []any{newCommand},
	Intents:     gateway.IntentGuilds | gateway.IntentGuildMessages | gateway.IntentGuildMessageReactions,
	Permissions: discord.PermissionManageRoles | discord.PermissionViewChannel | discord.PermissionSendMessages |
		discord.PermissionSendMessagesInThreads | discord.PermissionEmbedLinks | discord.PermissionReadMessageHistory |
		discord.PermissionAddReactions | discord.PermissionUseExternalEmojis | discord.PermissionManageMessages,
	Migrations:   migrations,
	Translations: locales,
}

const (
	// clickTimeout is all that Discord allows, since a click may wait for minutes under the guild's role limit.
	clickTimeout = 14 * time.Minute
	// setupTimeout leaves time to seed twenty reactions in a busy channel.
	setupTimeout = 3 * time.Minute
)

type optional struct {
	fx.In

	Audit *auditlog.Log `optional:"true"`
}

type command struct {
	rest       rest.Rest
	db         *bun.DB
	log        *slog.Logger
	system     *framework.CommandSystem
	background *framework.Background
	cluster    framework.Cluster
	clock      framework.Clock
	audit      *auditlog.Log // may be nil

	ids                framework.ComponentIdGenerator
	ranks              *ranks.Client
	lines              lines
	repairs, reactions *framework.Worker[snowflake.ID]
	missed             missed
	lastStamp          atomic.Int64
}

func newCommand(client rest.Rest, db *bun.DB, log *slog.Logger, system *framework.CommandSystem, background *framework.Background,
	cluster framework.Cluster, clock framework.Clock, others optional,
) *command {
	c := &command{
		rest: client, db: db, log: log, system: system, background: background, cluster: cluster, clock: clock, audit: others.Audit,
		ranks: ranks.New(client), lines: lines{byGuild: map[snowflake.ID]*line{}},
	}
	c.declareChores()
	return c
}

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	click := func(route framework.Route) framework.Route {
		return route.GuildOnly().Ephemeral().Timeout(clickTimeout)
	}
	return append(c.upkeepRoutes(),
		framework.Group("roles", "Panels from which members take their own roles",
			framework.Slash("create", "Post a role panel", c.create),
			framework.Slash("edit", "Change a role panel", c.edit, framework.Autocomplete("panel", suggestPanels[editOptions](c))),
			framework.Slash("list", "List this server's role panels", c.list),
			framework.Slash("delete", "Delete a role panel", c.delete, framework.Autocomplete("panel", suggestPanels[deleteOptions](c))),
		).Require(discord.PermissionManageRoles).Ephemeral().Timeout(setupTimeout),
		click(framework.Button(c.toggle)).Thinking(),
		click(framework.Select(c.pick)).ResetMenu(),
		click(framework.Button(c.drop)).Thinking(),
		click(framework.Select(c.tick)).ResetMenu(),
		framework.On(c.reactionAdded).WhileOff(),
		framework.On(c.reactionRemoved).WhileOff(),
	)
}

// stamp is a time in nanoseconds that orders what one process sees: no two are equal.
type stamp int64

func (c *command) now() stamp {
	for {
		last := c.lastStamp.Load()
		if next := max(last+1, c.clock.Now().UnixNano()); c.lastStamp.CompareAndSwap(last, next) {
			return stamp(next)
		}
	}
}

func (c *command) ago(d time.Duration) stamp { return c.now() - stamp(d) }

// locked runs work while no other goroutine or replica holds the name.
func (c *command) locked(ctx context.Context, name string, work func() error) error {
	unlock, err := c.cluster.Lock(ctx, "roles:"+name)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}
