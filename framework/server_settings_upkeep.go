package framework

import (
	"context"
	"fmt"
	"sync"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/config/serversettings"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/ranks"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

// settingsWatcher owns the listeners that follow channels and roles. Unlike those of corePlugin, they call for a gateway.
var settingsWatcher = &Plugin{Name: "server settings", Essential: true, Intents: gateway.IntentGuilds}

// serverSettings is the servers' settings of all plugins.
type serverSettings struct {
	store *serversettings.Store
	// follow reads them, once. That is done as the bot is built, so that a [Subcommand] has them too.
	follow func() error

	mu       sync.Mutex
	mistakes []error
}

func newServerSettings(s *CommandSystem, background *Background) *serverSettings {
	all := &serverSettings{store: serversettings.New(s.services.DB, s.services.Cluster)}
	for _, plugin := range s.plugins {
		if plugin.ServerSettings.of == nil {
			continue
		}
		declared, mistakes := bind.NewSettings(plugin.ServerSettings.of)
		if table := all.store.Declare(plugin.Name, declared); len(mistakes) == 0 {
			if err := table.Get(0).Validate(); err != nil {
				mistakes = append(mistakes, fmt.Errorf("Validate must accept the defaults and unset values, with which each server begins: %w", err))
			}
		}
		for _, err := range mistakes {
			all.mistake(fmt.Errorf("plugin %s: ServerSettings: %w", plugin.Name, err))
		}
	}
	all.follow = sync.OnceValue(func() error {
		if len(all.store.Tables) == 0 {
			return nil
		}
		stop, err := all.store.Follow(background.Context())
		context.AfterFunc(background.Context(), stop)
		background.OnSettle(all.store.Refresh)
		return err
	})
	return all
}

// mistake notes one for the start to report.
func (s *serverSettings) mistake(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.mistakes) < 100 { // a handler may call Needs, long after the start
		s.mistakes = append(s.mistakes, err)
	}
}

// keepServerSettings adds what the declared settings need: permissions, and word of deletions and of roles that gain power.
func (a *assembly) keepServerSettings(builder *tableBuilder) {
	settings, refers, grants := a.system.settings, false, false
	if err := settings.follow(); err != nil {
		settings.mistake(err)
	}
	builder.mistakes = append(builder.mistakes, settings.mistakes...)
	for _, table := range settings.store.Tables {
		for _, setting := range table.Fields {
			refers = refers || setting.Kind != ""
			if setting.Posts {
				builder.botNeeds |= discord.PermissionViewChannel | discord.PermissionSendMessages | discord.PermissionSendMessagesInThreads
			}
			if setting.Grants {
				builder.botNeeds, grants = builder.botNeeds|discord.PermissionManageRoles, true
			}
		}
	}
	if !refers {
		return
	}
	mirror := a.listeners.state.Use()
	after := func(name string, check func(context.Context, snowflake.ID) error, events ...gateway.EventType) {
		worker := NewWorker(a.background, Work[snowflake.ID]{Name: settingsWatcher.Name + ": " + name, AtOnce: 2, Run: check})
		for _, event := range append(events, shards.EventsMissed) {
			builder.add(settingsWatcher, OnEvent(event, func(_ context.Context, in missedEvents) error {
				if settings.store.Refers(in.GuildID) {
					worker.Wake(in.GuildID)
				}
				return nil
			}))
		}
	}
	after("deletions", func(ctx context.Context, guild snowflake.ID) error {
		return settings.store.ForgetDeleted(Bulk(ctx), mirror, guild)
	}, gateway.EventTypeChannelDelete, gateway.EventTypeThreadDelete, gateway.EventTypeGuildRoleDelete)
	if grants {
		after("handouts", func(ctx context.Context, guild snowflake.ID) error {
			return settings.store.WithholdPowerful(ctx, ranks.From((*state.State)(mirror)), guild)
		}, gateway.EventTypeGuildRoleUpdate, gateway.EventTypeChannelCreate, gateway.EventTypeChannelUpdate, gateway.EventTypeChannelDelete)
	}
}
