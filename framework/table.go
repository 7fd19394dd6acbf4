package framework

import (
	"cmp"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// route is a declaration in its place: with its plugin, its full name and all the rules that it inherits.
type route struct {
	declaration
	plugin *Plugin
	// textLeaves are the commands at or below this one that take text.
	textLeaves []*route

	// Autocomplete is counted apart, so that it cannot take its command down.
	stuck, stuckSuggesting stuckRuns
	door                   door
}

// noRoute stands in until an interaction's route is known.
var noRoute = &route{plugin: corePlugin}

// takes reports whether the route is for this kind of component, which a reused kind need not be.
func (r *route) takes(in *wire.Interaction) bool {
	switch {
	case in.Type == discord.InteractionTypeModalSubmit:
		return r.kind == modalRoute
	case in.Data.ComponentType == discord.ComponentTypeButton:
		return r.kind == buttonRoute
	}
	return r.kind == selectRoute
}

type commandKey struct {
	commandType discord.ApplicationCommandType
	path        string
	guild       snowflake.ID
}

// table finds routes. It is built once, and never changed after.
type table struct {
	topLevel   []*route
	commands   map[commandKey]*route
	components map[string]*route
	listeners  map[gateway.EventType][]*route
	errorHooks []ErrorHook
	botNeeds   discord.Permissions
	// intents are those that the routes need, whatever their plugins declare.
	intents gateway.Intents

	fixed             []*route
	answers, timeouts map[string]*route
	phrases           map[phrase]*route
	// openings are the words after which a phrase may go on.
	openings map[string]bool
	prefix   func(guild snowflake.ID) string
}

// command returns the route of a command or its autocomplete: the guild's own if there is one, else the global one.
func (t *table) command(in *wire.Interaction) *route {
	if in.Type != discord.InteractionTypeApplicationCommand && in.Type != discord.InteractionTypeAutocomplete {
		return noRoute
	}
	path, _ := in.Data.Path()
	commandType := cmp.Or(in.Data.Type, discord.ApplicationCommandTypeSlash)
	found := cmp.Or(t.commands[commandKey{commandType, path, in.Data.GuildID}], t.commands[commandKey{commandType, path, 0}])
	if found == nil || found.kind == groupRoute {
		return noRoute
	}
	return found
}
