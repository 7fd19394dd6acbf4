// Package ping is the smallest plugin: /ping shows that the bot answers.
package ping

import (
	"context"

	"github.com/buttonwood-go/buttonwood/framework"
)

// Plugin adds /ping.
var Plugin = framework.Plugin{Name: "ping", Description: "Shows that the bot answers.", Commands: []any{newCommand}}

type command struct{}

func newCommand() command { return command{} }

func (c command) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("ping", "Check that the bot answers", c.ping)}
}

func (command) ping(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	return e.Say(ctx, "Pong!")
}
