// Command poll shows a table of one's own, and clicks that take turns: each member has one vote, and may change it.
package main

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

func main() { app.Main(plugin) }

//go:embed migrations
var migrations embed.FS

var plugin = framework.Plugin{Name: "poll", Commands: []any{newPoll}, Migrations: migrations}

type poll struct {
	db  *bun.DB
	ids framework.ComponentIdGenerator
}

func newPoll(db *bun.DB) *poll { return &poll{db: db} }

type options struct {
	Question string `desc:"What to ask" max:"300"`
	Answers  string `desc:"Two to five answers, with commas between" max:"400"`
}

type ballot struct {
	Question string   `json:"question"`
	Answers  []string `json:"answers"`
	Choice   int      `json:"choice"`
}

func (ballot) Kind() string { return "poll.vote" }

func (b ballot) text(totals map[int]int) string {
	lines := []string{framework.Escape(b.Question)}
	for choice, answer := range b.Answers {
		lines = append(lines, fmt.Sprintf("%s: %d", framework.Escape(answer), totals[choice]))
	}
	return strings.Join(lines, "\n")
}

func (p *poll) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	p.ids = ids
	// Without OneAtATime, older totals could reach Discord after newer ones.
	return []framework.Route{framework.Slash("poll", "Start a poll", p.open), framework.Button(p.vote).OneAtATime()}
}

func (p *poll) open(ctx context.Context, e *framework.SlashEvent, o options) error {
	b := ballot{Question: o.Question}
	for answer := range strings.SplitSeq(o.Answers, ",") {
		if answer = strings.TrimSpace(answer); answer != "" && !slices.Contains(b.Answers, answer) {
			b.Answers = append(b.Answers, answer)
		}
	}
	if len(b.Answers) < 2 || len(b.Answers) > 5 {
		return framework.Refuse("Give two to five different answers, with commas between them.")
	}
	var buttons []discord.InteractiveComponent
	for choice, answer := range b.Answers {
		b.Choice = choice
		buttons = append(buttons, discord.NewPrimaryButton(fmt.Sprintf("%.80s", answer), p.ids.Generate(b)))
	}
	return e.Reply(ctx, discord.MessageCreate{Content: b.text(nil)}.AddActionRow(buttons...))
}

func (p *poll) vote(ctx context.Context, e *framework.ComponentEvent, b ballot) error {
	_, err := p.db.ExecContext(ctx, `INSERT INTO poll_votes (message_id, user_id, choice) VALUES (?, ?, ?)
		ON CONFLICT (message_id, user_id) DO UPDATE SET choice = excluded.choice`, e.MessageID(), e.User().ID, b.Choice)
	if err != nil {
		return err
	}
	var choices, counts []int
	err = p.db.NewRaw(`SELECT choice, count(*) FROM poll_votes WHERE message_id = ? GROUP BY choice`, e.MessageID()).Scan(ctx, &choices, &counts)
	if err != nil {
		return err
	}
	totals := map[int]int{}
	for i, choice := range choices {
		totals[choice] = counts[i]
	}
	return e.Update(ctx, discord.MessageUpdate{Content: new(b.text(totals))})
}
