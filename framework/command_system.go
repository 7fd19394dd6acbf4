package framework

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/commandset"
	"github.com/buttonwood-go/buttonwood/framework/internal/expiry"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

// Handlers mostly wait on Discord, so there can be many. The queues bound memory under overload.
const (
	handlerWorkers  = 1024
	handlerQueue    = 8192
	listenerWorkers = 1024
	listenerQueue   = 32768
)

// CommandSystem routes every interaction and event to its handler. A plugin asks for it
// to reload the bot, to switch plugins, or to translate outside a handler.
type CommandSystem struct {
	services wiring.Services
	plugins  []Plugin
	parser   ComponentIdParser
	syncer   *commandset.Syncer
	switches *switchboard
	disabler *expiry.Disabler

	table     atomic.Pointer[table]
	config    atomic.Pointer[configuration]
	reloading sync.Mutex

	seen       recentIDs
	handlers   *workers.Fair
	listeners  *workers.Ordered
	apologies  *workers.Fair
	stuckHooks stuckRuns
	background *Background
	activity   workers.Activity

	// handling is the parent of every handler's context.
	handling     context.Context
	stopHandling context.CancelFunc
}

// NewEngine builds a command system for the plugins, and returns the controls that run it.
// It is how packages app and bottest get theirs; a bot has no use for it.
func NewEngine(services wiring.Services, plugins []Plugin) (wiring.Engine, error) {
	services.DeferAfter = cmp.Or(services.DeferAfter, defaultDeferAfter)
	s := &CommandSystem{
		services: services,
		plugins:  slices.Clone(plugins),
		parser:   ComponentIdParser{services.Store},
		syncer: &commandset.Syncer{
			Rest: services.Client, DB: services.DB, ApplicationID: services.Client.ApplicationID(), DevGuild: services.DevGuild, Log: services.Log,
		},
		switches: newSwitchboard(services.DB, services.Cluster),
		disabler: &expiry.Disabler{Store: services.Store, Client: services.Client, Cluster: services.Cluster, Log: services.Log},
	}
	if err := report(checkPlugins(s.plugins)); err != nil {
		return nil, err
	}
	config, err := s.readFiles()
	if err != nil {
		return nil, err
	}
	s.config.Store(config)
	s.handlers = workers.NewFair(workers.FairConfig{Workers: handlerWorkers, Queue: handlerQueue})
	s.apologies = workers.NewFair(workers.FairConfig{Workers: handlerWorkers, Queue: handlerQueue})
	s.listeners = workers.NewOrdered(listenerWorkers, listenerQueue)
	s.handling, s.stopHandling = context.WithCancel(context.Background())
	s.background = &Background{system: s}
	s.background.ctx, s.background.cancel = context.WithCancel(context.Background())
	return engine{s}, nil
}

// Plugins returns the bot's plugins, in the order in which it lists them.
func (s *CommandSystem) Plugins() []Plugin { return slices.Clone(s.plugins) }

// Enabled reports whether the plugin is switched on in the guild. Outside a guild, all are.
func (s *CommandSystem) Enabled(guild snowflake.ID, plugin string) bool {
	return s.switches.on(guild, plugin) || !s.switchable(plugin)
}

// SetEnabled switches a plugin on or off in a guild, on every replica. While it is off its commands and
// components say so, and its listeners do not hear of that guild. None of its data is touched.
func (s *CommandSystem) SetEnabled(ctx context.Context, guild snowflake.ID, plugin string, on bool) error {
	if guild == 0 || !s.switchable(plugin) {
		return fmt.Errorf("switch plugin %q: it takes a guild, and a plugin of this bot that is not essential", plugin)
	}
	return s.switches.set(ctx, guild, plugin, on)
}

func (s *CommandSystem) switchable(name string) bool {
	return slices.ContainsFunc(s.plugins, func(p Plugin) bool { return p.Name == name && !p.Essential })
}

func (s *CommandSystem) trace(trace wiring.Trace) {
	if s.services.Trace != nil {
		s.services.Trace(trace)
	}
}
