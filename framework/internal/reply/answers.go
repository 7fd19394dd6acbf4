package reply

import (
	"context"
	"strings"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds/access"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

// editableFlags are the only flags that an edit may carry.
const editableFlags = discord.MessageFlagSuppressEmbeds | discord.MessageFlagIsComponentsV2

// Defer acknowledges the interaction if nothing has yet, and reports whether it did.
func (s *State) Defer(ctx context.Context) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.phase != fresh || s.mute() {
		return false, nil
	}
	if s.in.InChat() {
		s.showTyping(ctx)
		return true, nil
	}
	response, next := deferredUpdate, quiet
	if s.in.Message == nil || s.thinks && !s.HostNeedsToken() {
		response, next = discord.InteractionResponse{Type: discord.InteractionResponseTypeDeferredCreateMessage}, thinking
		if s.private {
			response.Data = discord.MessageCreate{Flags: discord.MessageFlagEphemeral}
		}
	}
	body, err := s.client.Prepare(ctx, response)
	if err != nil {
		return false, err
	}
	if err = s.callback(ctx, body, next); s.confirms(err) {
		return false, nil
	}
	return err == nil, err
}

// HostNeedsToken reports whether the message that holds the component may be within reach only as @original:
// it is private, or in a channel that the bot cannot see or enter, as where only the user has installed the app.
func (s *State) HostNeedsToken() bool {
	host, channel, held := s.in.Message, s.in.Channel.Type, s.in.AppPermissions
	enters := held.Has(discord.PermissionAdministrator) ||
		held.Has(discord.PermissionViewChannel|access.Entry(channel)) && !access.NeedsMembership(channel, held)
	return host != nil && (host.Flags.Has(discord.MessageFlagEphemeral) || !enters)
}

// mute reports whether nothing can be said: to autocomplete, or in a channel where the bot may not post.
func (s *State) mute() bool {
	return s.in.Type == discord.InteractionTypeAutocomplete || s.in.InChat() && !s.mayPost.Load()
}

var deferredUpdate = discord.InteractionResponse{Type: discord.InteractionResponseTypeDeferredUpdateMessage}

// Conclude answers with a modal or with autocomplete choices, which nothing may precede or follow.
func (s *State) Conclude(ctx context.Context, response any) error {
	if s.in.InChat() {
		return ErrNoModal
	}
	return s.perform(ctx, func(p phase) (step, error) {
		if p != fresh {
			return step{}, ErrAcknowledged
		}
		return step{response, func(body *restclient.Body) error { return s.acknowledge(ctx, body, closed) }}, nil
	})
}

// Reply sends a new message, private if its flags say so.
func (s *State) Reply(ctx context.Context, message discord.MessageCreate) error {
	if s.mute() {
		return nil
	}
	var err error
	if message.Files, err = restclient.BufferFiles(message.Files, s.in.FileLimit()); err != nil { // a defer may overtake it
		return err
	}
	private := message.Flags.Has(discord.MessageFlagEphemeral)
	if s.in.InChat() {
		return s.post(ctx, message, private)
	}
	if slowToUpload(message.Files) {
		s.SetPrivate(private)
		if _, err := s.Defer(ctx); err != nil {
			return err
		}
	}
	return s.perform(ctx, func(p phase) (step, error) {
		message := message
		switch {
		case p == fresh:
			response := discord.InteractionResponse{Type: discord.InteractionResponseTypeCreateMessage, Data: message}
			return step{response, func(body *restclient.Body) error {
				return s.record(sent{private: private}, s.acknowledge(ctx, body, replied))
			}}, nil
		case p == closed:
			return step{}, ErrClosed
		case p == thinking && s.private == private && !s.ambiguous && fitsAnEdit(message): // the fields are fixed by now
			message.Flags &= editableFlags
			return step{message, func(body *restclient.Body) error { return s.fillPlaceholder(ctx, body) }}, nil
		case p == thinking:
			return step{message, func(body *restclient.Body) error { return s.replacePlaceholder(ctx, body, private) }}, nil
		}
		return step{message, func(body *restclient.Body) error { return s.followUp(ctx, body, private) }}, nil
	})
}

