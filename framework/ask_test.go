package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func echoAnswer(ctx context.Context, e *framework.Event, n note, m discord.Message) error {
	return e.Say(ctx, n.Text+": "+m.Content)
}

func askingFor(name string) framework.Route {
	return command(name, func(ctx context.Context, e slash) error { return e.Ask(ctx, "Well?", note{name}, time.Minute) })
}

func sayLate(ctx context.Context, e *framework.TimeoutEvent, n note) error {
	return e.Say(ctx, fmt.Sprint("Late for ", n.Text, " ", e.User().ID, " in ", e.GuildID()))
}

func TestTheUsersNextMessageInTheChannelAnswersOnce(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, framework.TextPrefix("!"),
			pluginOf(askingFor("name").Text(), askingFor("age"), framework.Answer(echoAnswer), framework.OnTimeout(sayLate)))
		ann := b.User("ann")
		ann.Slash("age").WantText("Well?")
		ann.Slash("name")
		b.User("bob").Post("Bob").WantNoAnswer()
		ann.In(b.Channel("other").ID).Post("Elsewhere").WantNoAnswer()
		first, second := ann.NoWait().Post("!name"), ann.NoWait().Post("Two")
		b.Settle()
		first.Answer().WantText("name: !name")
		second.WantNoAnswer()

		ann.Slash("age")
		b.Restart()
		ann.Post("30").Answer().WantText("age: 30")
		b.Restart()
		last := ann.Post("31")
		b.Skip(time.Hour)
		last.WantNoAnswer()

		ann.InDM().Post("!name").Answer().WantText("Well?")
		ann.InDM().Post("Ann").Answer().WantText("name: Ann")
	})
}

func TestAQuestionTimesOutOnce(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(askingFor("name"), askingFor("secret").Ephemeral(), framework.Answer(echoAnswer), framework.OnTimeout(sayLate)))
		ann, bob := b.User("ann"), b.User("bob")
		ann.Slash("name")
		secret := bob.Slash("secret").WantPrivate()
		b.Stop()
		b.Skip(2 * time.Minute)
		b.Start()
		b.Skip(time.Minute)
		b.LastMessage(b.ChannelID).WantText(fmt.Sprint("Late for name ", ann.ID, " in ", b.GuildID))
		secret.WantContains("Late for secret").WantPrivate()

		bob.Slash("secret")
		b.Stop()
		b.Skip(time.Hour) // the token is gone
		b.Start()
		equal(t, "public messages", len(b.Messages(b.ChannelID)), 2)
		ann.Post("Ann").WantNoAnswer()
	})
}

func TestWhatFollowsAPrivateQuestionStaysPrivate(t *testing.T) {
	t.Parallel()
	judge := func(ctx context.Context, e *framework.Event, n note, m discord.Message) error {
		switch m.Content {
		case "again":
			return e.Ask(ctx, "Once more?", n, time.Minute)
		case "refuse":
			return framework.Refuse("Not " + n.Text)
		}
		must(t, e.Say(ctx, "Draft"))
		return e.EditReply(ctx, discord.MessageUpdate{Content: new("It is " + n.Text)})
	}
	flagged := command("flagged", func(ctx context.Context, e slash) error {
		must(t, e.Reply(ctx, discord.MessageCreate{Content: "Well?", Flags: discord.MessageFlagEphemeral}))
		return e.Ask(ctx, "", note{"flagged"}, time.Hour)
	})
	b := bottest.New(t, pluginOf(askingFor("secret").Ephemeral(), flagged, framework.Answer(judge), framework.OnTimeout(sayLate)))
	ann := b.User("ann")
	for typed, want := range map[string]string{"tell": "It is secret", "refuse": "Not secret", "again": "Once more?"} {
		question := ann.Slash("secret")
		ann.Post(typed).WantNoAnswer()
		question.WantText(want).WantPrivate()
	}
	question := ann.Slash("secret")
	again := ann.Post("again")
	b.Skip(2 * time.Minute)
	question.WantContains("Late for secret").WantPrivate()
	again.WantNoAnswer()

	ann.Slash("flagged")
	b.Skip(30 * time.Minute) // the token is gone
	ann.Post("tell").WantNoAnswer()
	b.LastMessage(ann.InDM().Client().ChannelID).WantText("It is flagged")

	b.Restart(pluginOf(askingFor("secret").Ephemeral(), framework.Answer(judge).Public()))
	ann.Slash("secret")
	ann.Post("tell").Answer().WantText("It is secret")
}

func TestAnAnswerIsInTheLanguageOfItsQuestion(t *testing.T) {
	t.Parallel()
	b := bottest.Config{Files: fstest.MapFS{"locales/de.toml": {Data: []byte("[framework]\ndone = \"Erledigt.\"")}}}.New(t,
		pluginOf(askingFor("name"), framework.Answer(func(ctx context.Context, e *framework.Event, _ note, m discord.Message) error {
			if m.Content == "hush" {
				return nil
			}
			return e.Say(ctx, e.T("framework.done")+" "+e.Member().User.Username)
		})))
	ann := b.User("ann").Speaking(discord.LocaleGerman)
	ann.Slash("name")
	ann.Post("x").Answer().WantText("Erledigt. ann")
	ann.Slash("name")
	ann.Post("hush").WantNoAnswer()
}

