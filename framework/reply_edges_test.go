package framework_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"testing"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestAMessageThatOnlyItsTokenReachesCanBeUpdatedAfterAReply(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		replyThenFinish := func(ctx context.Context, e *framework.Event, finish func(context.Context, string) error) error {
			return errors.Join(e.Say(ctx, "reply"), finish(ctx, "finished"))
		}
		b := config.New(t, plugin(func(ids generator) routes {
			post := func(ctx context.Context, e slash) error {
				return e.Reply(ctx, buttons(ids, "Plain").AddActionRow(discord.NewPrimaryButton("Thinking", ids.Generate(renamed{}))))
			}
			return routes{
				command("public", post), command("private", post).Ephemeral(),
				framework.Button(func(ctx context.Context, e click, _ note) error { return replyThenFinish(ctx, e.Event, e.Finish) }),
				framework.Button(func(ctx context.Context, e click, _ renamed) error {
					return errors.Join(e.Defer(ctx), replyThenFinish(ctx, e.Event, e.Finish))
				}).Thinking(),
			}
		}))
		hidden := b.Channel("hidden")
		must(t, b.Discord.UpdateMember(b.GuildID, b.Discord.Bot().ID, func(m *emulator.Member) { m.Roles = nil }))
		must(t, b.Discord.SetOverwrite(hidden.ID, emulator.Overwrite{ID: b.Discord.Bot().ID, Deny: emulator.Permissions(discord.PermissionViewChannel)}))
		for _, label := range []string{"Plain", "Thinking"} {
			for name, user := range map[string]*bottest.User{"private": b.Owner(), "public": b.Owner().In(hidden.ID)} {
				post := user.Slash(name)
				user.Click(post, label)
				post.WantText("finished")
			}
		}
	})
}

func TestALargeUploadIsAcknowledgedBeforeItIsSent(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		large := func() []*discord.File {
			return []*discord.File{discord.NewFile("large.bin", "", bytes.NewReader(make([]byte, 1<<20)))}
		}
		b := config.New(t, buttonPlugin(always(framework.Policy{}), framework.Button(func(ctx context.Context, e click, _ note) error {
			return e.Update(ctx, discord.MessageUpdate{Files: large()})
		})), framework.Plugin{Name: "files", Commands: []any{func() otherCommand {
			return otherCommand{func(generator) routes {
				return routes{command("export", func(ctx context.Context, e slash) error {
					return e.Reply(ctx, discord.MessageCreate{Files: large(), Flags: discord.MessageFlagEphemeral})
				})}
			}}
		}}})
		export := b.Owner().Slash("export").WantPrivate()
		equal(t, "a reply's callback", export.Interaction.Outcome().Callback, emulator.CallbackDeferred)
		equal(t, "its files", len(export.Now().Attachments), 1)
		post := b.Owner().Slash("post")
		equal(t, "an update's callback", b.Owner().Click(post, "A").Interaction.Outcome().Callback, emulator.CallbackDeferredUpdate)
		equal(t, "its files", len(post.Now().Attachments), 1)
	})
}

func TestAFileThatCannotBeSentIsNamed(t *testing.T) {
	t.Parallel()
	sending := func(name string, file *discord.File) framework.Route {
		return command(name, func(ctx context.Context, e slash) error {
			return e.Reply(ctx, discord.MessageCreate{Files: []*discord.File{file}})
		})
	}
	b := bottest.New(t, pluginOf(sending("hollow", &discord.File{Name: "a"}), sending("endless", discord.NewFile("a", "", rand.Reader))))
	b.Owner().Slash("hollow").WantPrivate()
	b.WantError("files[0] has nothing to read")
	b.Owner().Slash("endless").WantPrivate()
	b.WantError("the limit is 20 MiB")
}

func TestARefusalWithoutTextIsNotCalledDone(t *testing.T) {
	t.Parallel()
	refusing := func(name, text string) framework.Route {
		return saying(name, "ran").Check(func(context.Context, *framework.Interaction) error { return framework.Refuse(text) })
	}
	b := bottest.New(t, pluginOf(
		refusing("empty", ""), refusing("blank", " \n"),
		command("fail", func(context.Context, slash) error { return errors.New("broken") }),
		framework.OnError(func(context.Context, *framework.Interaction, framework.Failure) error { return framework.Refuse("") }),
	))
	b.Owner().Slash("empty").WantPrivate().WantText("You can't do that.")
	b.Owner().Slash("blank").WantPrivate().WantText("You can't do that.")
	b.Owner().Slash("fail").WantPrivate().WantContains("went wrong")
	b.WantError("broken")
}

func TestAReplyStandsWhenTheNextOneIsCancelled(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		b := config.New(t, pluginOf(command("go", func(ctx context.Context, e slash) error {
			err := e.Say(ctx, "first")
			ctx, cancel := context.WithCancel(ctx)
			cancel()
			if e.Say(ctx, "second") == nil {
				return errors.New("a cancelled reply was sent")
			}
			return err
		})))
		b.Owner().Slash("go").WantText("first")
	})
}

func TestADeferThatLandedUnseenCounts(t *testing.T) {
	t.Parallel()
	var lost *emulator.Injection
	injected := make(chan none)
	b := bottest.New(t, pluginOf(command("go", func(ctx context.Context, e slash) error {
		<-injected
		impatient, cancel := context.WithCancel(ctx)
		go func() { <-lost.Struck(); cancel() }()
		if e.Defer(impatient) == nil {
			return errors.New("a defer without an answer succeeded")
		}
		return errors.Join(e.Defer(ctx), e.Say(ctx, "done"))
	})))
	lost = b.Inject(emulator.Fault{Route: emulator.RouteCallback, Times: 1, Applied: true, Hold: true})
	close(injected)
	b.Owner().Slash("go").WantText("done")
}
