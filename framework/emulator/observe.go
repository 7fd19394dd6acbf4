package emulator

import (
	"context"
	"slices"
	"sync"
)

// ChangeKind says what a [Change] is about.
type ChangeKind string

// The kinds of change.
const (
	MessageChanged     ChangeKind = "message"     // posted, edited or reacted to; ID is the message's
	MessageDeleted     ChangeKind = "deleted"     // ID is the message's
	GuildChanged       ChangeKind = "guild"       // anything in it but messages
	CommandsChanged    ChangeKind = "commands"    // GuildID is zero for the global ones
	InteractionChanged ChangeKind = "interaction" // begun, answered or failed; ID is the interaction's
	SessionsChanged    ChangeKind = "sessions"    // a gateway client came or went
	PresenceChanged    ChangeKind = "presence"    // ID is the user's
	UserChanged        ChangeKind = "user"        // their own settings; ID is the user's
	RequestLogged      ChangeKind = "request"
	ViolationLogged    ChangeKind = "violation"
)

// Change names something whose snapshot is out of date.
type Change struct {
	Kind                   ChangeKind
	GuildID, ChannelID, ID ID
}

type observers struct {
	subscribers []*subscriber
	nextChange  chan struct{} // nil while nobody waits
	due         []*mailbox    // filled since the lock was taken
}

type subscriber struct {
	mailbox
	notify func(Change)
}

// Subscribe reports each change from now on, one at a time and in order, before the call that made it returns.
// So notify should be quick; it may read snapshots, but must not change anything or call cancel.
func (d *Discord) Subscribe(notify func(Change)) (cancel func()) {
	s := &subscriber{notify: notify}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.subscribers = append(d.subscribers, s)
	return func() {
		d.mu.Lock()
		d.subscribers = without(d.subscribers, func(other *subscriber) bool { return other == s })
		d.mu.Unlock()
		s.drain(&d.mu)
	}
}

// Wait returns once done is true. It calls done now and after changes; done may read snapshots.
func (d *Discord) Wait(ctx context.Context, done func() bool) error {
	for {
		d.mu.Lock()
		if d.nextChange == nil {
			d.nextChange = make(chan struct{})
		}
		next := d.nextChange
		d.mu.Unlock()
		if done() {
			return nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		case <-d.running.Done():
			return errClosed
		}
	}
}

func (d *Discord) changed(change Change) {
	if d.nextChange != nil {
		close(d.nextChange)
		d.nextChange = nil
	}
	for _, s := range d.subscribers {
		d.post(&s.mailbox, func() { s.notify(change) })
	}
}

// mailbox carries calls from under the emulator's lock to outside it, keeping their order.
type mailbox struct {
	delivering sync.Mutex
	calls      []func() // guarded by the emulator's lock
}

func (d *Discord) post(box *mailbox, call func()) {
	box.calls = append(box.calls, call)
	if !slices.Contains(d.due, box) {
		d.due = append(d.due, box)
	}
}

// drain returns when every call posted so far has been made, by this goroutine or another.
func (box *mailbox) drain(guard *sync.Mutex) {
	box.delivering.Lock()
	defer box.delivering.Unlock()
	guard.Lock()
	calls := box.calls
	box.calls = nil
	guard.Unlock()
	for _, call := range calls {
		call()
	}
}

// unlock releases the lock, then makes the calls that were posted under it.
func (d *Discord) unlock() {
	due := d.due
	d.due = nil
	d.mu.Unlock()
	for _, box := range due {
		box.drain(&d.mu)
	}
}
