package framework_test

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestASlowHandlerIsDeferredAndNeedsNoOtherCode(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		release := make(chan none)
		slowly := func(flags discord.MessageFlags, err error) func(context.Context, slash) error {
			return func(ctx context.Context, e slash) error {
				if <-release; err != nil {
					return err
				}
				return e.Reply(ctx, discord.MessageCreate{Content: "late", Flags: flags})
			}
		}
		config.DeferAfter = time.Millisecond
		b := config.New(t, pluginOf(
			command("public", slowly(0, nil)),
			command("private", slowly(0, nil)).Ephemeral(),
			command("secret", slowly(discord.MessageFlagEphemeral, nil)),
			command("refused", slowly(0, framework.Refuse("late"))),
		))
		ann := b.User("ann")
		for name, private := range map[string]bool{"public": false, "private": true, "secret": true, "refused": true} {
			answer := ann.NoWait().Slash(name)
			must(t, answer.Interaction.Wait(t.Context()))
			equal(t, name+": callback", answer.Interaction.Outcome().Callback, emulator.CallbackDeferred)
			release <- none{}
			b.Settle()
			equal(t, name+": private", answer.WantText("late").Now().Private(), private)
			equal(t, name+": messages", len(answer.Interaction.Messages()), 1)
		}
		equal(t, "public messages", len(b.Discord.Messages(0, b.ChannelID)), 1)
	})
}

func TestEveryFailureGetsAPrivateAnswer(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, plugin(func(ids generator) routes {
			return routes{
				command("fail", func(context.Context, slash) error { return errors.New("secret detail") }),
				command("panic", func(context.Context, slash) error { panic("secret detail") }),
				command("silent", func(context.Context, slash) error { return nil }),
				command("post", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "A")) }),
				framework.Button(echoNote),
			}
		}))
		ann := b.User("ann")
		for _, name := range []string{"fail", "panic"} {
			text := ann.Slash(name).WantPrivate().WantContains("went wrong").Text()
			b.WantError("secret detail")
			reference := regexp.MustCompile("`(.+)`").FindStringSubmatch(text)[1]
			if strings.Contains(text, "secret") || !strings.Contains(b.Log(), "reference="+reference) {
				t.Errorf("the reply %q shows the cause, or its reference is not in the log", text)
			}
		}
		ann.Slash("silent").WantPrivate().WantText("Done.")
		forgeSlash(ann, "gone").WantPrivate().WantContains("don't know that command")
		post := ann.Slash("post")
		for _, id := range []string{"019b0000-0000-7000-8000-000000000000", "not-a-uuid", "", "/path/' OR 1=1"} {
			forgeClick(ann, post, id).WantPrivate().WantContains("expired")
		}
		ann.Forge(emulator.ComponentInteraction, post, map[string]any{"custom_id": post.Component("A").CustomID, "component_type": 99}).WantPrivate()
		ann.Forge(emulator.CommandInteraction, nil, map[string]any{"name": "post", "type": 77}).WantContains("don't know that command")
		ann.Forge(emulator.CommandInteraction, nil, map[string]any{"name": []int{1}}).WantPrivate().WantContains("went wrong")
		b.WantError("json")
		equal(t, "edits of the message", post.Now().Edited.IsZero(), true)
	})
}

func TestAHandlerThatHangsIsAnsweredFor(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		release, late := make(chan none), make(chan error, 1)
		b := config.New(t, pluginOf(command("hang", func(ctx context.Context, e slash) error {
			<-release
			late <- e.Say(ctx, "too late")
			return nil
		}).Timeout(time.Millisecond)))
		answer := b.User("ann").Slash("hang").WantPrivate().WantContains("try again")
		b.WantError("ran out of time")
		close(release)
		if err := <-late; !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a reply after the time-out gave %v", err)
		}
		equal(t, "messages", len(answer.Interaction.Messages()), 1)
	})
}

func TestMentionsAreOffUnlessAskedFor(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(command("ping", func(ctx context.Context, e slash) error {
			text := "@everyone " + e.User().Mention()
			return errors.Join(
				e.Say(ctx, text), e.Say(ctx, text), e.EditReply(ctx, discord.MessageUpdate{Content: new(text + "!")}),
				e.Reply(ctx, discord.MessageCreate{Content: text, AllowedMentions: &discord.AllowedMentions{Parse: []discord.AllowedMentionType{"users"}}}),
			)
		})))
		messages := b.User("ann").Slash("ping").Interaction.Messages()
		equal(t, "messages", len(messages), 3)
		for i, message := range messages {
			equal(t, message.Content+" pings", message.Pings(), i == 2)
		}
	})
}

func TestFilesGoInRepliesEditsAndFollowUps(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		file := func(text string) []*discord.File {
			return []*discord.File{discord.NewFile(text+".txt", "", io.MultiReader(strings.NewReader(text)))}
		}
		send := func(ctx context.Context, e slash) error {
			return errors.Join(
				e.Reply(ctx, discord.MessageCreate{Files: file("a")}),
				e.EditReply(ctx, discord.MessageUpdate{Files: file("b")}),
				e.Reply(ctx, discord.MessageCreate{Files: file("c")}),
			)
		}
		b := config.New(t, pluginOf(command("now", send), command("later", func(ctx context.Context, e slash) error {
			return errors.Join(e.Defer(ctx), send(ctx, e))
		})))
		for _, name := range []string{"now", "later"} {
			var contents string
			for _, message := range b.Owner().Slash(name).Interaction.Messages() {
				for _, attachment := range message.Attachments {
					file, _ := b.Discord.File(attachment.ID)
					contents += string(file.Data)
				}
			}
			equal(t, name, contents, "abc")
		}
	})
}

func TestRepliesCanBeFetchedAndDeleted(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(command("go", func(ctx context.Context, e slash) error {
			if e.DeleteReply(ctx) == nil {
				return errors.New("deleted a reply that was never sent")
			}
			err := e.Say(ctx, "first")
			first, fetchErr := e.FetchReply(ctx)
			return errors.Join(err, fetchErr, e.DeleteReply(ctx), e.Say(ctx, "deleted "+first.Content))
		})))
		b.Owner().Slash("go").WantText("deleted first")
		equal(t, "messages", len(b.Discord.Messages(0, b.ChannelID)), 1)
	})
}

func TestAMessageOverALimitIsNotSent(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(saying("long", strings.Repeat("x", 2001))))
		b.Owner().Slash("long").WantPrivate().WantContains("went wrong")
		b.WantError("content is 2,001 characters; the limit is 2,000")
	})
}

func TestAnInteractionDeliveredTwiceRunsOnce(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		var runs atomic.Int32
		b := config.New(t, pluginOf(command("count", func(context.Context, slash) error { runs.Add(1); return nil })))
		b.Owner().Slash("count").Interaction.Redeliver()
		b.Owner().Slash("count")
		equal(t, "runs", runs.Load(), 2)
	})
}

func TestALostAcknowledgementKeepsPrivateTextPrivate(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(command("go", func(ctx context.Context, e slash) error {
		return errors.Join(e.Defer(ctx), e.Reply(ctx, discord.MessageCreate{Content: "secret", Flags: discord.MessageFlagEphemeral}))
	})))
	b.Inject(emulator.Fault{Route: emulator.RouteCallback, Times: 1, Applied: true, Drop: true})
	b.Owner().Slash("go").WantPrivate().WantText("secret")
	equal(t, "public messages", len(b.Discord.Messages(0, b.ChannelID)), 0)
}
