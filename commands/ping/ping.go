// Package ping is the smallest plugin: /ping shows that the bot answers, and how quickly its gateway does.
package ping

import (
	"context"
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Plugin adds /ping.
var Plugin = framework.Plugin{Name: "ping", Description: "Shows that the bot answers.", Commands: []any{newCommand}}

type command struct{ gateway *framework.Gateway }

func newCommand(gateway *framework.Gateway) command { return command{gateway} }

func (c command) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("ping", "Check that the bot answers", c.ping)}
}

func (c command) ping(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	measuring, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if latency, err := c.gateway.Latency(measuring, e.GuildID()); err == nil && latency > 0 {
		return e.Say(ctx, fmt.Sprintf("Pong! Gateway latency: %d ms.", latency.Milliseconds()))
	}
	return e.Say(ctx, "Pong!") // over HTTP there may be no gateway to measure
}
