package jobs_test

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
)

type brew struct {
	Tea string `json:"tea" desc:"Which tea"`
}

func (brew) Kind() string { return "tea.brew" }

type kettle struct {
	queue *jobs.Queue
}

func newKettle(queue *jobs.Queue) *kettle {
	k := &kettle{queue: queue}
	jobs.Handle(queue, k.pour)
	return k
}

func (k *kettle) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("brew", "Brew some tea", k.start)}
}

func (k *kettle) start(ctx context.Context, e *framework.SlashEvent, b brew) error {
	if _, err := k.queue.After(ctx, 4*time.Minute, b); err != nil {
		return err
	}
	return e.Say(ctx, "Brewing.")
}

func (k *kettle) pour(_ context.Context, b brew) error {
	fmt.Println("The", b.Tea, "is ready.")
	return nil
}

func ExampleHandle() {
	t := bottest.NewExample()
	defer t.End()
	b := bottest.New(t, jobs.Plugin, framework.Plugin{Name: "tea", Requires: []string{"jobs"}, Commands: []any{newKettle}})

	fmt.Println(b.User("ann").Slash("brew", bottest.Options{"tea": "oolong"}).Text())
	b.Restart()
	b.Skip(4 * time.Minute)
	// Output:
	// Brewing.
	// The oolong is ready.
}

func ExampleQueue_Cron() {
	chores := framework.Plugin{Name: "chores", Requires: []string{"jobs"}, Options: fx.Invoke(func(queue *jobs.Queue) {
		queue.Cron("chores.bins", "CRON_TZ=Europe/London 0 19 * * SUN", func(context.Context) error {
			fmt.Println("Put the bins out.")
			return nil
		})
	})}

	t := bottest.NewExample()
	defer t.End()
	bottest.New(t, jobs.Plugin, chores).Skip(8 * 24 * time.Hour)
	// Output: Put the bins out.
}
