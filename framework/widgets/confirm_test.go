package widgets_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// setup makes a command of a function.
type setup func(framework.ComponentIdGenerator) []framework.Route

func (s setup) Setup(ids framework.ComponentIdGenerator) []framework.Route { return s(ids) }

func plugin(s setup) framework.Plugin {
	return framework.Plugin{Name: "test", Commands: []any{func() setup { return s }}}
}

func labels(m *bottest.Message) string {
	var all []string
	for _, c := range emulator.Flatten(m.Now().Components) {
		if c.Type == emulator.Button && !c.Disabled {
			all = append(all, c.Label)
		}
	}
	return strings.Join(all, ",")
}

func wantButtons(t *testing.T, m *bottest.Message, want string) {
	t.Helper()
	if got := labels(m); got != want {
		t.Errorf("the enabled buttons are %q, want %q", got, want)
	}
}

func asking(runs *atomic.Int32, result error) framework.Plugin {
	return plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		var dialog widgets.Confirm[note]
		return []framework.Route{
			framework.Slash("ask", "Ask", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return dialog.Ask(ctx, e.Event, widgets.Question{Text: "Sure?"}, note{Title: "shopping"})
			}),
			dialog.Route(ids, func(ctx context.Context, e *framework.ComponentEvent, n note) error {
				if runs.Add(1); result != nil {
					return result
				}
				return e.Finish(ctx, "Did "+n.Title)
			}),
		}
	})
}

func TestOnlyTheCallerConfirmsAndOnlyOnce(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		var runs atomic.Int32
		b := bottest.Config{Database: url}.New(t, asking(&runs, nil))
		ann, bob := b.User("ann"), b.User("bob")
		dialog := ann.Slash("ask").WantText("Sure?")
		wantButtons(t, dialog, "Confirm,Cancel")
		b.Restart()
		bob.Click(dialog, "Confirm").WantPrivate().WantContains("isn't meant for you")
		bob.Click(dialog, "Cancel").WantPrivate().WantContains("isn't meant for you")

		held := b.Inject(emulator.Fault{Route: emulator.RouteCallback, Hold: true})
		for range 20 {
			ann.NoWait().Click(dialog, "Confirm")
		}
		held.Remove()
		b.Skip(time.Hour)
		wantButtons(t, dialog.WantText("Did shopping"), "")
		if runs.Load() != 1 {
			t.Errorf("the handler ran %d times", runs.Load())
		}
	})
}

func TestCancelAndTheDeadlineRunNothing(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	b := bottest.New(t, asking(&runs, nil))
	ann := b.User("ann")
	cancelled, ignored := ann.Slash("ask"), ann.Slash("ask")
	confirm := cancelled.Component("Confirm").CustomID
	wantButtons(t, ann.Click(cancelled, "Cancel").WantText("Cancelled."), "")
	ann.Forge(emulator.ComponentInteraction, cancelled, map[string]any{"component_type": 2, "custom_id": confirm}).WantContains("already been used")
	b.Skip(time.Hour) // past the deadline, and past the token that can disable the dialog
	wantButtons(t, ignored, "")
	if runs.Load() != 0 {
		t.Errorf("the handler ran %d times", runs.Load())
	}
}

func TestAFailedConfirmationLeavesNoDeadButtons(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, asking(new(atomic.Int32), errors.New("out of ink")))
	ann := b.User("ann")
	dialog := ann.Slash("ask")
	ann.Click(dialog, "Confirm").WantPrivate().WantContains("Something went wrong")
	b.WantError("out of ink")
	wantButtons(t, dialog, "")
}

func TestTheWordsCanBeTranslatedAndReworded(t *testing.T) {
	t.Parallel()
	b := bottest.Config{Files: fstest.MapFS{
		"locales/de.toml":    {Data: []byte("[framework.widgets]\nconfirm = 'Ja'\ncancel = 'Nein'\ncancelled = 'Abgebrochen.'")},
		"locales/en-US.toml": {Data: []byte("[framework.widgets]\ncancel = 'Never mind'")},
	}}.New(t, asking(new(atomic.Int32), nil))
	ann := b.User("ann")
	wantButtons(t, ann.Slash("ask"), "Confirm,Never mind")
	ann = ann.Speaking(discord.LocaleGerman)
	ann.Click(ann.Slash("ask"), "Nein").WantText("Abgebrochen.")
}

