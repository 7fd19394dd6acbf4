package framework_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// menu is the payload of a select menu with values of type V.
type menu[V any] struct{}

func (menu[V]) Kind() string { return fmt.Sprintf("test.menu.%T", *new(V)) }

func listing[V any](name func(V) string) framework.Route {
	return framework.Select(func(ctx context.Context, e click, _ menu[V], values []V) error {
		names := []string{"picked"}
		for _, value := range values {
			names = append(names, name(value))
		}
		return e.Say(ctx, strings.Join(names, " "))
	})
}

func TestSelectMenus(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, plugin(func(ids generator) routes {
			return routes{
				listing(func(n int) string { return fmt.Sprint(n * 10) }),
				listing(func(u discord.User) string { return u.Username }),
				listing(func(r discord.Role) string { return r.Name }),
				listing(func(m framework.Mentionable) string { return fmt.Sprint(m.User != nil, m.Role != nil) }),
				listing(func(c discord.ResolvedChannel) string { return c.Name }),
				command("post", func(ctx context.Context, e slash) error {
					return e.Reply(ctx, discord.MessageCreate{}.
						AddActionRow(discord.NewStringSelectMenu(ids.Generate(menu[int]{}), "numbers", discord.NewStringSelectMenuOption("One", "1"),
							discord.NewStringSelectMenuOption("Two", "2"), discord.NewStringSelectMenuOption("Three", "3")).WithMinValues(0).WithMaxValues(2)).
						AddActionRow(discord.NewUserSelectMenu(ids.Generate(menu[discord.User]{}), "users")).
						AddActionRow(discord.NewRoleSelectMenu(ids.Generate(menu[discord.Role]{}), "roles")).
						AddActionRow(discord.NewMentionableSelectMenu(ids.Generate(menu[framework.Mentionable]{}), "anyone").WithMaxValues(2)).
						AddActionRow(discord.NewChannelSelectMenu(ids.Generate(menu[discord.ResolvedChannel]{}), "channels")))
				}),
			}
		}))
		ann, red := b.User("ann"), b.Role("red")
		post := ann.Slash("post")
		b.Restart()
		ann.SelectIn(post, "numbers", "One", "2").WantText("picked 10 20")
		ann.SelectIn(post, "numbers").WantText("picked")
		ann.SelectIn(post, "users", ann.String()).WantText("picked ann")
		ann.SelectIn(post, "roles", red.ID.String()).WantText("picked red")
		ann.SelectIn(post, "anyone", ann.String(), red.ID.String()).WantText("picked true false false true")
		ann.SelectIn(post, "channels", b.ChannelID.String()).WantText("picked general")

		forge := func(placeholder string, kind int, values ...string) *bottest.Message {
			data := map[string]any{"custom_id": post.Component(placeholder).CustomID, "component_type": kind, "values": values}
			return ann.Forge(emulator.ComponentInteraction, post, data).WantPrivate()
		}
		forge("numbers", 3, "4").WantContains("isn't one of the choices")
		forge("numbers", 3, "1", "1").WantContains("isn't one of the choices")
		forge("numbers", 3, "1", "2", "3").WantContains("wrong number of values")
		forge("numbers", 5, "1").WantContains("isn't one of the choices")
		forge("users", 5, "42").WantContains("can't read")
		forge("numbers", 2).WantContains("no longer available")
	})
}

type texts struct {
	Queue  string   `json:"queue"`
	_      none     `note:"Read me"`
	Title  string   `label:"Title" max:"10"`
	Body   *string  `label:"Body" style:"paragraph"`
	Age    int      `label:"Age" min:"18"`
	Topics []string `label:"Topics" choices:"a,b,c" style:"checkboxes" min:"0"`
}

func (texts) Kind() string { return "test.texts" }

type picks struct {
	Size   string               `label:"Size" choices:"s=Small,l=Large" style:"radio"`
	Colour *string              `label:"Colour" choices:"red,blue"`
	Urgent bool                 `label:"Urgent"`
	Users  []discord.User       `label:"Users"`
	Files  []discord.Attachment `label:"Files" max:"2"`
}

func (picks) Kind() string { return "test.picks" }

type places struct {
	Role    discord.Role             `label:"Role"`
	Channel *discord.ResolvedChannel `label:"Channel" channels:"text"`
	Anyone  framework.Mentionable    `label:"Anyone"`
}

func (places) Kind() string { return "test.places" }

func modalPlugin() framework.Plugin {
	type submit = *framework.ModalEvent
	open := func(form framework.Payload) func(context.Context, slash) error {
		return func(ctx context.Context, e slash) error { return e.OpenModal(ctx, "Form", form) }
	}
	return plugin(func(ids generator) routes {
		return routes{
			command("texts", open(texts{Queue: "billing", Title: "preset"})), command("picks", open(picks{Size: "l"})), command("places", open(places{})),
			command("late", func(ctx context.Context, e slash) error { return errors.Join(e.Defer(ctx), open(places{})(ctx, e)) }),
			command("post", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "Edit")) }),
			framework.Button(func(ctx context.Context, e click, _ note) error {
				return e.OpenModal(ctx, "Form", texts{Queue: "edit"})
			}),
			framework.Modal(func(ctx context.Context, e submit, f texts) error {
				if f.Queue == "edit" {
					return e.Finish(ctx, f.Title)
				}
				return e.Say(ctx, fmt.Sprintf("%s %s %v %d %v", f.Queue, f.Title, f.Body, f.Age, f.Topics))
			}),
			framework.Modal(func(ctx context.Context, e submit, f picks) error {
				return e.Say(ctx, fmt.Sprintf("%s %s %t %s %s", f.Size, *f.Colour, f.Urgent, f.Users[0].Username, f.Files[0].Filename))
			}).Ephemeral(),
			framework.Modal(func(ctx context.Context, e submit, f places) error {
				return e.Say(ctx, f.Role.Name+" "+f.Channel.Name+" "+f.Anyone.User.Username)
			}),
		}
	})
}

func TestModalsCarryEveryInputAndTheirStateAcrossARestart(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, modalPlugin())
		ann, red := b.User("ann"), b.Role("red")
		first, second, third := ann.Slash("texts"), ann.Slash("picks"), ann.Slash("places")
		again := ann.Slash("texts")
		equal(t, "two openings share an ID", first.Modal().CustomID == again.Modal().CustomID, false)
		b.Restart()
		ann.Submit(first, bottest.Options{"age": " 30", "topics": []string{"a", "c"}}).WantPublic().WantText("billing preset <nil> 30 [a c]")
		ann.Submit(again, bottest.Options{"age": "12"}).WantPrivate().WantContains("`Age` is out of range")
		ann.Submit(second, bottest.Options{"colour": "red", "urgent": true, "users": ann, "files": emulator.File{Name: "a.png", Data: []byte("a")}}).
			WantPrivate().WantText("l red true ann a.png")
		ann.Submit(third, bottest.Options{"role": red, "channel": b.ChannelID, "anyone": ann}).WantText("red general ann")

		post := ann.Slash("post")
		ann.Submit(ann.Click(post, "Edit"), bottest.Options{"title": "edited", "age": 20})
		post.WantText("edited")

		b.User("bob").Forge(emulator.ModalInteraction, nil, map[string]any{"custom_id": first.Modal().CustomID}).WantContains("isn't meant for you")
		ann.Forge(emulator.ModalInteraction, nil, map[string]any{"custom_id": first.Modal().CustomID}).WantContains("`Title` is missing")
		ann.Slash("late").WantPrivate()
		b.WantError("a modal must be the first answer")
	})
}
