package framework_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestADeadlineDisablesComponentsEvenAfterARestart(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, plugin(func(ids generator) routes {
			post := func(limit time.Duration) func(context.Context, slash) error {
				return func(ctx context.Context, e slash) error {
					timed := discord.NewPrimaryButton("Timed", ids.With(framework.Policy{Lifespan: framework.Within(limit)}).Generate(note{"timed"}))
					return e.Reply(ctx, discord.NewMessageCreateV2(discord.NewContainer(
						discord.NewSection(discord.NewTextDisplay("Hurry")).WithAccessory(timed),
						discord.NewActionRow(discord.NewPrimaryButton("Lasting", ids.Generate(note{"lasting"}))),
					)))
				}
			}
			return routes{framework.Button(echoNote), command("private", post(2*time.Minute)).Ephemeral(), command("public", post(30*day))}
		}))
		ann := b.User("ann")
		private, public := ann.Slash("private"), ann.Slash("public")
		ann.Click(private, "Timed").WantText("timed")
		b.Restart()
		b.Skip(3 * time.Minute)
		equal(t, "private one disabled", private.Component("Timed").Disabled, true)
		forgeClick(ann, private, private.Component("Timed").CustomID).WantContains("expired")
		ann.Click(private, "Lasting").WantText("lasting")

		b.Skip(25 * day) // past the idle limit, but not past the deadline
		ann.Click(public, "Timed").WantText("timed")
		b.Inject(emulator.Fault{Route: emulator.RouteEditMessage, Times: 1, Status: 503})
		b.Skip(6 * day)
		equal(t, "public one disabled", public.Component("Timed").Disabled, true)
		equal(t, "its neighbour disabled", public.Component("Lasting").Disabled, false)
	})
}

// quiz posts a timed button beside a lasting one, and can replace both in each way that a bot edits a message.
type quiz struct {
	ids    generator
	store  *componentstore.Store
	posted chan<- discord.Interaction
	timeUp <-chan struct{}
}

func (q *quiz) Setup(ids generator) routes {
	q.ids = ids
	return routes{
		framework.Button(func(ctx context.Context, e click, _ note) error { return e.Update(ctx, q.results()) }),
		command("post", q.post),
		command("post-and-edit", func(ctx context.Context, e slash) error {
			if err := q.post(ctx, e); err != nil {
				return err
			}
			<-q.timeUp
			return e.EditReply(ctx, q.results())
		}),
	}
}

func (q *quiz) post(ctx context.Context, e slash) error {
	timed := q.ids.With(framework.Policy{Lifespan: framework.Within(time.Minute)})
	if err := e.Reply(ctx, buttons(timed, "Timed").AddActionRow(discord.NewPrimaryButton("Lasting", q.ids.Generate(note{})))); err != nil {
		return err
	}
	interaction, err := e.Full()
	err = errors.Join(err, q.store.Flush(ctx)) // so that the replica that disables knows the message
	q.posted <- interaction
	return err
}

func (q *quiz) results() discord.MessageUpdate {
	return discord.MessageUpdate{Components: new(buttons(q.ids, "Results").Components)}
}

func TestDisablingAComponentUndoesNoEdit(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		for _, way := range []string{"Update", "EditReply", "UpdateMessage", "UpdateInteractionResponse"} {
			t.Run(way, func(t *testing.T) {
				timeUp, posts := make(chan struct{}), make(chan discord.Interaction, 1)
				var q *quiz
				var api rest.Rest
				b := config.New(t, framework.Plugin{Name: "quiz", Commands: []any{func(store *componentstore.Store, client rest.Rest) *quiz {
					q, api = &quiz{store: store, posted: posts, timeUp: timeUp}, client
					return q
				}}})
				ann := b.User("ann").NoWait()
				name := "post"
				if way == "EditReply" {
					name = "post-and-edit"
				}
				post, posted := ann.Slash(name), <-posts

				// The disabler has read the message, and is slow to write it back.
				slow := b.Inject(emulator.Fault{Route: "GET /webhooks/{application}/{token}/messages/{message}", Times: 1, Applied: true, Delay: 200 * time.Millisecond})
				b.Discord.Skip(2 * time.Minute)
				<-slow.Struck()
				close(timeUp)
				switch way {
				case "Update":
					ann.Click(post, "Lasting")
				case "UpdateMessage":
					_, err := api.UpdateMessage(posted.Channel().ID(), snowflake.ID(post.ID()), q.results())
					must(t, err)
				case "UpdateInteractionResponse":
					_, err := api.UpdateInteractionResponse(posted.ApplicationID(), posted.Token(), q.results())
					must(t, err)
				}
				b.Settle()
				equal(t, "the new button disabled", post.Component("Results").Disabled, false)
			})
		}
	})
}
