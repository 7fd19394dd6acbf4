package reply

import (
	"context"

	"github.com/disgoorg/disgo/discord"
)

// latest returns the most recent reply, once Discord has it.
func (s *State) latest(ctx context.Context) (*sent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.unpark(ctx); err != nil {
		return nil, err
	}
	if s.last == nil || s.phase == fresh {
		return nil, ErrNoReply
	}
	return s.last, nil
}

// LatestIsPrivate reports whether there is a reply, and the most recent is private.
func (s *State) LatestIsPrivate() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last != nil && s.last.private
}

// Edit changes the most recent reply.
func (s *State) Edit(ctx context.Context, update discord.MessageUpdate) error {
	if s.mute() {
		return nil
	}
	last, err := s.latest(ctx)
	if err != nil {
		return err
	}
	edit, err := s.asEdit(update, last.private)
	if err != nil {
		return err
	}
	return s.do(ctx, s.address(editing, last), edit, nil)
}

// Fetch returns the most recent reply as Discord holds it.
func (s *State) Fetch(ctx context.Context) (discord.Message, error) {
	var message discord.Message
	last, err := s.latest(ctx)
	if err == nil {
		err = s.do(ctx, s.address(fetching, last), nil, &message)
	}
	return message, err
}

// Delete removes the most recent reply.
func (s *State) Delete(ctx context.Context) error {
	if s.mute() {
		return nil
	}
	last, err := s.latest(ctx)
	if err != nil {
		return err
	}
	if err := s.do(ctx, s.address(deleting, last), nil, nil); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == last {
		s.last = nil
	}
	return nil
}
