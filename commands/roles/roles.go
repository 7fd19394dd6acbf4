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
	"net/http"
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

// services are what all parts stand on.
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

	ranks  *ranks.Client
	panels *store
	ids    framework.ComponentIdGenerator
}

type command struct {
	*services
	routes []framework.Route
}

func newCommand(s services, guilds *state.State) *command {
	s.ranks, s.panels = ranks.From(guilds), &store{services: &s}
	granter, poster := &granter{&s}, &poster{&s}
	reactions := &reactions{services: &s, granter: granter}
	upkeep := &upkeep{services: &s, poster: poster, reactions: reactions}

	s.guildWorker("attempts", "role_members WHERE attempt <> 0", granter.settleAttempts)
	reactions.worker = s.guildWorker("reactions", "role_reactions WHERE "+isPending, reactions.applyPending)
	s.panels.repairs = s.guildWorker("repair", "role_panels WHERE redraw <> 0 UNION SELECT guild_id FROM role_panels WHERE behind <> 0", upkeep.repair)
	upkeep.unrecorded = framework.NewWorker(s.Background, framework.Work[snowflake.ID]{Name: "roles.unrecorded", Run: upkeep.fallBehind, LongestRest: time.Minute})
	framework.NewWorker(s.Background, framework.Work[struct{}]{Name: "roles.sweep", Run: upkeep.sweep, Every: time.Hour})

	manager, clicks := &manager{poster}, &clicks{granter}
	return &command{&s, slices.Concat(manager.routes(), clicks.routes(), upkeep.routes())}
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
			if refused(err) || errors.Is(err, publisher.ErrFull) { // for the guild's managers to mend, and no fault of the bot
				return framework.Refuse(err.Error())
			}
			return err
		},
	})
}

// problem is a refusal that has yet to be put into someone's language.
type problem struct {
	key  string
	args framework.Args
}

func (p *problem) Error() string { return p.key }

func refuse(key string, args framework.Args) error { return &problem{"roles." + key, args} }

var errNoPanel = refuse("gone", nil)

// explain is middleware that turns what the user can understand or mend into a refusal.
func explain(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
	err := next(ctx)
	if p := problemIn(err); p != nil {
		return framework.Refuse(e.T(p.key, p.args))
	}
	return err
}

// problemIn returns what people can be told of err, or nil.
func problemIn(err error) *problem {
	if unfit, ok := errors.AsType[*ranks.UnfitError](err); ok {
		err = refuse("unsafe."+string(unfit.Reason), framework.Args{
			"Role": framework.Escape(unfit.Role.Name), "Permissions": framework.PermissionNames(unfit.Powers), "Channel": discord.ChannelMention(unfit.Channel),
		})
	} else if errors.Is(err, publisher.ErrFull) {
		err = refuse("log_full", nil)
	} else if rest.IsJSONErrorCode(err, rest.JSONErrorCodeTwoFactorRequired) {
		return &problem{key: "framework.obstacle.two_factor"}
	}
	p, _ := errors.AsType[*problem](err)
	return p
}

// refused reports whether we or Discord have said no, as opposed to a failure.
func refused(err error) bool {
	return rejected(err) || errors.As(err, new(*problem)) || errors.As(err, new(*ranks.UnfitError))
}

// deleted reports whether Discord says that a panel's message no longer exists.
func deleted(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownMessage, rest.JSONErrorCodeUnknownChannel)
}

func forbidden(err error) bool {
	return rest.IsJSONErrorCode(err, rest.JSONErrorCodeMissingAccess, rest.JSONErrorCodeLackPermissionsToPerformAction)
}

// rejected reports whether Discord refused the request itself: it took no effect, and would be refused again.
func rejected(err error) bool {
	answer, ok := errors.AsType[*rest.Error](err)
	return ok && answer.Response != nil &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}, answer.Response.StatusCode)
}
