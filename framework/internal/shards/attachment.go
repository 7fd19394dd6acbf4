package shards

import (
	"context"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// Attach stands in for the sockets where the emulator is in the same process. It is one session that holds
// every shard.
type Attach struct {
	// Listen delivers events until detach is called.
	Listen func(intents gateway.Intents, deliver func(event string, data []byte)) (detach func())
	// Command takes what the bot sends.
	Command func(op int, data []byte) error
}

// Open connects receiver and speaker as a Manager with one shard would.
func (a Attach) Open(intents gateway.Intents, receiver Receiver, speaker *Speaker) (detach func()) {
	id, l := ID{Number: 0, Count: 1}, attachedLine{a.Command, speaker}
	leave := a.Listen(intents, func(name string, data []byte) {
		event := gateway.EventType(name)
		if event == gateway.EventTypeReady {
			speaker.hold(id, intents, l)
			receiver.ShardChanged(id, NewSession)
			receiver.ShardChanged(id, Live)
		}
		receiver.Dispatch(id, event, data)
		speaker.hear(event, data)
	})
	l.presenceChanged()
	return func() {
		speaker.release(id)
		leave()
		receiver.ShardChanged(id, Down)
		receiver.ShardChanged(id, Released)
	}
}

// An attachedLine has no limit and no delay, so that a test sees each command's effect at once.
type attachedLine struct {
	command func(op int, data []byte) error
	speaker *Speaker
}

func (l attachedLine) send(_ context.Context, op gateway.Opcode, data gateway.MessageData) error {
	text, err := codec.Marshal(data)
	if err != nil {
		return err
	}
	return l.command(int(op), text)
}

func (attachedLine) latency(context.Context) (time.Duration, error) { return 0, nil }

func (l attachedLine) presenceChanged() {
	if presence := l.speaker.currentPresence(); presence != nil {
		_ = l.send(context.Background(), gateway.OpcodePresenceUpdate, presence) // the emulator records a misuse itself
	}
}
