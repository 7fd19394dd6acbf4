package shards

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// chunkTimeout ends a request that Discord ignores, as it does one for a guild that the bot is not in.
const chunkTimeout = 15 * time.Second

// A memberRequest collects Discord's answers, which the caller decodes off the read loop.
type memberRequest struct {
	answers [][]byte // guarded by the Speaker's lock
	arrived chan struct{}
}

// A memberAnswer is a chunk of members, or else the time to wait before asking again.
type memberAnswer struct {
	Members    []discord.Member `json:"members"`
	Index      int              `json:"chunk_index"`
	Count      int              `json:"chunk_count"`
	RetryAfter float64          `json:"retry_after"`
}

// Members sends the request, with a nonce of its own, and returns when the last chunk has come.
func (s *Speaker) Members(ctx context.Context, request gateway.MessageDataRequestGuildMembers) ([]discord.Member, error) {
	request.Nonce = rand.Text()
	pending := &memberRequest{arrived: make(chan struct{}, 1)}
	s.mu.Lock()
	if s.requests == nil {
		s.requests = map[string]*memberRequest{}
	}
	s.requests[request.Nonce] = pending
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, request.Nonce)
	}()

	var members []discord.Member
	seen := map[int]bool{}
	err := s.askForMembers(ctx, request)
	for err == nil {
		var answer memberAnswer
		switch answer, err = s.nextAnswer(ctx, pending); {
		case err != nil, seen[answer.Index]:
		case answer.Count == 0:
			if err = wait.For(ctx, time.Duration(answer.RetryAfter*float64(time.Second))); err == nil {
				err = s.askForMembers(ctx, request)
			}
		default:
			for _, member := range answer.Members {
				member.GuildID = request.GuildID
				members = append(members, member)
			}
			if seen[answer.Index] = true; len(seen) == answer.Count {
				return members, nil
			}
		}
	}
	return nil, fmt.Errorf("request the members of guild %d: %w", request.GuildID, err)
}

func (s *Speaker) askForMembers(ctx context.Context, request gateway.MessageDataRequestGuildMembers) error {
	l, intents, err := s.lineTo(ctx, request.GuildID)
	if err != nil {
		return err
	}
	if len(request.UserIDs) == 0 && !intents.Has(gateway.IntentGuildMembers) {
		return errors.New("to get them all, add gateway.IntentGuildMembers to the plugin's Intents")
	}
	return l.send(ctx, gateway.OpcodeRequestGuildMembers, request)
}

func (s *Speaker) nextAnswer(ctx context.Context, pending *memberRequest) (answer memberAnswer, err error) {
	for {
		var data []byte
		s.mu.Lock()
		if len(pending.answers) > 0 {
			data, pending.answers[0] = pending.answers[0], nil
			pending.answers = pending.answers[1:]
		}
		s.mu.Unlock()
		if data != nil {
			err = codec.Unmarshal(data, &answer)
			return answer, err
		}
		select {
		case <-pending.arrived:
		case <-time.After(chunkTimeout):
			return answer, errors.New("no answer came from Discord; the bot may not be in that guild")
		case <-ctx.Done():
			return answer, ctx.Err()
		}
	}
}

// hear passes an event to the request that it answers, if any.
func (s *Speaker) hear(event gateway.EventType, data []byte) {
	if event != gateway.EventTypeGuildMembersChunk && event != gateway.EventTypeRateLimited {
		return
	}
	type tagged struct {
		Nonce string `json:"nonce"`
	}
	var answer struct {
		tagged
		Meta tagged `json:"meta"`
	}
	if codec.Unmarshal(data, &answer) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if pending := s.requests[answer.Nonce+answer.Meta.Nonce]; pending != nil {
		pending.answers = append(pending.answers, bytes.Clone(data))
		wait.Wake(pending.arrived)
	}
}
