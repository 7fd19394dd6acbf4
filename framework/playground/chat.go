package playground

import (
	"context"
	"errors"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

type postRequest struct {
	view
	Content string `json:"content"`
}

func (s *server) postMessage(_ context.Context, r postRequest) (struct{}, error) {
	_, err := s.client(r.view).Post(r.Content)
	return struct{}{}, err
}

type messageRequest struct {
	view
	Message emulator.ID `json:"message"`
}

type reactRequest struct {
	messageRequest
	Emoji  string `json:"emoji"`
	Remove bool   `json:"remove"`
}

func (s *server) react(_ context.Context, r reactRequest) (struct{}, error) {
	if r.Remove {
		return struct{}{}, s.client(r.view).Unreact(r.Message, r.Emoji)
	}
	return struct{}{}, s.client(r.view).React(r.Message, r.Emoji)
}

// deleteMessage deletes a public message, or dismisses a private one.
func (s *server) deleteMessage(_ context.Context, r messageRequest) (none struct{}, err error) {
	message, ok := s.discord.Message(r.User, r.Message)
	switch {
	case !ok:
		err = errors.New("that message is gone")
	case message.Private():
		s.dismissed.Store(message.ID, true)
		s.changes.announce(emulator.Change{Kind: emulator.MessageDeleted, ID: message.ID})
	case message.Author.ID == r.User || s.managesMessages(view{r.User, message.ChannelID}):
		err = s.discord.DeleteMessages(message.ID)
	default:
		err = errors.New("deleting another's message takes the Manage Messages permission")
	}
	return none, err
}

func (s *server) managesMessages(v view) bool {
	return s.discord.Permissions(v.User, v.Channel).Has(emulator.ManageMessages)
}
