// Command listening is a Buttonwood bot with the features that [peer.Has] describes, and three more:
// "slim" is the listener with a struct of its own, "deaf" gets messages and has no listener, and "roles" is the plugin of that name.
package main

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/bench/internal/peer"
	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func main() {
	own := framework.Plugin{Name: "tally", Commands: []any{func() *tally { return &tally{} }}}
	if peer.Has("cache") {
		own.Commands = []any{func(s *state.State) *tally { return &tally{state: s} }}
	}
	if peer.Has("listener") || peer.Has("slim") || peer.Has("deaf") {
		own.Intents = gateway.IntentGuildMessages | gateway.IntentMessageContent
	}
	plugins := []framework.Plugin{ping.Plugin, spoiler.Plugin, own}
	if peer.Has("roles") {
		plugins = append(plugins, roles.Plugin)
	}
	app.Main(plugins...)
}

type tally struct {
	state *state.State // nil without the cache
	heard atomic.Int64
}

type slimMessage struct {
	Content string `json:"content"`
}

func (t *tally) Setup(framework.ComponentIdGenerator) []framework.Route {
	routes := []framework.Route{framework.Slash("tally", "Say how much the bot has taken in", t.tell)}
	if peer.Has("listener") {
		routes = append(routes, framework.On(func(_ context.Context, m gateway.EventMessageCreate) error { return t.hear(m.Content) }))
	}
	if peer.Has("slim") {
		routes = append(routes, framework.OnEvent(gateway.EventTypeMessageCreate, func(_ context.Context, m slimMessage) error { return t.hear(m.Content) }))
	}
	return routes
}

func (t *tally) hear(content string) error {
	t.heard.Add(int64(len(content)))
	return nil
}

func (t *tally) tell(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	sum := int(t.heard.Load())
	if t.state != nil {
		roles, rolesErr := t.state.Roles(ctx, e.GuildID())
		channels, channelsErr := t.state.Channels(ctx, e.GuildID())
		if err := errors.Join(rolesErr, channelsErr); err != nil {
			return err
		}
		sum += len(roles) + len(channels)
	}
	return e.Say(ctx, strconv.Itoa(sum))
}