type forgetful struct{ hidden string }

func (f forgetful) Kind() string { return "test.forgetful" + f.hidden }

func TestASubjectThatCannotBeStoredStopsTheStart(t *testing.T) {
	t.Parallel()
	err := bottest.Config{}.StartError(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		return []framework.Route{new(widgets.Confirm[forgetful]).Route(ids, func(context.Context, *framework.ComponentEvent, forgetful) error { return nil })}
	}))
	if err == nil || !strings.Contains(err.Error(), "field hidden: it must be exported") {
		t.Errorf("got %v", err)
	}
}

func TestAPointerAsTheTypeArgumentStopsTheStart(t *testing.T) {
	t.Parallel()
	err := bottest.Config{}.StartError(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		return []framework.Route{new(widgets.Confirm[*note]).Route(ids, nil), new(widgets.Paginator[*search]).Route(ids, nil)}
	}))
	if err == nil || strings.Count(err.Error(), "not a pointer") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestAQuestionSetsItsStyleAndDeadline(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		var dialog widgets.Confirm[note]
		return []framework.Route{
			framework.Slash("ask", "Ask", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return dialog.Ask(ctx, e.Event, widgets.Question{Text: "Sure?", Danger: true, Within: time.Hour}, note{})
			}),
			dialog.Route(ids, func(context.Context, *framework.ComponentEvent, note) error { return nil }),
		}
	}))
	dialog := b.User("ann").Slash("ask")
	if style := dialog.Component("Confirm").Style; style != int(discord.ButtonStyleDanger) {
		t.Errorf("the button has the style %v", style)
	}
	b.Skip(59 * time.Minute)
	wantButtons(t, dialog, "Confirm,Cancel")
	b.Skip(2 * time.Minute)
	wantButtons(t, dialog, "")
}

func TestADialogCanReplaceTheClickedMessage(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		var dialog widgets.Confirm[note]
		embeds := []discord.Embed{{Title: "It has 3 lines"}}
		posting := func(name string, message func(discord.ActionRowComponent) discord.MessageCreate) framework.Route {
			return framework.Slash(name, "Post", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return e.Reply(ctx, message(discord.NewActionRow(discord.NewDangerButton("Delete", ids.Generate(search{Word: name})))))
			})
		}
		return []framework.Route{
			posting("classic", func(row discord.ActionRowComponent) discord.MessageCreate {
				return discord.MessageCreate{Content: "Note", Embeds: []discord.Embed{{Title: "Old"}}}.AddComponents(row)
			}),
			posting("layout", func(row discord.ActionRowComponent) discord.MessageCreate {
				return discord.NewMessageCreateV2(discord.NewTextDisplay("Note"), row)
			}),
			framework.Slash("ask", "Ask", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return dialog.Ask(ctx, e.Event, widgets.Question{Embeds: embeds}, note{})
			}),
			framework.Button(func(ctx context.Context, e *framework.ComponentEvent, s search) error {
				q := widgets.Question{Text: "Sure?", Files: []*discord.File{discord.NewFile("note.txt", "", strings.NewReader("note"))}}
				if s.Word == "classic" {
					q.Embeds = embeds
				}
				return dialog.Replace(ctx, e, q, note{Title: s.Word})
			}),
			dialog.Route(ids, func(context.Context, *framework.ComponentEvent, note) error { return framework.Refuse("Too late.") }),
		}
	}))
	ann := b.User("ann")
	ann.Click(ann.Slash("ask").WantText("It has 3 lines"), "Cancel").WantText("Cancelled.")
	for kind, question := range map[string]string{"classic": "Sure?\nIt has 3 lines", "layout": "Sure?"} {
		for click, left := range map[string]string{"Cancel": "Cancelled.", "Confirm": question} {
			post := ann.Slash(kind)
			ann.Click(post, "Delete")
			wantButtons(t, post.WantText(question), "Confirm,Cancel")
			ann.Click(post, click)
			wantButtons(t, post.WantText(left), "")
		}
	}
}
