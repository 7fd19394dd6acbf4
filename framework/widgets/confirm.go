package widgets

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
)

const defaultDeadline = 2 * time.Minute

// Confirm asks before acting on a P. Its two buttons, Confirm and then Cancel, take one click between them,
// from the user who was asked, before a deadline.
type Confirm[P framework.Payload] struct {
	ids    framework.ComponentIdGenerator
	routed bool
	timed  bool
}

// Question is what a [Confirm] shows.
type Question struct {
	Text   string
	Embeds []discord.Embed
	Files  []*discord.File
	// Label replaces the word Confirm on the first button.
	Label string
	// Danger makes the first button red.
	Danger bool
	// Within is the time to answer. The default is two minutes.
	Within time.Duration
}

// answer is stored under the kind of its subject. The zero value cancels.
type answer[P framework.Payload] struct {
	Yes     bool `json:"yes"`
	Subject P    `json:"subject,omitzero"`
}

func (answer[P]) Kind() string { return kindOf[P]() }

// Route handles both buttons, under P's kind. confirmed runs on Confirm, and normally ends with e.Finish.
// Checks added to the route run again on the click, and one that refuses does not use the dialog up.
func (c *Confirm[P]) Route(ids framework.ComponentIdGenerator, confirmed func(context.Context, *framework.ComponentEvent, P) error) framework.Route {
	if indirect[P]() {
		return refused[P]()
	}
	c.ids, c.routed = ids, true
	return framework.Button(func(ctx context.Context, e *framework.ComponentEvent, a answer[P]) error {
		if !a.Yes {
			return replace(ctx, e, Question{Text: e.T("framework.widgets.cancelled")})
		}
		err := confirmed(ctx, e, a.Subject)
		if err != nil {
			_ = removeButtons(ctx, e) // the handler's error matters more, and the deadline disables what is left
		}
		return err
	})
}

// OnTimeout is [framework.OnTimeout] for a dialog that nobody answered. It goes in Setup beside Route.
func (c *Confirm[P]) OnTimeout(late func(context.Context, *framework.TimeoutEvent, P) error) framework.Route {
	if indirect[P]() {
		return refused[P]()
	}
	c.timed = true
	return framework.OnTimeout(func(ctx context.Context, e *framework.TimeoutEvent, a answer[P]) error {
		return late(ctx, e, a.Subject)
	})
}

// Ask replies to e with the dialog, which is private if e's replies are.
func (c *Confirm[P]) Ask(ctx context.Context, e *framework.Event, q Question, subject P) error {
	if !c.routed {
		return errNoRoute
	}
	return e.Reply(ctx, discord.MessageCreate{
		Content: q.Text, Embeds: q.Embeds, Files: q.Files, Components: []discord.LayoutComponent{c.buttons(e, q, subject)},
	})
}

// Replace shows the dialog in place of the message that was clicked, which Cancel does not bring back.
// A Components V2 message cannot take Embeds.
func (c *Confirm[P]) Replace(ctx context.Context, e *framework.ComponentEvent, q Question, subject P) error {
	if !c.routed {
		return errNoRoute
	}
	return replace(ctx, e, q, c.buttons(e.Event, q, subject))
}

func (c *Confirm[P]) buttons(e *framework.Event, q Question, subject P) discord.LayoutComponent {
	ids := c.ids.With(framework.Policy{OnlyUser: e.User().ID, SingleUse: true, Lifespan: framework.Within(cmp.Or(q.Within, defaultDeadline))})
	yes := discord.NewPrimaryButton(cmp.Or(q.Label, e.T("framework.widgets.confirm")), ids.Generate(answer[P]{Yes: true, Subject: subject}))
	if q.Danger {
		yes.Style = discord.ButtonStyleDanger
	}
	var no answer[P]
	if c.timed { // the timeout gets the payload of either button
		no.Subject = subject
	}
	return discord.NewActionRow(yes, discord.NewSecondaryButton(e.T("framework.widgets.cancel"), ids.Generate(no)))
}

// replace leaves nothing of the clicked message but its kind of layout, which Discord does not let go.
func replace(ctx context.Context, e *framework.ComponentEvent, q Question, rows ...discord.LayoutComponent) error {
	message, err := e.Message()
	if err != nil {
		return err
	}
	update := discord.MessageUpdate{Embeds: &q.Embeds, Files: q.Files, Attachments: &[]discord.AttachmentUpdate{}}
	var shown []discord.LayoutComponent
	if message.Flags.Has(discord.MessageFlagIsComponentsV2) {
		update.Flags = new(discord.MessageFlagIsComponentsV2)
		if q.Text != "" {
			shown = append(shown, discord.NewTextDisplay(q.Text))
		}
		for _, file := range q.Files {
			shown = append(shown, discord.NewFileComponent("attachment://"+file.Name))
		}
	} else {
		update.Content = &q.Text
	}
	update.Components = new(append(shown, rows...))
	return e.Update(ctx, update)
}

func removeButtons(ctx context.Context, e *framework.ComponentEvent) error {
	message, err := e.Message()
	if err != nil {
		return err
	}
	texts := slices.DeleteFunc(message.Components, func(c discord.LayoutComponent) bool { return c.Type() != discord.ComponentTypeTextDisplay })
	return e.Update(ctx, discord.MessageUpdate{Components: &texts})
}
