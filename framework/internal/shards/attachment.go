package shards

import "github.com/disgoorg/disgo/gateway"

// Attach delivers an emulator's events in process, as one session that holds every shard, until detach is called.
type Attach = func(intents gateway.Intents, deliver func(event string, data []byte)) (detach func())

// Attached has receiver hear an emulator as it would hear a Manager with one shard.
func Attached(attach Attach, intents gateway.Intents, receiver Receiver) (detach func()) {
	id := ID{Number: 0, Count: 1}
	leave := attach(intents, func(name string, data []byte) {
		event := gateway.EventType(name)
		if event == gateway.EventTypeReady {
			receiver.ShardChanged(id, NewSession)
			receiver.ShardChanged(id, Live)
		}
		receiver.Dispatch(id, event, data)
	})
	return func() {
		leave()
		receiver.ShardChanged(id, Down)
		receiver.ShardChanged(id, Released)
	}
}
