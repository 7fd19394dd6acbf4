package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

type complaint struct {
	Why string `label:"Why"`
}

func (complaint) Kind() string { return "test.complaint" }

func TestWhatFollowsSomethingPrivateIsPrivate(t *testing.T) {
	t.Parallel()
	same := func(r framework.Route) framework.Route { return r }
	for _, c := range []struct {
		name                      string
		declare                   func(framework.Route) framework.Route
		afterPublic, afterPrivate bool
	}{
		{"default", same, false, true},
		{"thinking", framework.Route.Thinking, false, true},
		{"public", framework.Route.Public, false, false},
		{"ephemeral", framework.Route.Ephemeral, true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			deferred := func(ctx context.Context, e *framework.Event) error {
				return errors.Join(e.Defer(ctx), e.Say(ctx, "said"))
			}
			b := bottest.New(t, plugin(func(ids generator) routes {
				open := func(ctx context.Context, e slash) error { return e.OpenModal(ctx, "Report", complaint{}) }
				post := func(ctx context.Context, e slash) error {
					return e.Reply(ctx, buttons(ids, "A").AddActionRow(discord.NewPrimaryButton("Report", ids.Generate(renamed{}))))
				}
				return routes{
					command("open-public", open), command("open-private", open).Ephemeral(),
					command("post-public", post), command("post-private", post).Ephemeral(),
					c.declare(framework.Button(func(ctx context.Context, e click, _ note) error { return deferred(ctx, e.Event) })),
					c.declare(framework.Modal(func(ctx context.Context, e *framework.ModalEvent, _ complaint) error { return deferred(ctx, e.Event) })),
					framework.Button(func(ctx context.Context, e click, _ renamed) error { return e.OpenModal(ctx, "Report", complaint{}) }).Ephemeral(),
				}
			}))
			ann, why := b.User("ann"), bottest.Options{"why": "because"}
			for after, want := range map[string]bool{"public": c.afterPublic, "private": c.afterPrivate} {
				opened := ann.Slash("open-" + after)
				b.Restart()
				equal(t, "a modal of a "+after+" command", ann.Submit(opened, why).WantText("said").Now().Private(), want)
				equal(t, "a click on a "+after+" message", ann.Click(ann.Slash("post-"+after), "A").WantText("said").Now().Private(), want)
			}
			opened := ann.Click(ann.Slash("post-public"), "Report")
			equal(t, "a private button's modal", ann.Submit(opened, why).WantText("said").Now().Private(), c.afterPrivate)
		})
	}
}

func TestASubcommandCanLeaveItsGroupsPrivacy(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, pluginOf(framework.Group("note", "Notes", saying("read", "x"), saying("share", "x").Public()).Ephemeral()))
	b.Owner().Slash("note read").WantPrivate()
	b.Owner().Slash("note share").WantPublic()
}

func TestWhoeverMiddlewareStopsGetsNoSuggestions(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		type options struct {
			Case string `desc:"Which case"`
		}
		gate := func(ctx context.Context, e *framework.Event, next func(context.Context) error) error {
			switch e.User().Username {
			case "refused":
				return framework.Refuse("Staff only.")
			case "told":
				return e.Say(ctx, "Staff only.")
			}
			return errors.Join(e.Defer(ctx), e.Say(ctx, "Looking…"), next(ctx), e.EditReply(ctx, discord.MessageUpdate{Content: new("Done")}), e.DeleteReply(ctx))
		}
		show := framework.Slash("case", "Show", func(context.Context, slash, options) error { return nil },
			framework.Autocomplete("case", func(_ context.Context, e *framework.AutocompleteEvent, _ options) ([]framework.Choice[string], error) {
				return []framework.Choice[string]{{Name: fmt.Sprint(e.Autocompleting()), Value: "1"}}, nil
			}))
		ofPlugin := pluginOf(show)
		ofPlugin.Middleware = []framework.Middleware{gate}
		for level, p := range map[string]framework.Plugin{"route": pluginOf(show.Use(gate)), "plugin": ofPlugin, "bot": pluginOf(show, framework.Intercept(gate))} {
			b := config.New(t, p)
			for name, want := range map[string]int{"refused": 0, "told": 0, "staff": 1} {
				equal(t, level+": suggestions for "+name, len(b.User(name).Autocomplete("case", "case", bottest.Options{"case": "a"})), want)
			}
		}
	})
}

