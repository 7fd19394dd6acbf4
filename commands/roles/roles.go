// Package roles posts panels from which members take their own roles, by buttons, a menu or reactions.
//
// The manager answers /roles. It keeps each panel in the store, and has the poster show it. Clicks and reactions become
// uses, which the granter carries out. Upkeep follows what happens to the panels' roles, messages and channels.
package roles

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"slices"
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
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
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
	Intents:     gateway.IntentGuilds | gateway.IntentGuildMessageReactions,
	Permissions: discord.PermissionManageRoles | discord.PermissionViewChannel | discord.PermissionSendMessages |
		discord.PermissionSendMessagesInThreads | discord.PermissionEmbedLinks | discord.PermissionReadMessageHistory |
		discord.PermissionAddReactions | discord.PermissionUseExternalEmojis | discord.PermissionManageMessages,
	Migrations:   migrations,
	Translations: locales,
}

// services are what all parts get from the framework.
type services struct {
	fx.In `ignore-unexported:"true"`

	Rest       rest.Rest
	DB         *bun.DB
	Log        *slog.Logger
	System     *framework.CommandSystem
	Background *framework.Background
	Cluster    framework.Cluster
	Clock      framework.Clock
	Audit      *auditlog.Log `optional:"true"`

	ranks *ranks.Client
	ids   framework.ComponentIdGenerator
}

type command struct {
	*services
	routes []framework.Route
}

func newCommand(s services, guilds *state.State) *command {
	s.ranks = ranks.From(guilds)
	panels := &store{services: &s}
	poster, granter := &poster{&s, panels}, newGranter(&s)
	reactions := newReactions(&s, panels, granter)
	return &command{&s, slices.Concat(
		(&manager{&s, panels, poster, reactions}).routes(),
		(&clicks{&s, panels, granter}).routes(),
		newUpkeep(&s, panels, poster, reactions).routes(),
	)}
}

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	return c.routes
}

// now is the time as it is stored, in nanoseconds.
func (s *services) now() int64 { return s.Clock.Now().UnixNano() }

// locked runs work while no other goroutine or replica holds the name.
func (s *services) locked(ctx context.Context, name string, work func() error) error {
	unlock, err := s.Cluster.Lock(ctx, "roles:"+name)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// guildWorker runs work for each guild that has such rows and the plugin on. So any replica takes up what failed,
// or what another left unfinished.
func (s *services) guildWorker(name, rows string, work func(context.Context, snowflake.ID) error) *framework.Worker[snowflake.ID] {
	return framework.NewWorker(s.Background, framework.Work[snowflake.ID]{
		Name: "roles." + name, AtOnce: 16,
		Due: func(ctx context.Context, _ time.Time) (guilds []snowflake.ID, _ time.Time, _ error) {
			err := s.DB.NewRaw("SELECT DISTINCT guild_id FROM "+rows).Scan(ctx, &guilds)
			return slices.DeleteFunc(guilds, func(guild snowflake.ID) bool { return !s.System.Enabled(guild, pluginName) }), time.Time{}, err
		},
		Run: func(ctx context.Context, guild snowflake.ID) error {
			err := work(ctx, guild)
			if rejected(err) || errors.Is(err, publisher.ErrFull) { // for the guild's managers to mend, and no fault of the bot
				return framework.Refuse(err.Error())
			}
			return err
		},
	})
}

// despiteStop returns a context for what must be written although ctx has ended.
func despiteStop(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 20*time.Second)
}
