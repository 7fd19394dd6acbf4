package componentstore

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"
)

// bindBatch is how many bindings are written without waiting out the linger.
// New IDs queue behind that write, so it is kept short.
const bindBatch = 100

// A binding says that a message shows an ID.
type binding struct {
	uuid    string
	message uint64
}

type bindState struct {
	Message
	// needsToken is false once the ID is known to have no deadline.
	needsToken bool
}

// bindings is one batch. The binder's lock guards it until it is handed to the writer.
type bindings struct{ states map[binding]bindState }

// The binder gathers bindings into batches, since each commit that has any touches three more indexes.
type binder struct {
	writer *writer

	mu        sync.Mutex
	pending   *bindings
	timer     *time.Timer
	unwritten map[*bindings]struct{} // the pending batch and those with the writer
	written   memo[binding, bindState]
}

func newBinder(w *writer) *binder {
	return &binder{writer: w, unwritten: map[*bindings]struct{}{}}
}

// Bind records that message shows the given IDs, so that they go when it does and so that
// [Store.Overdue] can name it. It returns at once; the write follows within about 100 ms. Binding
// again costs nothing unless it adds a guild, a channel or a newer token. Strings that are not
// stored IDs are ignored.
func (s *Store) Bind(message Message, uuids ...string) {
	if message.ID == 0 || s.closed.Load() {
		return
	}
	if !isSQLText(message.Token) {
		message.Token = ""
	}
	b := s.binder
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range uuids {
		if !isUUID(id) {
			continue
		}
		state := bindState{Message: message, needsToken: true}
		if e, ok := s.cache.peek(id); ok && e.record.Deadline.IsZero() {
			if e.shownOn == message.ID {
				continue
			}
			state.needsToken = false
		}
		b.add(binding{id, message.ID}, state)
	}
}

func (b *binder) add(key binding, state bindState) {
	if known, ok := b.written.get(key); ok && state.over(known) == known {
		return
	}
	if b.pending == nil {
		b.pending = &bindings{states: map[binding]bindState{}}
		b.unwritten[b.pending] = struct{}{}
		b.timer = time.AfterFunc(linger, b.flush)
	}
	earlier, ok := b.pending.states[key]
	if !ok {
		earlier = state
	}
	state = state.over(earlier)
	// Both strings may be slices of a whole response.
	key.uuid, state.Token = strings.Clone(key.uuid), strings.Clone(state.Token)
	b.pending.states[key] = state
	if len(b.pending.states) >= bindBatch {
		b.submit()
	}
}

// over fills in what s does not know from an earlier state of the same binding.
func (s bindState) over(earlier bindState) bindState {
	s.GuildID = cmp.Or(s.GuildID, earlier.GuildID)
	s.ChannelID = cmp.Or(s.ChannelID, earlier.ChannelID)
	s.Token = cmp.Or(s.Token, earlier.Token)
	if s.needsToken = s.needsToken && earlier.needsToken; !s.needsToken {
		s.Token = ""
	}
	return s
}

// flush hands the pending bindings to the writer.
func (b *binder) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pending != nil {
		b.submit()
	}
}

func (b *binder) submit() {
	batch := b.pending
	b.pending = nil
	b.timer.Stop()
	var hasDeadline map[string]bool
	err := b.writer.later(&write{
		weight: len(batch.states) * rowWeight,
		run: func(ctx context.Context, tx querier) (err error) {
			hasDeadline, err = batch.write(ctx, tx)
			return err
		},
		finished: func(err error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			delete(b.unwritten, batch)
			if err != nil {
				return
			}
			for key, state := range batch.states {
				b.written.put(key, state.over(bindState{needsToken: hasDeadline[key.uuid]}))
			}
		},
	})
	if err != nil {
		delete(b.unwritten, batch)
		b.writer.log.Warn("Component IDs were not bound to their messages", "count", len(batch.states), "error", err)
	}
}

// write stores the bindings whose IDs exist, and returns whether each of those has a deadline.
func (batch *bindings) write(ctx context.Context, tx querier) (map[string]bool, error) {
	ids := make([]string, 0, len(batch.states))
	for key := range batch.states {
		ids = append(ids, key.uuid)
	}
	hasDeadline := make(map[string]bool, len(ids))
	var id string
	var timed bool
	err := eachRow(ctx, tx, "SELECT uuid, deadline IS NOT NULL FROM component_ids WHERE uuid IN "+textList(ids),
		[]any{&id, &timed}, func() { hasDeadline[id] = timed })
	if err != nil || len(hasDeadline) == 0 {
		return nil, err
	}

	var rows tuples
	for key, state := range batch.states {
		if timed, exists := hasDeadline[key.uuid]; exists {
			m := state.over(bindState{needsToken: timed})
			rows.row().text(key.uuid).number(int64(m.ID)).number(int64(m.ChannelID)).number(int64(m.GuildID)).text(m.Token)
		}
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO component_messages AS bound (uuid, message_id, channel_id, guild_id, token)
		VALUES `+rows.String()+` ON CONFLICT (uuid, message_id) DO UPDATE SET
			channel_id = coalesce(excluded.channel_id, bound.channel_id),
			guild_id = coalesce(excluded.guild_id, bound.guild_id),
			token = coalesce(excluded.token, bound.token)
		WHERE excluded.channel_id <> coalesce(bound.channel_id, 0)
			OR excluded.guild_id <> coalesce(bound.guild_id, 0)
			OR excluded.token <> coalesce(bound.token, '')`)
	return hasDeadline, err
}

// awaits reports whether a binding that has not been written yet is on a matching message.
func (b *binder) awaits(matches func(Message) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for batch := range b.unwritten {
		for _, state := range batch.states {
			if matches(state.Message) {
				return true
			}
		}
	}
	return false
}
