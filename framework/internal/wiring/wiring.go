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

// Engine is the host's handle on the command system.
type Engine interface {
	// Options provides the plugins' services and commands, and registers the commands.
	Options() fx.Option
	// Start loads shared state and begins the background work.
	Start(ctx context.Context) error
	// Stop refuses new work, and waits for running handlers until ctx ends.
	Stop(ctx context.Context) error
	// Settle does all that is due, and returns when nothing is running.
	Settle(ctx context.Context) error

	// Dispatch takes a gateway event. It never blocks, and keeps data.
	Dispatch(event gateway.EventType, data []byte)
	// Serve takes an interaction that came over HTTP. A nil answer stands for 202.
	Serve(ctx context.Context, body []byte) ([]byte, error)

	// Intents returns the gateway intents to ask for, and whether any plugin needs events.
	Intents() (intents gateway.Intents, needed bool)
	// Permissions returns what the invite link asks for: what the plugins declare, and what their routes require.
	Permissions() discord.Permissions
	// DiffCommands compares the declared commands with Discord's.
	DiffCommands(ctx context.Context) ([]commandset.Change, error)
	// SyncCommands makes Discord's commands match the declared ones.
	SyncCommands(ctx context.Context) ([]commandset.Change, error)
	// Queued returns how many interactions and events wait for a worker.
	Queued() (interactions, events int)
}
