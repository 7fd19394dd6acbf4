// Package reply keeps the state of one interaction's answer, and picks the request that fits it.
// A handler's calls therefore mean the same whether or not a defer came first.
package reply

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

type phase int

const (
	fresh    phase = iota
	thinking       // a placeholder waits for the first reply
	quiet          // acknowledged; @original is the message that holds the component
	replied        // @original is a reply of ours
	closed         // a modal or autocomplete choices ended the interaction
)

// Errors for calls that the state of the interaction rules out.
var (
	ErrAcknowledged = errors.New("the interaction was already answered or deferred; a modal must be the first answer, and a prompt one")
	ErrClosed       = errors.New("nothing can follow a modal; answer its submission instead")
	ErrNoReply      = errors.New("there is no reply yet; send one first")
	ErrNoMessage    = errors.New("this interaction did not come from a message; use Reply")
	ErrPublic       = errors.New("an edit cannot make a public message private; use Reply")
)

const codeAlreadyAcknowledged rest.JSONErrorCode = 40060

// State is the answer to one interaction. Its methods may be called concurrently.
type State struct {
	client *restclient.Client
	in     *wire.Interaction

	afterwards bool // no user is waiting, and a token's @original may be any message
	mayPost    atomic.Bool

	mu           sync.Mutex
	phase        phase
	unconfirmed  phase // what a callback that ended without an answer may have caused
	ambiguous    bool  // several such callbacks would have left different things at @original
	private      bool  // what a placeholder should be; once there is one, what it is
	thinks       bool  // a component too is deferred with a placeholder
	last         *sent
	inline       *inline
	acknowledged time.Time
}

// sent is a reply that can be edited. An ID of zero is @original.
type sent struct {
	id      snowflake.ID
	channel snowflake.ID // zero if it was sent by the token
	private bool
}

// New starts an unanswered interaction. Until SetPrivate says otherwise, a placeholder is private.
func New(client *restclient.Client, in *wire.Interaction) *State {
	return &State{client: client, in: in, private: true}
}

// SetPrivate fixes the visibility of the placeholder, if there is none yet.
func (s *State) SetPrivate(private bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase == fresh && s.unconfirmed == fresh {
		s.private = private
	}
}

// Think makes a later defer show a placeholder, although the interaction came from a message.
func (s *State) Think() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.thinks = true
}

// Acknowledged returns when Discord got the first answer, or the zero time.
func (s *State) Acknowledged() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.acknowledged
}

// Pending reports whether the user is still waiting for a sign of an answer.
func (s *State) Pending() bool {
	current := s.current()
	return current == fresh || current == thinking
}

// ReachesHost reports whether the answer has made the interaction's token good for the message that holds the component.
func (s *State) ReachesHost() bool { return s.current() == quiet }

func (s *State) current() phase {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.phase
}

// step is what one call comes to in one phase: a body to prepare, and what to do with it under the lock.
type step struct {
	body any
	send func(*restclient.Body) error
}

// perform prepares the body outside the lock, because that waits for its IDs to be committed and must
// not hold up a defer. If the phase moved meanwhile it plans again; phases only move forward.
func (s *State) perform(ctx context.Context, plan func(phase) (step, error)) error {
	for {
		planned := s.current()
		next, err := plan(planned)
		if err != nil || next.send == nil {
			return err
		}
		body, err := s.client.Prepare(ctx, next.body)
		if err != nil {
			return err
		}
		if done, err := s.sendIn(ctx, planned, next, body); done {
			return err
		}
	}
}

func (s *State) sendIn(ctx context.Context, planned phase, next step, body *restclient.Body) (done bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.unpark(ctx); err != nil {
		return true, err
	}
	if s.phase != planned {
		return false, nil
	}
	if ctx.Err() != nil {
		return true, context.Cause(ctx)
	}
	err = next.send(body)
	if planned == fresh && s.confirms(err) {
		return false, nil
	}
	return true, err
}

// confirms reports whether a callback's error shows that an earlier one landed, and if so enters its phase.
func (s *State) confirms(err error) bool {
	landed := s.unconfirmed != fresh && rest.IsJSONErrorCode(err, codeAlreadyAcknowledged)
	if landed {
		s.enter(s.unconfirmed)
	}
	return landed
}

// callback sends the first answer. The caller holds the lock.
func (s *State) callback(ctx context.Context, body *restclient.Body, next phase) error {
	err := s.client.Respond(ctx, s.place(), body)
	switch {
	case err == nil:
		s.enter(next)
	case restclient.Transient(err) || ctx.Err() != nil:
		s.ambiguous = s.ambiguous || s.unconfirmed != fresh && s.unconfirmed != next
		// Of several doubts a placeholder is the one to keep: it is what could make private text public.
		if s.unconfirmed != thinking {
			s.unconfirmed = next
		}
	}
	return err
}

// do makes a request about the interaction's messages.
func (s *State) do(ctx context.Context, endpoint *rest.CompiledEndpoint, body, response any) error {
	return s.client.DoFor(s.place(), endpoint, body, response, rest.WithCtx(ctx))
}

func (s *State) place() restclient.Interaction {
	return restclient.Interaction{ID: s.in.ID, Token: s.in.Token, GuildID: s.in.GuildID, ChannelID: s.in.ChannelID, Host: s.in.Message}
}

func (s *State) enter(next phase) {
	s.phase, s.acknowledged = next, time.Now()
	s.inline.release(nil)
}
