package browser_test

import (
	"context"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

type introduction struct{}

func (introduction) Kind() string { return "introduction" }

func (introduction) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("meet", "Say who you are", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
			return e.Ask(ctx, "Who are you?", introduction{}, time.Minute)
		}).Text(),
		framework.Answer(func(ctx context.Context, e *framework.Event, _ introduction, answer discord.Message) error {
			return e.Say(ctx, "Hello, "+answer.Content)
		}),
	}
}

func TestATextCommandAsksAndIsAnswered(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, framework.Plugin{Name: "meet", Commands: []any{func() introduction { return introduction{} }}}))
	page.see(".suggestion", "/meet")
	page.send("@Buttonwood meet")
	page.see(".message", "Who are you?")
	page.send("Ann")
	page.see(".message", "Hello, Ann")
}