// fitsAnEdit reports whether the message does the same as an edit, which notifies nobody, is never read aloud,
// and cannot be made silent or a voice message.
func fitsAnEdit(message discord.MessageCreate) bool {
	allowed := message.AllowedMentions
	mayPing := allowed != nil && len(allowed.Parse)+len(allowed.Users)+len(allowed.Roles) > 0
	mentions := strings.Contains(message.Content, "@") || message.Flags.Has(discord.MessageFlagIsComponentsV2)
	return !message.TTS && message.Flags&^(editableFlags|discord.MessageFlagEphemeral) == 0 && (!mayPing || !mentions)
}

func (s *State) fillPlaceholder(ctx context.Context, body *restclient.Body) error {
	err := s.do(ctx, s.endpoint(rest.UpdateFollowupMessage, 0), body, nil)
	if err == nil {
		s.phase = replied
	}
	return s.record(sent{private: s.private}, err)
}

// replacePlaceholder sends a reply that the placeholder cannot be edited into. A follow-up would
// land in the placeholder as an edit, so the placeholder is filled first, and removed after.
func (s *State) replacePlaceholder(ctx context.Context, body *restclient.Body, private bool) error {
	original := s.endpoint(rest.UpdateFollowupMessage, 0)
	if err := s.do(ctx, original, discord.MessageUpdate{Content: new("…")}, nil); err != nil {
		return err
	}
	s.phase = replied
	err := s.followUp(ctx, body, private)
	// A placeholder that stays behind is untidy, but no reason to call a delivered reply a failure.
	_ = s.do(ctx, s.endpoint(rest.DeleteFollowupMessage, 0), nil, nil)
	return err
}

func (s *State) followUp(ctx context.Context, body *restclient.Body, private bool) error {
	var created struct {
		ID snowflake.ID `json:"id"`
	}
	err := s.do(ctx, rest.CreateFollowupMessage.Compile(nil, s.client.ApplicationID(), s.in.Token), body, &created)
	return s.record(sent{id: created.ID, private: private}, err)
}

func (s *State) record(reply sent, err error) error {
	if err == nil {
		s.last = &reply
	}
	return err
}

// Update edits the message that holds the component.
func (s *State) Update(ctx context.Context, update discord.MessageUpdate) error {
	host := s.in.Message
	if host == nil && s.afterwards {
		return nil
	} else if host == nil {
		return ErrNoMessage
	}
	edit, err := s.asEdit(update, host.Flags.Has(discord.MessageFlagEphemeral))
	if err == nil && (slowToUpload(edit.Files) || keepsUnlistedFiles(edit)) {
		_, err = s.Defer(ctx)
	}
	if err != nil {
		return err
	}
	defer s.client.Editing(ctx, host.ID)() // before the state's lock, so that waiting holds up no defer
	return s.perform(ctx, func(p phase) (step, error) {
		endpoint := s.endpoint(rest.UpdateFollowupMessage, 0)
		switch p {
		case fresh:
			// Never inline: whoever updates next must find this edit done.
			response := discord.InteractionResponse{Type: discord.InteractionResponseTypeUpdateMessage, Data: edit}
			return step{response, func(body *restclient.Body) error { return s.callback(ctx, body, quiet) }}, nil
		case closed:
			return step{}, ErrClosed
		case thinking, replied:
			endpoint = rest.UpdateMessage.Compile(nil, s.in.ChannelID, host.ID)
			if s.afterwards && !s.in.InChat() {
				endpoint = s.endpoint(rest.UpdateFollowupMessage, host.ID)
			}
		}
		return step{edit, func(body *restclient.Body) error { return s.do(ctx, endpoint, body, nil) }}, nil
	})
}

// Redraw updates the message that holds the component without changing it, which makes Discord's app reset its menus.
func (s *State) Redraw(ctx context.Context) error {
	switch {
	case s.current() != closed:
		return s.Update(ctx, discord.MessageUpdate{})
	case s.HostNeedsToken(): // a modal leaves no @original
		return nil
	}
	return s.do(ctx, rest.UpdateMessage.Compile(nil, s.in.ChannelID, s.in.Message.ID), discord.MessageUpdate{}, nil)
}

// endpoint addresses one of the interaction's messages. An ID of zero is @original.
func (s *State) endpoint(route *rest.Endpoint, id snowflake.ID) *rest.CompiledEndpoint {
	message := "@original"
	if id != 0 {
		message = id.String()
	}
	return route.Compile(nil, s.client.ApplicationID(), s.in.Token, message)
}
