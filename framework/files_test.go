package framework_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func textFile(name, alt string) *discord.File {
	return discord.NewFile(name, alt, strings.NewReader(name))
}

func TestAnEditThatAddsAFileKeepsTheOthers(t *testing.T) {
	overBothTransports(t, func(t *testing.T, config bottest.Config) {
		adding := func(name string) discord.MessageUpdate {
			return discord.MessageUpdate{Files: []*discord.File{textFile(name, "about "+name)}}
		}
		b := config.New(t, framework.Plugin{Name: "test", Commands: []any{func(api rest.Rest) commandFunc {
			return func(ids generator) routes {
				return routes{
					command("post", func(ctx context.Context, e slash) error {
						post := buttons(ids, "Update", "Rest", "Replace")
						post.Files = []*discord.File{textFile("first", ""), textFile("shown.png", "")}
						post.Embeds = []discord.Embed{{Image: &discord.EmbedResource{URL: "attachment://shown.png"}}}
						return errors.Join(e.Reply(ctx, post), e.EditReply(ctx, adding("edited")))
					}),
					framework.Button(func(ctx context.Context, e click, n note) error {
						update := adding(n.Text)
						if n.Text == "Update" {
							update.Embeds = &[]discord.Embed{} // which brings its file back into view
							return e.Update(ctx, update)
						}
						if n.Text == "Replace" {
							update.Attachments = &[]discord.AttachmentUpdate{}
						}
						_, err := api.UpdateMessage(e.ChannelID(), e.MessageID(), update)
						return err
					}),
				}
			}
		}}})
		post := b.Owner().Slash("post")
		files := func() (names string) {
			for _, file := range post.Now().Attachments {
				names += fmt.Sprintf("%s(%s) ", file.Filename, file.Description)
			}
			return names
		}
		b.Owner().Click(post, "Update")
		b.Owner().Click(post, "Rest")
		equal(t, "files", files(), "first() shown.png() edited(about edited) Update(about Update) Rest(about Rest) ")
		b.Owner().Click(post, "Replace")
		equal(t, "files", files(), "Replace(about Replace) ")
	})
}

func TestFilesThatAreAddedAtOnceAllStay(t *testing.T) {
	t.Parallel()
	const others = 6
	b := bottest.New(t, framework.Plugin{Name: "test", Commands: []any{func(api rest.Rest) commandFunc {
		return func(ids generator) routes {
			return routes{
				command("post", func(ctx context.Context, e slash) error { return e.Reply(ctx, buttons(ids, "Add")) }),
				framework.Button(func(ctx context.Context, e click, _ note) error {
					var edits errgroup.Group
					for i := range others {
						edits.Go(func() error { // every other file has no alt text
							file := textFile(fmt.Sprint(i), strings.Repeat("alt", i%2))
							_, err := api.UpdateMessage(e.ChannelID(), e.MessageID(), discord.MessageUpdate{Files: []*discord.File{file}})
							return err
						})
					}
					return errors.Join(e.Update(ctx, discord.MessageUpdate{Files: []*discord.File{textFile("own", "")}}), edits.Wait())
				}),
			}
		}
	}}})
	post := b.Owner().Slash("post")
	b.Inject(emulator.Fault{Route: emulator.RouteEditMessage, Delay: 10 * time.Millisecond}) // so that all would read before any writes
	b.Owner().Click(post, "Add")
	equal(t, "files", len(post.Now().Attachments), others+1)
}

func TestACallbackMadeByHandKeepsTheOtherFiles(t *testing.T) {
	t.Parallel()
	var shown int
	b := bottest.New(t, framework.Plugin{Name: "test", Commands: []any{func(api rest.Rest) commandFunc {
		return func(ids generator) routes {
			return routes{
				command("post", func(ctx context.Context, e slash) error {
					return e.Reply(ctx, buttons(ids, "Add").AddFiles(textFile("first", "")))
				}),
				framework.Button(func(_ context.Context, e click, _ note) error {
					full, err := e.Full()
					if err != nil {
						return err
					}
					answer, err := api.CreateInteractionResponseWithCallback(e.ID(), full.Token(), discord.InteractionResponse{
						Type: discord.InteractionResponseTypeUpdateMessage, Data: discord.MessageUpdate{Files: []*discord.File{textFile("second", "alt")}},
					})
					if err == nil {
						shown = len(answer.Resource.Message.Attachments)
					}
					return err
				}),
			}
		}
	}}})
	post := b.Owner().Slash("post")
	b.Owner().Click(post, "Add")
	b.WantViolation("double") // the framework does not know of the callback
	equal(t, "files", len(post.Now().Attachments), 2)
	equal(t, "files in the answer", shown, 2)
}

func TestEachFileMayBeAsLargeAsTheInteractionAllows(t *testing.T) {
	t.Parallel()
	type options struct {
		Files int `desc:"How many"`
		Over  int `desc:"Bytes over the limit"`
	}
	b := bottest.New(t, pluginOf(framework.Slash("export", "Export", func(ctx context.Context, e slash, o options) error {
		var message discord.MessageCreate
		for range o.Files {
			message = message.AddFile("data.bin", "", bytes.NewReader(make([]byte, e.AttachmentSizeLimit()+o.Over)))
		}
		return e.Reply(ctx, message)
	})))
	export := func(limit, files, over int) (delivered int) {
		client := b.Owner().Client()
		client.UploadLimit = limit
		sent, err := client.Slash("export", bottest.Options{"files": files, "over": over})
		must(t, err)
		must(t, sent.Wait(t.Context()))
		b.Settle()
		equal(t, "messages", len(sent.Messages()), 1)
		return len(sent.Messages()[0].Attachments)
	}
	equal(t, "files of 26 MiB", export(26<<20, 1, 0), 1)
	equal(t, "files that are over the limit together", export(1<<20, 3, 0), 3)
	equal(t, "files that are a byte over", export(1<<20, 1, 1), 0)
	b.WantError(`files[0], "data.bin", is too large; the limit is 1 MiB for each file`)
}
