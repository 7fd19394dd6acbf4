package main

import (
	"context"
	"fmt"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

// What bots/wide shows.
const (
	panelButtons = 30
	menuOptions  = 25
	// fewMessages have few enough IDs to stay cached, even with a panel's buttons.
	fewMessages = 30
)

type workload struct {
	name    string
	prepare preparation
}

// shortPlan is for the tables that have many rows.
func (b *bench) shortPlan() plan {
	p := b.plan()
	p.duration /= 2
	return p
}

func (b *bench) wideTable() table {
	t := table{name: "wide", title: "Other interactions, over the gateway", headings: []string{"Work", "Database"},
		metrics: []metric{cpuEach, perSecond, peakMemory}}
	for _, w := range []workload{
		{"Click that updates its message", updates},
		{"Select 3 of 25 options", selects},
		{"Open a modal and submit it", modals},
		{"Autocomplete, 25 choices", completions},
		{"Post 40 components, 30 IDs", posts("panel", panelButtons)},
		{"Click among 40 components", clicks("panel", panelButtons)},
		{"Post a 64 KiB payload", posts("large", 1)},
		{"Click on a 64 KiB payload", clicks("large", 1)},
	} {
		for _, e := range b.engines() {
			t.add(b.stage(scene{bot: wideBot, database: e.empty, play: b.shortPlan().of(w.prepare)}), w.name, e.name)
		}
	}
	return t
}

// numbered posts with a command whose components all remember the text that it was given.
func numbered(d *loopback.Discord, name string, ids int) func(context.Context, uint64) (posted, error) {
	return func(ctx context.Context, n uint64) (posted, error) {
		return post(ctx, d, command(n, name, textOption(fmt.Sprint(n))), ids)
	}
}

func posts(name string, ids int) preparation {
	return func(_ context.Context, d *loopback.Discord) (work, error) {
		return posting(numbered(d, name, ids)), nil
	}
}

func clicks(name string, ids int) preparation {
	return func(ctx context.Context, d *loopback.Discord) (work, error) {
		messages, err := postMany(ctx, fewMessages, numbered(d, name, ids))
		return func(ctx context.Context, n uint64) error {
			message, button := n%fewMessages, int(n/fewMessages)%ids
			return wantPrivate(ctx, d, messages[message].click(n, button), fmt.Sprint(message, " ", button))
		}, err
	}
}

func updates(ctx context.Context, d *loopback.Discord) (work, error) {
	messages, err := postMany(ctx, fewMessages, numbered(d, "page", 1))
	return func(ctx context.Context, n uint64) error {
		answer, err := d.Do(ctx, messages[n%fewMessages].click(n, 0))
		if want := fmt.Sprint(n % fewMessages); err == nil && (answer.Type != loopback.Update || answer.Data.Content != want) {
			return wrong(answer, "an update to "+want)
		}
		return err
	}, err
}

func selects(ctx context.Context, d *loopback.Discord) (work, error) {
	messages, err := postMany(ctx, fewMessages, numbered(d, "menu", 1))
	return func(ctx context.Context, n uint64) error {
		menu, first := messages[n%fewMessages], n%(menuOptions-2)
		data := fmt.Sprintf(`{"id":2,"component_type":3,"custom_id":"%s","values":["%d","%d","%d"]}`, menu.customIDs[0], first, first+1, first+2)
		return wantPrivate(ctx, d, menu.use(n, data), fmt.Sprint(n%fewMessages, " ", []uint64{first, first + 1, first + 2}))
	}, err
}

func modals(_ context.Context, d *loopback.Discord) (work, error) {
	return func(ctx context.Context, n uint64) error {
		answer, err := d.Do(ctx, command(n, "form", textOption(fmt.Sprint(n))))
		if err != nil {
			return err
		}
		if answer.Type != loopback.Modal {
			return wrong(answer, "a modal")
		}
		data := fmt.Sprintf(`{"custom_id":"%s","components":[`+
			`{"type":18,"id":1,"component":{"type":4,"id":2,"custom_id":"subject","value":"A question"}},`+
			`{"type":18,"id":3,"component":{"type":4,"id":4,"custom_id":"details","value":"%s"}}]}`, answer.Data.CustomID, secret(n))
		submission := loopback.Action{Type: loopback.ModalSubmit, User: n, Guild: n, Data: data}
		return wantPrivate(ctx, d, submission, fmt.Sprint(n, " A question ", secret(n)))
	}, nil
}

func completions(_ context.Context, d *loopback.Discord) (work, error) {
	return func(ctx context.Context, n uint64) error {
		typing := command(n, "search", fmt.Sprintf(`{"name":"text","type":3,"value":"%d","focused":true}`, n))
		typing.Type = loopback.Autocomplete
		answer, err := d.Do(ctx, typing)
		choices := answer.Data.Choices
		if err == nil && (answer.Type != loopback.Suggestions || len(choices) != 25 || choices[24].Value != fmt.Sprint(n, " 24")) {
			return wrong(answer, "25 choices")
		}
		return err
	}, nil
}
