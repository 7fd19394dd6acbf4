package reply

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// What happens in chat has no token. Its replies are ordinary messages, and its defer shows the bot typing.

// ErrNoModal says that only an interaction can open a modal.
var ErrNoModal = errors.New("a message cannot open a modal")

const longestNonce = 25

// Afterwards speaks where an interaction has long been answered: by in's token, or without one in its channel.
func Afterwards(client *restclient.Client, in *wire.Interaction) *State {
	return &State{client: client, in: in, phase: replied, afterwards: true}
}

// MayPost says that the bot can post in the channel. Until then all answers in chat do nothing, since Discord bans
// an address whose requests it often refuses.
func (s *State) MayPost() { s.mayPost.Store(true) }

// showTyping is a defer in chat. The caller holds the lock.
func (s *State) showTyping(ctx context.Context) {
	s.enter(thinking)
	_ = s.do(ctx, rest.SendTyping.Compile(nil, s.in.ChannelID), nil, nil) // a courtesy, on which no reply depends
}

// post is a reply in chat. A private one goes by direct message.
func (s *State) post(ctx context.Context, message discord.MessageCreate, private bool) error {
	message.Flags &^= discord.MessageFlagEphemeral
	if message.Nonce == "" { // lets the client try again without posting twice
		message.Nonce, message.EnforceNonce = rand.Text()[:longestNonce], true
	}
	reply, place := sent{channel: s.in.ChannelID, private: private || s.in.GuildID == 0}, s.place()
	if private && s.in.GuildID != 0 {
		direct, err := s.client.Rest().CreateDMChannel(s.in.User.ID, rest.WithCtx(ctx))
		if err != nil {
			return err
		}
		reply.channel, place = direct.ID(), restclient.Interaction{}
	}
	var created struct {
		ID snowflake.ID `json:"id"`
	}
	var body any = message
	if !reply.private && !s.afterwards && message.MessageReference == nil && s.in.AppPermissions.Has(discord.PermissionReadMessageHistory) {
		answer := restclient.Answer{MessageCreate: message}
		answer.To.ID = s.in.ID
		body = answer
	}
	err := s.client.DoFor(place, rest.CreateMessage.Compile(nil, reply.channel), body, &created, rest.WithCtx(ctx))
	s.mu.Lock()
	defer s.mu.Unlock()
	if reply.id = created.ID; err == nil && s.phase != replied {
		s.enter(replied)
	}
	return s.record(reply, err)
}

// A verb is one thing to do to a message, by a token or in its channel.
type verb struct{ byToken, inChannel *rest.Endpoint }

var (
	fetching = verb{rest.GetFollowupMessage, rest.GetMessage}
	editing  = verb{rest.UpdateFollowupMessage, rest.UpdateMessage}
	deleting = verb{rest.DeleteFollowupMessage, rest.DeleteMessage}
)

func (s *State) address(v verb, reply *sent) *rest.CompiledEndpoint {
	if reply.channel != 0 {
		return v.inChannel.Compile(nil, reply.channel, reply.id)
	}
	return s.endpoint(v.byToken, reply.id)
}
