package playground

import (
	"context"
	"errors"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// inputs is what the user entered, by option name or custom ID.
type inputs struct {
	Values emulator.Values            `json:"values"`
	Files  map[string][]emulator.File `json:"files"`
}

func (in inputs) merged() emulator.Values {
	values := emulator.Values{}
	for name, value := range in.Values {
		values[name] = value
	}
	for name, files := range in.Files {
		if values[name] = files; len(files) == 1 {
			values[name] = files[0] // an option takes no list
		}
	}
	return values
}

// answer is how the bot acknowledged an interaction. Its messages reach the page with the live updates.
type answer struct {
	Interaction  emulator.ID       `json:"interaction"`
	Acknowledged bool              `json:"acknowledged"`
	Modal        *emulator.Modal   `json:"modal,omitempty"`
	Choices      []emulator.Choice `json:"choices,omitempty"`
}

// await returns once the bot has acknowledged the interaction or missed its deadline.
func await(ctx context.Context, i *emulator.Interaction, err error) (answer, error) {
	if err != nil {
		return answer{}, err
	}
	acknowledged := i.Wait(ctx) == nil
	outcome := i.Outcome()
	return answer{i.ID, acknowledged, outcome.Modal, outcome.Choices}, nil
}

type commandRequest struct {
	view
	inputs
	Type emulator.CommandType `json:"type"`
	Name string               `json:"name"`
	// Target is a context menu's user or message.
	Target emulator.ID `json:"target"`
	// Focused names the option to autocomplete.
	Focused string `json:"focused"`
}

func (s *server) runCommand(ctx context.Context, r commandRequest) (answer, error) {
	var (
		i   *emulator.Interaction
		err error
	)
	switch client := s.client(r.view); {
	case r.Type == emulator.UserCommand:
		i, err = client.UserCommand(r.Name, r.Target)
	case r.Type == emulator.MessageCommand:
		i, err = client.MessageCommand(r.Name, r.Target)
	case r.Focused != "":
		i, err = client.Autocomplete(r.Name, r.Focused, r.merged())
	default:
		i, err = client.Slash(r.Name, r.merged())
	}
	return await(ctx, i, err)
}

type componentRequest struct {
	view
	Message  emulator.ID `json:"message"`
	CustomID string      `json:"custom_id"`
	// Values is nil for a button.
	Values []string `json:"values"`
}

func (s *server) useComponent(ctx context.Context, r componentRequest) (answer, error) {
	if r.Values == nil {
		i, err := s.client(r.view).Click(r.Message, r.CustomID)
		return await(ctx, i, err)
	}
	i, err := s.client(r.view).Select(r.Message, r.CustomID, r.Values...)
	return await(ctx, i, err)
}

type modalRequest struct {
	view
	inputs
	// Interaction is the one that opened the modal.
	Interaction emulator.ID `json:"interaction"`
}

func (s *server) submitModal(ctx context.Context, r modalRequest) (answer, error) {
	opener, ok := s.discord.Interaction(r.Interaction)
	if !ok {
		return answer{}, errors.New("this form is no longer open")
	}
	i, err := s.client(r.view).Submit(opener, r.merged())
	return await(ctx, i, err)
}
