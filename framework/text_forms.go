package framework

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// formOfferLasts is short, since the click does not pass the command's checks again.
const formOfferLasts = 15 * time.Minute

// formOffer is the button by which a text command opens a modal, which Discord allows only after an interaction.
type formOffer struct {
	Form  string          `json:"form"`
	State json.RawMessage `json:"state"`
	// Modal lacks its custom ID.
	Modal bind.Modal `json:"modal"`
}

func (formOffer) Kind() string { return "framework.form" }

// offerForm answers a message with a button that opens the modal once, for its author.
func (e *Event) offerForm(ctx context.Context, kind string, state any, modal bind.Modal) error {
	stored, err := codec.MarshalStored(state)
	if err != nil {
		return fmt.Errorf("open modal: %s: %w", kind, err)
	}
	ids := ComponentIdGenerator{system: e.system}.With(Policy{OnlyUser: e.in.User.ID, SingleUse: true, Lifespan: Within(formOfferLasts)})
	button := discord.NewPrimaryButton(e.T("framework.text.open_form"), ids.Generate(formOffer{kind, stored, modal}))
	return e.Reply(ctx, discord.MessageCreate{}.AddActionRow(button))
}

func openOfferedForm(ctx context.Context, e *ComponentEvent, offer formOffer) error {
	ids := ComponentIdGenerator{system: e.system}.With(Policy{OnlyUser: e.in.User.ID})
	offer.Modal.Data.CustomID = ids.generate(offer.Form, offer.State)
	return e.state.Conclude(ctx, offer.Modal)
}
