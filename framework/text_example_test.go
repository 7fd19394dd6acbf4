package framework_test

import (
	"context"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

type riddles struct{}

type riddleOptions struct {
	Topic string `desc:"What about" default:"keys"`
}

type riddle struct {
	Solution string `json:"solution"`
}

func (riddle) Kind() string { return "riddles.riddle" }

func (r *riddles) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("riddle", "Get a riddle", r.ask).Text("r"),
		framework.Answer(r.judge),
		framework.OnTimeout(r.giveAway),
	}
}

func (r *riddles) ask(ctx context.Context, e *framework.SlashEvent, o riddleOptions) error {
	return e.Ask(ctx, "What has "+framework.Escape(o.Topic)+" and opens nothing?", riddle{"a piano"}, time.Minute)
}

func (r *riddles) judge(ctx context.Context, e *framework.Event, asked riddle, answer discord.Message) error {
	if framework.Fold(answer.Content) != asked.Solution {
		return e.Ask(ctx, "No. Try again.", asked, time.Minute)
	}
	return e.Say(ctx, "Right!")
}

func (r *riddles) giveAway(ctx context.Context, e *framework.TimeoutEvent, asked riddle) error {
	return e.Say(ctx, "It was "+asked.Solution+".")
}

func ExampleEvent_Ask() {
	t := bottest.NewExample()
	defer t.End()
	b := bottest.New(t, framework.TextPrefix("!"), framework.Plugin{Name: "riddles", Commands: []any{func() *riddles { return &riddles{} }}})
	ann := b.User("ann")
	for _, text := range []string{"!r 88 keys", "a door", "A Piano", b.Mention() + " riddle"} {
		fmt.Println(ann.Post(text).Answer().Text())
	}
	b.Skip(time.Minute)
	fmt.Println(b.LastMessage(b.ChannelID).Text())
	// Output:
	// What has 88 keys and opens nothing?
	// No. Try again.
	// Right!
	// What has keys and opens nothing?
	// It was a piano.
}

type oldPanels struct{ teams map[string]string }

func (p *oldPanels) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.FixedButton("team:*", p.join).Ephemeral()}
}

func (p *oldPanels) join(ctx context.Context, e *framework.ComponentEvent, colour string) error {
	team, known := p.teams[colour]
	if !known {
		return framework.Refuse("That team is gone.")
	}
	return e.Say(ctx, "Welcome to "+team+".")
}
