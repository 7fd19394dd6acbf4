package widgets_test

import (
	"context"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/widgets"
)

func finishLate(ctx context.Context, e *framework.TimeoutEvent, n note) error {
	return e.Finish(ctx, "Too late for "+n.Title)
}

func TestADialogThatNobodyAnswersTimesOut(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugin(func(ids framework.ComponentIdGenerator) []framework.Route {
		var dialog widgets.Confirm[note]
		return []framework.Route{
			framework.Slash("ask", "Ask", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return dialog.Ask(ctx, e.Event, widgets.Question{Text: "Sure?"}, note{Title: "tea"})
			}),
			dialog.Route(ids, func(ctx context.Context, e *framework.ComponentEvent, _ note) error { return e.Say(ctx, "Done") }),
			dialog.OnTimeout(finishLate),
		}
	}))
	ann := b.User("ann")
	var ignored []*bottest.Message
	for range 8 { // either button may be the one whose payload is read
		ignored = append(ignored, ann.Slash("ask"))
	}
	confirmed, cancelled := ann.Slash("ask"), ann.Slash("ask")
	ann.Click(confirmed, "Confirm")
	ann.Click(cancelled, "Cancel")
	b.Restart()
	b.Skip(3 * time.Minute)
	for _, dialog := range ignored {
		dialog.WantText("Too late for tea")
	}
	confirmed.WantText("Sure?")
	cancelled.WantText("Cancelled.")
}
