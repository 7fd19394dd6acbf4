package reply

import (
	"context"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// parkLimit is how long an answer may wait for its handler to return.
const parkLimit = 20 * time.Millisecond

// inline is the open HTTP request of an interaction. Answering in its body saves a request, but nothing
// tells when Discord has read that body, so a later edit could overtake it. An answer is therefore parked:
// it leaves inline only if the handler returns without another word, and by the callback route otherwise.
type inline struct {
	answer   chan []byte
	released bool
	parked   *restclient.Body
	timer    *time.Timer
}

// Inline makes the state answer an HTTP request. The channel yields the response's body,
// or nil once the interaction has been acknowledged by the callback route.
func (s *State) Inline() <-chan []byte {
	s.inline = &inline{answer: make(chan []byte, 1)}
	return s.inline.answer
}

func (i *inline) release(body []byte) {
	if i != nil && !i.released {
		i.released = true
		i.answer <- body
	}
}

// acknowledge sends a first answer that may well be the last. The caller holds the lock.
func (s *State) acknowledge(ctx context.Context, body *restclient.Body, next phase) error {
	// Only the callback route returns the message that new IDs must be tied to.
	needsMessage := next == replied && len(body.CustomIDs) > 0
	if s.inline == nil || s.inline.released || s.unconfirmed != fresh || needsMessage || body.ContentType != "application/json" {
		return s.callback(ctx, body, next)
	}
	s.phase, s.inline.parked = next, body
	s.inline.timer = time.AfterFunc(parkLimit, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.unpark(ctx) != nil {
			// The open request is the only way left to deliver what the handler was told had been sent.
			s.inline.release(body.Bytes)
			s.enter(next)
		}
	})
	return nil
}

// unpark sends a parked answer by the callback route. The caller holds the lock.
func (s *State) unpark(ctx context.Context) error {
	body := s.takeParked()
	if body == nil {
		return nil
	}
	next := s.phase
	s.phase = fresh
	return s.callback(context.WithoutCancel(ctx), body, next) // its sender was told that it had gone
}

func (s *State) takeParked() *restclient.Body {
	if s.inline == nil || s.inline.parked == nil {
		return nil
	}
	body := s.inline.parked
	s.inline.parked = nil
	s.inline.timer.Stop()
	return body
}

// Close says that the handler has returned, and ends the HTTP request if there is one.
func (s *State) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if body := s.takeParked(); body != nil {
		s.inline.release(body.Bytes)
		s.enter(s.phase)
	}
	s.inline.release(nil)
}
