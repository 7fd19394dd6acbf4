package emulator

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"
)

const (
	tokenLife          = 15 * time.Minute
	keptPerInteraction = 1000
)

// ErrNoAnswer is why an interaction fails when the bot does not acknowledge it within [Config.Deadline].
var ErrNoAnswer = errors.New("the application did not respond")

// InteractionType is Discord's number for a kind of interaction.
type InteractionType int

// The kinds of interaction that users cause.
const (
	CommandInteraction      InteractionType = 2
	ComponentInteraction    InteractionType = 3
	AutocompleteInteraction InteractionType = 4
	ModalInteraction        InteractionType = 5
)

// CallbackType is Discord's number for a way to acknowledge an interaction.
type CallbackType int

// The ways to acknowledge.
const (
	CallbackMessage        CallbackType = 4
	CallbackDeferred       CallbackType = 5
	CallbackDeferredUpdate CallbackType = 6
	CallbackUpdate         CallbackType = 7
	CallbackChoices        CallbackType = 8
	CallbackModal          CallbackType = 9
)

// Interaction is one act of a user, and what the bot has made of it so far. Its fields never change.
type Interaction struct {
	Origin
	GuildID, ChannelID ID
	// MessageID is the message whose component was used, also when that opened the submitted modal.
	MessageID ID
	// Sent is when delivery began, in real time.
	Sent time.Time

	d         *Discord
	token     string
	payload   []byte
	metadata  metadata
	focused   OptionType
	fileLimit int
	done      chan struct{}

	// The rest is guarded by the emulator's lock.
	deadline   *time.Timer
	outcome    Outcome
	replyLost  bool
	original   ID
	messages   recent[ID]
	requests   recent[Request]
	submission *Interaction // of the modal that this one opened
}

// Outcome is how an interaction was acknowledged. It is the zero value until that happens or fails.
type Outcome struct {
	Callback CallbackType
	// Latency runs from the start of delivery until the acknowledgement arrived.
	Latency time.Duration
	Modal   *Modal
	Choices []Choice
	// Err is why the user saw the interaction fail: [ErrNoAnswer], or what went wrong over HTTP.
	Err error
}

// metadata is the interaction_metadata of the messages that answer an interaction.
type metadata struct {
	ID           ID              `json:"id"`
	Type         InteractionType `json:"type"`
	User         wireUser        `json:"user"`
	Owners       object          `json:"authorizing_integration_owners"`
	Name         string          `json:"name,omitempty"`
	CommandType  CommandType     `json:"command_type,omitempty"`
	OriginalID   ID              `json:"original_response_message_id,omitempty"`
	InteractedID ID              `json:"interacted_message_id,omitempty"`
	TargetID     ID              `json:"target_message_id,omitempty"`
	TargetUser   *wireUser       `json:"target_user,omitempty"`
	Trigger      *metadata       `json:"triggering_interaction_metadata,omitempty"`
}

type interactionStore struct {
	interactions       map[ID]*Interaction
	recentInteractions recent[*Interaction]
	endpoint           string
}

// Interaction looks up an interaction.
func (d *Discord) Interaction(id ID) (*Interaction, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i, ok := d.interactions[id]
	return i, ok
}

// Interactions is the newest limit interactions, oldest first.
func (d *Discord) Interactions(limit int) []*Interaction {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.recentInteractions[max(0, len(d.recentInteractions)-max(0, limit)):])
}

// Done is closed when the interaction has failed, or has been acknowledged and the bot has been told so.
func (i *Interaction) Done() <-chan struct{} { return i.done }

// Wait blocks until [Interaction.Done], and returns why the interaction failed if it did.
func (i *Interaction) Wait(ctx context.Context) error {
	select {
	case <-i.done:
		return i.Outcome().Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Answer waits until the interaction shows something other than a placeholder, and returns the first such message.
// If the bot never sends or updates one, it waits until ctx ends.
func (i *Interaction) Answer(ctx context.Context) (answer Message, err error) {
	if err := i.Wait(ctx); err != nil {
		return answer, err
	}
	err = i.d.Wait(ctx, func() (found bool) {
		answer, found = find(i.Messages(), func(m Message) bool { return !m.Loading() })
		return found
	})
	return answer, err
}

// Outcome is how the interaction was acknowledged.
func (i *Interaction) Outcome() Outcome {
	i.d.mu.Lock()
	defer i.d.mu.Unlock()
	return i.outcome
}

// Messages is what the bot has sent or updated with the interaction's token, in that order and as it is now.
// Deleted messages are left out.
func (i *Interaction) Messages() []Message {
	i.d.mu.Lock()
	defer i.d.mu.Unlock()
	var out []Message
	for _, id := range i.messages {
		if m := i.d.messages[id]; m != nil {
			out = append(out, m.snapshot(i.User.ID))
		}
	}
	return out
}

// Requests is the calls that the bot made with the interaction's token. Each is listed just before the bot gets
// its answer, which is a moment after it took effect.
func (i *Interaction) Requests() []Request {
	i.d.mu.Lock()
	defer i.d.mu.Unlock()
	return slices.Clone(i.requests)
}

// Payload is the JSON that the bot was sent. It holds the interaction's token.
func (i *Interaction) Payload() []byte { return bytes.Clone(i.payload) }

// Redeliver sends the same payload again, as Discord may.
func (i *Interaction) Redeliver() {
	i.d.mu.Lock()
	defer i.d.unlock()
	i.deliver()
}

func (i *Interaction) deliver() {
	d := i.d
	if url := d.endpoint; url == "" {
		d.dispatchRaw(i.GuildID, "INTERACTION_CREATE", i.payload)
	} else if d.running.Err() == nil {
		d.background.Go(func() { i.deliverTo(url) })
	}
}

// launch registers an interaction, starts its deadline and delivers it.
func (i *Interaction) launch() {
	d := i.d
	d.interactions[i.ID] = i
	if oldest, full := d.recentInteractions.push(i, d.config.Retain); full {
		delete(d.interactions, oldest.ID)
	}
	i.Sent = time.Now()
	i.deadline = time.AfterFunc(d.config.Deadline, func() {
		d.mu.Lock()
		defer d.unlock()
		i.fail(ErrNoAnswer)
	})
	i.changed()
	i.deliver()
}

func (i *Interaction) pending() bool { return i.outcome.Callback == 0 && i.outcome.Err == nil }

func (i *Interaction) fail(err error) {
	if i.pending() {
		i.settle(Outcome{Err: err})
		close(i.done)
	}
}

func (i *Interaction) settle(outcome Outcome) {
	i.outcome = outcome
	i.deadline.Stop()
	i.changed()
}

func (i *Interaction) changed() {
	i.d.changed(Change{Kind: InteractionChanged, GuildID: i.GuildID, ChannelID: i.ChannelID, ID: i.ID})
}

// newToken has the form and length of Discord's, which start with "interaction:" and the ID in base64.
func newToken(id ID) string {
	secret := make([]byte, 64)
	rand.Read(secret)
	return base64.RawURLEncoding.EncodeToString([]byte("interaction:" + id.String() + ":" + hex.EncodeToString(secret)))
}

func (d *Discord) interactionByToken(token string) *Interaction {
	decoded, _ := base64.RawURLEncoding.DecodeString(token) // a broken token matches nothing below
	number, _, _ := strings.Cut(strings.TrimPrefix(string(decoded), "interaction:"), ":")
	id, _ := ParseID(number)
	if i := d.interactions[id]; i != nil && i.token == token {
		return i
	}
	return nil
}