func TestAReplyDoesTheSameAfterADefer(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		messages := make(chan discord.MessageCreate, 1)
		b := config.New(t, pluginOf(command("pay", func(ctx context.Context, e slash) error {
			return errors.Join(e.Defer(ctx), e.Reply(ctx, <-messages))
		})))
		payee := snowflake.ID(b.User("bob").ID)
		text := "Paid " + discord.UserMention(payee)
		users := &discord.AllowedMentions{Parse: []discord.AllowedMentionType{discord.AllowedMentionTypeUsers}}
		for name, c := range map[string]struct {
			message       discord.MessageCreate
			asEdit, pings bool
		}{
			"ping":          {discord.MessageCreate{Content: text, AllowedMentions: users}, false, true},
			"listed":        {discord.MessageCreate{Content: text, AllowedMentions: &discord.AllowedMentions{Users: []snowflake.ID{payee}}}, false, true},
			"layout":        {discord.NewMessageCreateV2(discord.NewTextDisplay(text)).WithAllowedMentions(users), false, true},
			"silent":        {discord.MessageCreate{Content: "Paid", Flags: discord.MessageFlagSuppressNotifications}, false, false},
			"aloud":         {discord.MessageCreate{Content: "Paid", TTS: true}, false, false},
			"plain":         {discord.MessageCreate{Content: text, Flags: discord.MessageFlagSuppressEmbeds}, true, false},
			"nobody-to-tag": {discord.MessageCreate{Content: "Paid", AllowedMentions: users}, true, false},
		} {
			messages <- c.message
			before := len(b.Discord.Messages(0, b.ChannelID))
			paid := b.Owner().Slash("pay").WantContains("Paid")
			equal(t, name+": flags", discord.MessageFlags(paid.Now().Flags), c.message.Flags)
			equal(t, name+": pings", paid.Now().Pings(), c.pings)
			equal(t, name+": messages", len(b.Discord.Messages(0, b.ChannelID)), before+1)
			for _, r := range paid.Interaction.Requests() {
				if strings.Contains(string(r.Body), "Paid") {
					equal(t, name+": sent as an edit", r.Route == emulator.RouteEditReply, c.asEdit)
				}
			}
		}
	})
}

func TestAHandlerCanGiveItsCooldownBack(t *testing.T) {
	inEachDeployment(t, func(t *testing.T, config bottest.Config) {
		type options struct {
			Code string `desc:"The code"`
		}
		var latest atomic.Pointer[framework.Event]
		b := config.New(t, pluginOf(framework.Slash("redeem", "Redeem", func(ctx context.Context, e slash, o options) error {
			if o.Code == "good" {
				latest.Store(e.Event)
				return e.Say(ctx, "redeemed")
			}
			e.RefundCooldown(ctx)
			e.RefundCooldown(ctx)
			return framework.Refuse("no such code")
		}).Cooldown(2, day, framework.PerUser)))
		ann := b.User("ann")
		redeem := func(code string) *bottest.Message {
			return ann.Slash("redeem", bottest.Options{"code": code})
		}
		redeem("good").WantText("redeemed")
		for range 3 {
			redeem("typo").WantText("no such code")
		}
		redeem("good").WantText("redeemed")
		redeem("good").WantContains("Not so fast")

		yesterdays := latest.Load()
		b.Skip(day + time.Second)
		redeem("good").WantText("redeemed")
		redeem("good").WantText("redeemed")
		yesterdays.RefundCooldown(t.Context())
		redeem("good").WantContains("Not so fast")
	})
}

func TestAMenuIsResetWithEveryAnswer(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		ways := []string{"reply", "refuse", "nothing", "deferred", "update", "modal"}
		b := config.New(t, plugin(func(ids generator) routes {
			return routes{
				command("post", func(ctx context.Context, e slash) error {
					menu := discord.NewStringSelectMenu(ids.Generate(note{}), "Pick").WithMaxValues(len(ways))
					for _, way := range ways {
						menu = menu.AddOptions(discord.NewStringSelectMenuOption(way, way))
					}
					return e.Reply(ctx, discord.MessageCreate{Content: "Menu"}.AddActionRow(menu))
				}),
				framework.Modal(func(context.Context, *framework.ModalEvent, complaint) error { return nil }),
				framework.Select(func(ctx context.Context, e click, _ note, picked []string) error {
					switch strings.Join(picked, " ") {
					case "reply":
						return e.Say(ctx, "said")
					case "deferred":
						return errors.Join(e.Defer(ctx), e.Say(ctx, "said"))
					case "update":
						return e.Update(ctx, discord.MessageUpdate{Content: new("Menu")})
					case "modal":
						return e.OpenModal(ctx, "Report", complaint{})
					case "nothing":
						return nil
					}
					return framework.Refuse("said")
				}).Thinking().ResetMenu(),
			}
		}))
		post := b.Owner().Slash("post")
		for _, way := range ways {
			b.Owner().Select(post, way)
			answer := b.Owner().Select(post, way) // an app that still held the tick would send nothing
			if way == "reply" || way == "refuse" || way == "deferred" {
				answer.WantText("said")
			}
			post.WantText("Menu").Component("Pick")
		}
	})
}
