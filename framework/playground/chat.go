package playground

import (
	"context"
	"errors"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// writing is what a user has put in a message.
type writing struct {
	Content string          `json:"content"`
	Files   []emulator.File `json:"files"`
}

// messageRequest names a message. In a request that writes a new one, it is the one replied to or started from, if any.
type messageRequest struct {
	view
	Message emulator.ID `json:"message"`
}

type writeRequest struct {
	messageRequest
	writing
}

func (s *server) postMessage(r writeRequest) (err error) {
	if r.Message == 0 {
		_, err = s.client(r.view).Post(r.Content, r.Files...)
	} else {
		_, err = s.client(r.view).Reply(r.Message, r.Content, r.Files...)
	}
	return err
}

func (s *server) editMessage(r writeRequest) error {
	return s.client(r.view).Edit(r.Message, r.Content)
}

// deleteMessage deletes a public message, or dismisses a private one.
func (s *server) deleteMessage(r messageRequest) error {
	message, ok := s.discord.Message(r.User, r.Message)
	if !ok {
		return errors.New("that message is gone")
	}
	if !message.Private() {
		return s.client(r.view).Delete(message.ID)
	}
	s.dismissed.Store(message.ID, true)
	s.changes.announce(emulator.Change{Kind: emulator.MessageDeleted, ID: message.ID})
	return nil
}

// markRequest puts a reaction or a pin on a message, or removes it.
type markRequest struct {
	messageRequest
	Emoji  string `json:"emoji"`
	Remove bool   `json:"remove"`
}

func (s *server) react(r markRequest) error {
	if r.Remove {
		return s.client(r.view).Unreact(r.Message, r.Emoji)
	}
	return s.client(r.view).React(r.Message, r.Emoji)
}

func (s *server) pin(r markRequest) error {
	if r.Remove {
		return s.client(r.view).Unpin(r.Message)
	}
	return s.client(r.view).Pin(r.Message)
}

type voteRequest struct {
	messageRequest
	Answers []string `json:"answers"`
}

func (s *server) vote(r voteRequest) error { return s.client(r.view).Vote(r.Message, r.Answers...) }

type threadRequest struct {
	writeRequest
	Name    string   `json:"name"`
	Private bool     `json:"private"`
	Tags    []string `json:"tags"`
}

// startThread opens a thread, or in a forum a post.
func (s *server) startThread(_ context.Context, r threadRequest) (emulator.Channel, error) {
	switch parent, _ := s.discord.Channel(r.Channel); { // the client refuses one that is gone
	case parent.Type.IsForum():
		return s.client(r.view).StartPost(emulator.ForumPost{Title: r.Name, Content: r.Content, Tags: r.Tags, Files: r.Files})
	case r.Private:
		return s.client(r.view).StartPrivateThread(r.Name)
	default:
		return s.client(r.view).StartThread(r.Message, r.Name)
	}
}

type archiveRequest struct {
	view
	Archived bool `json:"archived"`
}

func (s *server) archiveThread(r archiveRequest) error {
	return s.client(r.view).EditThread(func(thread *emulator.Channel) { thread.Archived = r.Archived })
}
