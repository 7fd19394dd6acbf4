package widgets

import (
	"cmp"
	"context"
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
}

// Question is what a [Confirm] shows.
type Question struct {
	Text  string
	Files []*discord.File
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
		spent := discord.MessageUpdate{Components: &[]discord.LayoutComponent{}}
		if !a.Yes {
			spent.Content, spent.Attachments = new(e.T("framework.widgets.cancelled")), &[]discord.AttachmentUpdate{}
			return e.Update(ctx, spent)
		}
		err := confirmed(ctx, e, a.Subject)
		if err != nil {
			_ = e.Update(ctx, spent) // the handler's error matters more, and the deadline disables what is left
		}
		return err
	})
}

// Ask replies to e with the dialog, which is private if e's route is.
func (c *Confirm[P]) Ask(ctx context.Context, e *framework.Event, q Question, subject P) error {
	if !c.routed {
		return errNoRoute
	}
	ids := c.ids.With(framework.Policy{OnlyUser: e.User().ID, SingleUse: true, Lifespan: framework.Within(cmp.Or(q.Within, defaultDeadline))})
	yes := discord.NewPrimaryButton(cmp.Or(q.Label, e.T("framework.widgets.confirm")), ids.Generate(answer[P]{Yes: true, Subject: subject}))
	if q.Danger {
		yes.Style = discord.ButtonStyleDanger
	}
	no := discord.NewSecondaryButton(e.T("framework.widgets.cancel"), ids.Generate(answer[P]{}))
	return e.Reply(ctx, discord.MessageCreate{Content: q.Text, Files: q.Files}.AddActionRow(yes, no))
}