func TestAQuestionThatCannotBeAskedTakesNoMessage(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(askingFor("name"), framework.Answer(echoAnswer),
		command("unrouted", func(ctx context.Context, e slash) error { return e.Ask(ctx, "Well?", order{}, time.Minute) }),
		command("long", func(ctx context.Context, e slash) error {
			return e.Ask(ctx, fmt.Sprintf("%02001d", 0), note{}, time.Minute)
		})))
	ann := b.User("ann")
	ann.Slash("unrouted")
	b.WantError("no Answer route takes")
	ann.Slash("long")
	b.WantError("the limit is 2,000")
	ann.Post("Hello").WantNoAnswer()

	must(t, b.Discord.SetOverwrite(b.ChannelID, emulator.Overwrite{ID: b.Discord.Bot().ID, Deny: emulator.ViewChannel}))
	ann.Slash("name").WantContains("View Channel")
}

// timedButtons has /post, whose two buttons last a minute, and counts the runs of their timeout.
func timedButtons(runs *atomic.Int32, late func(context.Context, *framework.TimeoutEvent) error) framework.Plugin {
	return plugin(func(ids generator) routes {
		post := func(ctx context.Context, e slash) error {
			return e.Reply(ctx, buttons(ids.With(framework.Policy{SingleUse: true, Lifespan: framework.Within(time.Minute)}), "A", "B"))
		}
		return routes{
			command("post", post).Text(), command("private", post).Ephemeral(), framework.Button(echoNote),
			framework.OnTimeout(func(ctx context.Context, e *framework.TimeoutEvent, _ note) error {
				runs.Add(1)
				return late(ctx, e)
			}),
		}
	})
}

func TestComponentsTimeOutOnceForTheirMessage(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		var runs atomic.Int32
		b := config.New(t, timedButtons(&runs, func(ctx context.Context, e *framework.TimeoutEvent) error {
			return e.Finish(ctx, fmt.Sprint("Over in ", e.GuildID()))
		}))
		ann := b.User("ann")
		public, private, typed := ann.Slash("post"), ann.Slash("private"), ann.Post(b.Mention()+" post").Answer()
		used := ann.Slash("post")
		ann.Click(used, "A")
		b.Delete(ann.Slash("post"))
		b.Restart()
		b.Skip(2 * time.Minute)
		for _, message := range []*bottest.Message{public, private, typed} {
			message.WantText(fmt.Sprint("Over in ", b.GuildID))
		}
		used.WantText("Buttons")
		b.Skip(time.Hour)
		equal(t, "runs", runs.Load(), 3)

		ann.Slash("private")
		b.Stop()
		b.Skip(time.Hour) // out of reach by now
		b.Start()
		equal(t, "runs", runs.Load(), 4)
	})
}

func TestATimeoutIsRepeatedAfterAnOutageAndNotAfterAFault(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	b := bottest.New(t, timedButtons(&runs, func(context.Context, *framework.TimeoutEvent) error {
		if runs.Load() == 1 {
			return fmt.Errorf("stopping: %w", context.Canceled)
		}
		return errors.New("a bug")
	}))
	b.User("ann").Slash("post")
	b.Skip(2 * time.Minute)
	b.Skip(time.Hour)
	b.WantError("a bug")
	equal(t, "runs", runs.Load(), 2)
}

func TestFixedCustomIDsReachTheMostExactRoute(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		var ids generator
		says := func(pattern string) framework.Route {
			return framework.FixedButton(pattern, func(ctx context.Context, e click, rest string) error {
				return e.Say(ctx, strings.TrimSpace(pattern+" "+rest))
			})
		}
		b := config.New(t, framework.Plugin{Name: "old", Commands: []any{func() *oldPanels { return &oldPanels{map[string]string{"red": "the Reds"}} }}},
			plugin(func(given generator) routes {
				ids = given
				return routes{
					says("*"), says("roles:*"), says("roles:all*"), says("roles:all"), framework.Button(echoNote),
					framework.FixedSelect("roles:*", func(ctx context.Context, e click, rest string, picked []int) error {
						return e.Say(ctx, fmt.Sprint(rest, picked))
					}),
					command("post", func(ctx context.Context, e slash) error {
						panel := buttons(ids, "Stored")
						for _, id := range []string{"roles:green", "roles:all", "team:red"} {
							panel = panel.AddActionRow(discord.NewPrimaryButton(id, id))
						}
						return e.Reply(ctx, panel.AddActionRow(discord.NewStringSelectMenu("roles:menu", "Pick", discord.NewStringSelectMenuOption("One", "1"))))
					}),
				}
			}))
		ann := b.User("ann")
		panel := ann.Slash("post")
		ann.Click(panel, "roles:green").WantText("roles:* green")
		ann.Click(panel, "roles:all").WantText("roles:all")
		ann.Click(panel, "team:red").WantText("Welcome to the Reds.").WantPrivate()
		ann.Select(panel, "One").WantText("menu[1]")
		forgeClick(ann, panel, "roles:admin").WantContains("expired")
		ann.Click(panel, "Stored").WantText("Stored")
		must(t, ids.Revoke(t.Context(), panel.Component("Stored").CustomID))
		ann.Click(panel, "Stored").WantContains("expired")
	})
}
