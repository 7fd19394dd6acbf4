// Package wiring holds what passes between the command system and the host that runs it,
// so that none of it has to be part of the public API.
package wiring

import (
	"context"
	"io/fs"
	"log/slog"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards/handover"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

// Services is what the command system stands on.
type Services struct {
	DB      *bun.DB
	Store   *componentstore.Store
	Cluster *cluster.Cluster
	Client  *restclient.Client
	Log     *slog.Logger
	Now     func() time.Time
	// Files holds bot.toml and locales/.
	Files    fs.FS
	DevGuild snowflake.ID
	// DeferAfter is how long an interaction may wait for its handler's first answer; zero means the default.
	DeferAfter time.Duration
	// Trace, if set, is told of every finished interaction and listener.
	Trace func(Trace)
}

// Parts is what the host drives. Calls run one way: no part knows the host.
type Parts struct {
	// Plugins provides the plugins' services and commands, and registers the commands.
	Plugins  fx.Option
	Intake   Intake
	Commands Commands
	Work     Work
	Holder   handover.Holder
	Speaker  *shards.Speaker
	// Permissions returns what the invite link asks for: what the plugins declare, and what their routes require.
	Permissions func() discord.Permissions
}

// Intake takes what the transports receive.
type Intake interface {
	shards.Receiver
	// Serve takes an interaction that came over HTTP. A nil answer stands for 202.
	Serve(ctx context.Context, body []byte) ([]byte, error)
	// Intents returns the gateway intents to ask for, and whether any plugin needs events.
	Intents() (intents gateway.Intents, needed bool)
	// Queued returns how many interactions and events wait for a worker.
	Queued() (interactions, events int)
}

// Commands is the commands that the plugins declare.
type Commands interface {
	// Diff compares them with Discord's.
	Diff(ctx context.Context) ([]commandset.Change, error)
	// Sync makes Discord's match them.
	Sync(ctx context.Context) ([]commandset.Change, error)
}

// Work is all that runs: handlers, listeners and background work.
type Work interface {
	// Start loads shared state and begins the background work.
	Start(ctx context.Context) error
	// Finish keeps answering until the gateway can be let go with no delay to the exit, or ctx ends.
	// It uses pause to hold back the gateway's events, and returns with them held back.
	Finish(ctx context.Context, pause func() (resume func())) (resume func())
	// Stop refuses new work, and waits for running handlers until ctx ends.
	Stop(ctx context.Context) error
	// Settle does all that is due, and returns when nothing is running.
	Settle(ctx context.Context) error
	// NextDue returns the first time after the given one at which background work falls due, as of the last Settle.
	// It is zero if there is none.
	NextDue(after time.Time) time.Time
	// SetSkipping says whether a skip in time is on its way.
	SetSkipping(skipping bool)
}

// assemble is package framework's constructor. That package imports this one, so its Plugin cannot be named here.
var assemble any

// Offer is how package framework makes its constructor known without exporting it.
func Offer[Plugin any](constructor func(Services, []Plugin) (Parts, error)) { assemble = constructor }

// Assemble builds the parts for a list of framework.Plugin.
func Assemble[Plugin any](services Services, plugins []Plugin) (Parts, error) {
	return assemble.(func(Services, []Plugin) (Parts, error))(services, plugins)
}
