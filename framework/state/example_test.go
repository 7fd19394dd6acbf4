package state_test

import (
	"context"
	"fmt"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

var watchPlugin = framework.Plugin{
	Name:     "watch",
	Intents:  gateway.IntentGuildMessages | gateway.IntentMessageContent,
	Commands: []any{func(s *state.State) *watch { return &watch{s} }},
}

type watch struct{ state *state.State }

func (w *watch) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.On(w.posted).OrderBy(framework.PerUser),
		framework.OnChange(w.deleted),
	}
}

func (w *watch) posted(ctx context.Context, e gateway.EventMessageCreate) error {
	channel, err := w.state.Channel(ctx, e.ChannelID)
	if err == nil {
		fmt.Printf("%s in #%s: %s\n", e.Author.Username, channel.Name(), e.Content)
	}
	return err
}

func (w *watch) deleted(_ context.Context, _ gateway.EventMessageDelete, old *discord.Message) error {
	if old != nil {
		fmt.Println("deleted:", old.Content)
	}
	return nil
}

func Example() {
	t := bottest.NewExample()
	defer t.End()
	b := bottest.New(t, watchPlugin)
	b.Delete(b.User("ann").Post("Hello"))
	// Output:
	// ann in #general: Hello
	// deleted: Hello
}
