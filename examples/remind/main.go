// Command remind shows delayed jobs: /remind pings its user later, even if the bot is restarted meanwhile.
package main

import (
	"context"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
)

func main() { app.Main(jobs.Plugin, plugin) }

var plugin = framework.Plugin{
	Name: "remind", Requires: []string{"jobs"}, Commands: []any{newCommand},
	Permissions: discord.PermissionViewChannel | discord.PermissionSendMessages | discord.PermissionSendMessagesInThreads,
}

type command struct {
	rest  rest.Rest
	queue *jobs.Queue
	clock framework.Clock
	ids   framework.ComponentIdGenerator
}

func newCommand(client rest.Rest, queue *jobs.Queue, clock framework.Clock) *command {
	c := &command{rest: client, queue: queue, clock: clock}
	jobs.Handle(queue, c.deliver)
	return c
}

type options struct {
	In   time.Duration `desc:"How long from now, such as 10m, 1h30m or 2d"`
	Text string        `desc:"What to remind you of" max:"1000"`
}

type reminder struct {
	Request snowflake.ID `json:"request"`
	Channel snowflake.ID `json:"channel"`
	User    snowflake.ID `json:"user"`
	Text    string       `json:"text"`
}

func (reminder) Kind() string { return "remind.deliver" }

type cancellation struct {
	Job jobs.ID `json:"job"`
}

func (cancellation) Kind() string { return "remind.cancel" }

func (c *command) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	c.ids = ids
	return []framework.Route{
		framework.Slash("remind", "Get a reminder in this channel", c.schedule).Ephemeral().RequireBot(discord.PermissionSendMessages),
		framework.Button(c.cancel),
	}
}

func (c *command) schedule(ctx context.Context, e *framework.SlashEvent, o options) error {
	if o.In <= 0 {
		return framework.Refuse("Pick a time in the future.")
	}
	when := c.clock.Now().Add(o.In)
	job, err := c.queue.At(ctx, when, reminder{Request: e.ID(), Channel: e.ChannelID(), User: e.User().ID, Text: o.Text})
	if err != nil {
		return err
	}
	ids := c.ids.With(framework.Policy{OnlyUser: e.User().ID, Lifespan: framework.Within(o.In)})
	text := "I'll remind you " + discord.FormattedTimestampMention(when.Unix(), discord.TimestampStyleRelative) + "."
	return e.Reply(ctx, discord.MessageCreate{Content: text}.AddActionRow(discord.NewSecondaryButton("Cancel", ids.Generate(cancellation{job}))))
}

func (c *command) cancel(ctx context.Context, e *framework.ComponentEvent, p cancellation) error {
	cancelled, err := c.queue.Cancel(ctx, p.Job)
	if err != nil {
		return err
	}
	if !cancelled {
		return e.Finish(ctx, "That reminder is no longer waiting.")
	}
	return e.Finish(ctx, "Cancelled.")
}

func (c *command) deliver(ctx context.Context, r reminder) error {
	_, err := c.rest.CreateMessage(r.Channel, discord.MessageCreate{
		Content:         discord.UserMention(r.User) + " Reminder: " + r.Text,
		AllowedMentions: &discord.AllowedMentions{Users: []snowflake.ID{r.User}},
		// A job can run twice. For a few minutes, Discord drops a second message with the same nonce.
		Nonce: r.Request.String(), EnforceNonce: true,
	}, rest.WithCtx(ctx))
	if rest.IsJSONErrorCode(err, rest.JSONErrorCodeUnknownChannel) {
		return jobs.GiveUp(err)
	}
	return err
}
