package framework_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// editor has /edit, which opens the form, and answers a submission with what it holds.
func editor[F framework.Payload](form F) framework.Plugin {
	return pluginOf(
		command("edit", func(ctx context.Context, e slash) error { return e.OpenModal(ctx, "Edit", form) }),
		framework.Modal(func(ctx context.Context, e *framework.ModalEvent, f F) error { return e.Say(ctx, fmt.Sprint(f)) }),
	)
}

type preferences struct {
	Name   string        `label:"Name" min:"2" max:"5"`
	Notify bool          `label:"Notify" default:"true"`
	Limit  int           `label:"Limit" default:"5"`
	Wait   time.Duration `label:"Wait" default:"1h"`
	Level  int           `label:"Level" choices:"0=Off,1=On" default:"1"`
}

func (preferences) Kind() string { return "test.preferences" }

func TestAFormShowsWhatItIsGiven(t *testing.T) {
	t.Parallel()
	ann := bottest.New(t, editor(preferences{Name: "a\nb"})).User("ann")
	submit := func(typed bottest.Options) *bottest.Message { return ann.Submit(ann.Slash("edit"), typed) }
	submit(nil).WantText("{a\nb false 0 0s 0}")
	submit(bottest.Options{"limit": "", "wait": "  "}).WantText("{a\nb false 5 1h0m0s 0}")
	submit(bottest.Options{"limit": "１２", "wait": "1,5 hours"}).WantText("{a\nb false 12 1h30m0s 0}")
	submit(bottest.Options{"name": " \u00a0 "}).WantPrivate().WantText("`Name` can't be blank.")
	submit(bottest.Options{"wait": "-5m"}).WantPrivate().WantText("`Wait` can't be negative.")
	submit(bottest.Options{"wait": "10"}).WantPrivate().WantContains("Give a length of time with its unit")
}

func TestAFirstValueThatBreaksTheRulesIsShownAndRefused(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"a", "far too long"} {
		ann := bottest.New(t, editor(preferences{Name: name})).User("ann")
		ann.Submit(ann.Slash("edit")).WantPrivate().WantContains("wrong length")
	}
}

type transfer struct {
	Queues []framework.Choice[int]
	To     int   `label:"To" from:"Queues"`
	Copies []int `label:"Copies" from:"Queues" min:"0" max:"5" style:"checkboxes"`
}

func (transfer) Kind() string { return "test.transfer" }

func (f transfer) String() string { return fmt.Sprint(f.To, f.Copies) }

type misdirected struct {
	Queues []framework.Choice[int]
	To     string `label:"To" from:"Queues"`
}

func (misdirected) Kind() string { return "test.misdirected" }

func TestAFormsChoicesCanBeGivenAtRunTime(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, editor(transfer{Queues: []framework.Choice[int]{{Name: "Billing", Value: 7}, {Name: "Abuse", Value: 9}}, To: 9}))
	ann := b.User("ann")
	form := ann.Slash("edit")
	b.Restart()
	ann.Forge(emulator.ModalInteraction, nil, map[string]any{
		"custom_id": form.Modal().CustomID, "components": []any{map[string]any{"type": 3, "custom_id": "to", "values": []string{"8"}}},
	}).WantContains("isn't one of the choices")
	ann.Submit(form, bottest.Options{"copies": []string{"7", "9"}}).WantText("9 [7 9]")

	if err := (bottest.Config{}).StartError(t, editor(misdirected{})); err == nil {
		t.Error("choices of another type than their input passed the start")
	}
}

func TestAutocompleteSeesAnUnresolvedMentionable(t *testing.T) {
	t.Parallel()
	type options struct {
		Who  *framework.Mentionable `desc:"d"`
		What string                 `desc:"d"`
	}
	seen := make(chan options, 1)
	b := bottest.New(t, pluginOf(framework.Slash("grant", "d", func(context.Context, slash, options) error { return nil },
		framework.Autocomplete("what", func(_ context.Context, _ *framework.AutocompleteEvent, o options) ([]framework.Choice[string], error) {
			seen <- o
			return nil, nil
		}))))
	ann := b.User("ann")
	ann.Autocomplete("grant", "what", bottest.Options{"who": ann, "what": "a"})
	if who := (<-seen).Who; who == nil || who.User.ID.String() != ann.ID.String() {
		t.Errorf("autocomplete saw %+v", who)
	}
}
