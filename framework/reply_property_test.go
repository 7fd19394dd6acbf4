package framework_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

// Whatever a handler does, in whatever order, and wherever the automatic defer falls, users see the same messages.
// bottest adds that nothing was acknowledged twice and that no edit overtook its acknowledgement.
func TestRandomOrdersOfAnswersShowTheSameMessages(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		var mu sync.Mutex
		var script []string
		play := func(ctx context.Context, e *framework.Event, update func(context.Context, discord.MessageUpdate) error) error {
			mu.Lock()
			defer mu.Unlock()
			for i, action := range script {
				text := fmt.Sprint(action, i)
				var err error
				switch action {
				case "defer":
					err = e.Defer(ctx)
				case "public":
					err = e.Say(ctx, text)
				case "private":
					err = e.Reply(ctx, discord.MessageCreate{Content: text, Flags: discord.MessageFlagEphemeral})
				case "update":
					err = update(ctx, discord.MessageUpdate{Content: &text})
				case "invalid":
					if e.Say(ctx, "") == nil {
						err = errors.New("an empty message was accepted")
					}
				case "fail":
					err = framework.Refuse(text)
				}
				if err != nil {
					return err
				}
			}
			return nil
		}
		config.DeferAfter = 200 * time.Microsecond // about a handler's running time, so that the two race
		b := config.New(t, plugin(func(ids generator) routes {
			post := func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "A")) }
			return routes{
				command("public", post), command("private", post).Ephemeral(),
				command("play", func(ctx context.Context, e slash) error { return play(ctx, e.Event, nil) }),
				framework.Button(func(ctx context.Context, e click, _ note) error { return play(ctx, e.Event, e.Update) }).Public(),
			}
		}))
		ann := b.User("ann")
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 120 {
			onClick := round%2 == 0
			actions := []string{"defer", "public", "private", "invalid", "fail"}
			if onClick {
				actions = append(actions, "update", "update")
			}
			var next []string
			for range random.IntN(6) {
				next = append(next, actions[random.IntN(len(actions))])
			}
			mu.Lock()
			script = next
			mu.Unlock()

			wantHost, want := expectedOf(next, onClick)
			var answer, host *bottest.Message
			if onClick {
				host = ann.Slash([]string{"public", "private"}[random.IntN(2)])
				answer = ann.Click(host, "A")
				host.WantText(wantHost)
			} else {
				answer = ann.Slash("play")
			}
			var got []string
			for _, message := range answer.Interaction.Messages() {
				if host == nil || message.ID != host.ID() {
					got = append(got, fmt.Sprint(message.Content, " ", message.Private()))
				}
			}
			if !slices.Equal(got, want) || answer.Interaction.Outcome().Callback == 0 {
				t.Fatalf("%s (on a click: %t) showed %q, want %q", strings.Join(next, ", "), onClick, got, want)
			}
		}
	})
}

func expectedOf(script []string, onClick bool) (host string, messages []string) {
	host = "Buttons"
	for i, action := range script {
		text := fmt.Sprint(action, i)
		switch action {
		case "public", "private":
			messages = append(messages, fmt.Sprint(text, " ", action == "private"))
		case "update":
			host = text
		case "fail":
			return host, append(messages, text+" true")
		}
	}
	if messages == nil && !onClick {
		messages = []string{"Done. true"}
	}
	return host, messages
}
