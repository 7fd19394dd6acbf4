package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

// hotMessages is how many messages the hot clicks go to. Their IDs fit the default cache.
const hotMessages = 500

// command is the nth use of a slash command. Options is a list in JSON, without its brackets.
func command(n uint64, name, options string) loopback.Action {
	return loopback.Action{Type: loopback.Command, User: n, Guild: n,
		Data: fmt.Sprintf(`{"id":"1260000000000000001","name":"%s","type":1,"options":[%s]}`, name, options)}
}

func textOption(text string) string { return `{"name":"text","type":3,"value":"` + text + `"}` }

// secretTail follows a number in each spoiler, which makes about 100 bytes.
const secretTail = ": the butler did it, in the library, with a candlestick that nobody had thought to dust."

func secret(n uint64) string { return fmt.Sprint(n, secretTail) }

// posted is a message that a bot has shown.
type posted struct {
	guild     uint64
	message   string
	customIDs []string
}

// post runs the command, which must answer in public with so many custom IDs.
func post(ctx context.Context, d *loopback.Discord, action loopback.Action, wantIDs int) (posted, error) {
	answer, err := d.Do(ctx, action)
	if err != nil {
		return posted{}, err
	}
	ids, err := answer.Data.CustomIDs()
	if err != nil || answer.Type != loopback.NewMessage || len(ids) != wantIDs || answer.Data.Private() {
		return posted{}, wrong(answer, fmt.Sprintf("a public message with %d custom IDs", wantIDs))
	}
	return posted{guild: action.Guild, message: d.Shown(answer.MessageID, action.Guild, answer.Data), customIDs: ids}, nil
}

// postMany posts the messages numbered from 0.
func postMany(ctx context.Context, count uint64, one func(context.Context, uint64) (posted, error)) ([]posted, error) {
	messages := make([]posted, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(100)
	for n := range count {
		group.Go(func() (err error) {
			messages[n], err = one(ctx, n)
			return err
		})
	}
	return messages, group.Wait()
}

// posting is the work of posting a message.
func posting(one func(context.Context, uint64) (posted, error)) work {
	return func(ctx context.Context, n uint64) error {
		_, err := one(ctx, n)
		return err
	}
}

// click is the user's click on the message's ith button.
func (p posted) click(user uint64, i int) loopback.Action {
	return p.use(user, `{"id":2,"component_type":2,"custom_id":"`+p.customIDs[i]+`"}`)
}

func (p posted) use(user uint64, data string) loopback.Action {
	return loopback.Action{Type: loopback.Component, User: user, Guild: p.guild, Message: p.message, Data: data}
}

// wantPrivate does the action, which must be answered with exactly that text, for the user alone.
func wantPrivate(ctx context.Context, d *loopback.Discord, action loopback.Action, text string) error {
	answer, err := d.Do(ctx, action)
	if err == nil && (answer.Type != loopback.NewMessage || answer.Data.Content != text || !answer.Data.Private()) {
		return wrong(answer, fmt.Sprintf("the private message %.200q", text))
	}
	return err
}

func wrong(answer loopback.Answer, want string) error {
	return fmt.Errorf("wanted %s; got type %d with flags %d, content %.200q and components %.200s",
		want, answer.Type, answer.Data.Flags, answer.Data.Content, answer.Data.Components)
}

func ping(ctx context.Context, d *loopback.Discord, guild uint64) error {
	answer, err := d.Do(ctx, command(guild, "ping", ""))
	if err == nil && !strings.HasPrefix(answer.Data.Content, "Pong") {
		return wrong(answer, "a pong")
	}
	return err
}

func spoiler(d *loopback.Discord) func(context.Context, uint64) (posted, error) {
	return func(ctx context.Context, n uint64) (posted, error) {
		return post(ctx, d, command(n, "spoiler", textOption(secret(n))), 1)
	}
}

func spoilers(_ context.Context, d *loopback.Discord) (work, error) { return posting(spoiler(d)), nil }

func hotClicks(ctx context.Context, d *loopback.Discord) (work, error) {
	messages, err := postMany(ctx, hotMessages, spoiler(d))
	return func(ctx context.Context, n uint64) error {
		return wantPrivate(ctx, d, messages[n%hotMessages].click(n, 0), secret(n%hotMessages))
	}, err
}

// chatPerClick is about how many messages a real server sends for each click.
const chatPerClick = 100

// clicksAmid are hot clicks, each of which follows so many messages of chat.
func clicksAmid(chat uint64) preparation {
	return func(ctx context.Context, d *loopback.Discord) (work, error) {
		click, err := hotClicks(ctx, d)
		return func(ctx context.Context, n uint64) error {
			for i := range chat {
				d.Chat(n*chat + i)
			}
			return click(ctx, n)
		}, err
	}
}

// awaitTally returns when the bot's /tally in the guild gives the number. Its listeners may be a little behind its commands.
func awaitTally(ctx context.Context, d *loopback.Discord, guild uint64, want int64) error {
	for start := time.Now(); ; time.Sleep(loopback.Latency) {
		answer, err := d.Do(ctx, command(guild, "tally", ""))
		if err != nil || answer.Data.Content == fmt.Sprint(want) {
			return err
		}
		if time.Since(start) > 10*time.Second {
			return wrong(answer, fmt.Sprint("a tally of ", want))
		}
	}
}
