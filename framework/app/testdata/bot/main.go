// Command bot is the bot of package app's tests. EXTRA_PLUGINS names the plugins that it has besides probe and spoiler.
package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/roles"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

//go:embed migrations
var migrations embed.FS

var extras = map[string]framework.Plugin{
	"roles":     roles.Plugin,
	"jobs":      jobs.Plugin,
	"publisher": publisher.Plugin,
	"later":     {Name: "later", Requires: []string{"jobs"}, Commands: []any{newLater}},
	"echo":      {Name: "echo", Intents: gateway.IntentGuildMessages | gateway.IntentMessageContent, Commands: []any{newEcho}},
	"quiz":      {Name: "quiz", Commands: []any{func() quiz { return quiz{} }}},
	"census":    {Name: "census", Subcommands: []framework.Subcommand{{Name: "count", Help: "Count a table's rows.", New: newCount}}},
	"usurper":   {Name: "usurper", Subcommands: []framework.Subcommand{{Name: "doctor", New: newCount}}},
	"broken":    {Name: "broken", Requires: []string{"absent"}},
}

func main() {
	plugins := []framework.Plugin{
		spoiler.Plugin,
		{Name: "probe", Commands: []any{newProbe}, Migrations: migrations, Permissions: discord.PermissionSendMessages},
	}
	for name := range strings.FieldsSeq(os.Getenv("EXTRA_PLUGINS")) {
		plugins = append(plugins, extras[name])
	}
	app.Main(plugins...)
}

func newCount(db *bun.DB) framework.SubcommandFunc {
	return func(ctx context.Context, args []string) error {
		rows, err := db.NewSelect().Table(args[0]).Count(ctx)
		fmt.Println(rows, args)
		return err
	}
}

func post(ctx context.Context, client rest.Rest, channel snowflake.ID, text string) error {
	_, err := client.CreateMessage(channel, discord.MessageCreate{Content: text}, rest.WithCtx(ctx))
	return err
}

type probe struct {
	rest rest.Rest
	ids  framework.ComponentIdGenerator
}

func newProbe(client rest.Rest) *probe { return &probe{rest: client} }

type offer struct{ Token string }

func (offer) Kind() string { return "probe.offer" }

func (p *probe) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	p.ids = ids
	return []framework.Route{
		framework.Slash("relay", "Post a message, then answer", p.relay),
		framework.Slash("offer", "Show a button with a deadline", p.offer).Ephemeral().RequireBot(discord.PermissionEmbedLinks),
		framework.Button(func(ctx context.Context, e *framework.ComponentEvent, _ offer) error { return e.Say(ctx, "taken") }),
	}
}

// relay lasts for as long as a test holds its request.
func (p *probe) relay(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	if err := post(ctx, p.rest, e.ChannelID(), "relayed"); err != nil {
		return err
	}
	return e.Say(ctx, "done")
}

// offer's deadline has the store keep the interaction's token.
func (p *probe) offer(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
	ids := p.ids.With(framework.Policy{Lifespan: framework.Within(10 * time.Minute), SingleUse: true})
	return e.Reply(ctx, discord.MessageCreate{Content: "An offer"}.AddActionRow(discord.NewPrimaryButton("Take", ids.Generate(offer{"hunter2"}))))
}

type later struct{ queue *jobs.Queue }

type reminder struct{ Channel snowflake.ID }

func (reminder) Kind() string { return "later.reminder" }

func newLater(queue *jobs.Queue, client rest.Rest) *later {
	jobs.Handle(queue, func(ctx context.Context, r reminder) error { return post(ctx, client, r.Channel, "reminded") })
	return &later{queue}
}

func (l *later) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Slash("later", "Post in an hour", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
		_, err := l.queue.After(ctx, time.Hour, reminder{e.ChannelID()})
		return err
	})}
}

type quiz struct{}

func (quiz) Kind() string { return "quiz.question" }

func (quiz) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.Answer(func(context.Context, *framework.Event, quiz, discord.Message) error { return nil })}
}

type echo struct{ rest rest.Rest }

func newEcho(client rest.Rest) *echo { return &echo{client} }

func (e *echo) Setup(framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{framework.On(func(ctx context.Context, event gateway.EventMessageCreate) error {
		if event.Author.Bot {
			return nil
		}
		return post(ctx, e.rest, event.ChannelID, "echo: "+event.Content)
	})}
}
