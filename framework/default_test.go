package framework_test

import (
	"context"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type emptyDefault struct{}

func (emptyDefault) Setup(framework.ComponentIdGenerator) []framework.Route {
	type options struct {
		Text string `desc:"What to quote" default:""`
	}
	return []framework.Route{framework.Slash("quote", "Quote a text", func(ctx context.Context, e *framework.SlashEvent, o options) error {
		return e.Say(ctx, "["+o.Text+"]")
	})}
}

func TestAnEmptyDefaultMakesAnOptionOptional(t *testing.T) {
	b := bottest.New(t, framework.Plugin{Name: "quote", Commands: []any{func() emptyDefault { return emptyDefault{} }}})
	b.Owner().Slash("quote", nil).WantText("[]")
}
