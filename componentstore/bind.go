package componentstore

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"time"
)

// bindBatch is how many reports are written without waiting out the linger.
// New IDs queue behind that write, so it is kept short.
const bindBatch = 100

// A binding says that a message shows an ID.
type binding struct {
	uuid    string
	message uint64
}

// A report is news of which IDs a message shows: the end of a send, or only a sighting if ended is 0.
type report struct {
	Message
	uuids   []string
	outcome Outcome
	hold    string
	// The send took effect between these, in real Unix nanoseconds.
	began, ended int64
}

// bound is what has been written of a binding.
type bound struct {
	guild, channel uint64
	traits
}

// The binder gathers reports into batches, since each commit that has any touches three more indexes.
type binder struct {
	gatherer[report] // its lock guards the rest
	writer           *writer
	now              func() time.Time
	order            orderClock

	unwritten map[*report][]report // the batches that are with the writer
	written   memo[binding, bound]
	// shows holds a hash of the IDs that this process last put on each message.
	shows memo[uint64, uint64]
	seed  maphash.Seed
}

func newBinder(w *writer, now func() time.Time) *binder {
	b := &binder{writer: w, now: now, unwritten: map[*report][]report{}, seed: maphash.MakeSeed()}
	b.period, b.submit = linger, b.write
	b.order = orderClock{now: func() int64 { return time.Now().UnixNano() }, query: w.dialect.serverNanos}
	return b
}

// Bind records that message shows the given IDs, so that they go when it does and so that
// [Store.Overdue] can name it. It returns at once; the write follows within about 100 ms. Binding
// again costs nothing unless it adds a guild, a channel or a token. Strings that are not
// stored IDs are ignored.
func (s *Store) Bind(message Message, uuids ...string) {
	if message.ID == 0 || s.closed.Load() {
		return
	}
	b := s.binder
	b.mu.Lock()
	defer b.mu.Unlock()
	var news []string
	for _, id := range uuids {
		if e, ok := s.cache.peek(id); ok && e.record.Deadline.IsZero() && e.shownOn == message.ID || !isUUID(id) {
			continue
		}
		if _, known := b.knows(message, id); !known {
			news = append(news, strings.Clone(id)) // it may be a slice of a whole interaction
		}
	}
	if len(news) > 0 {
		b.queue(report{Message: message.storable(), uuids: news, outcome: Posted})
	}
}

// knows reports whether binding id to message would add nothing to what this process has written.
func (b *binder) knows(message Message, id string) (traits, bool) {
	was, ok := b.written.get(binding{id, message.ID})
	return was.traits, ok && (message.GuildID == 0 || message.GuildID == was.guild) &&
		(message.ChannelID == 0 || message.ChannelID == was.channel) && (message.Token == "" || !was.timed)
}

// finish queues the end of a send, unless it is an edit that leaves the same regular IDs, as each turn of a page does.
// If another process has unbound those meanwhile, they only go by the sweep instead of with their message.
func (b *binder) finish(r report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.outcome == Edited {
		var hash uint64
		unchanged := r.hold == ""
		for _, id := range r.uuids {
			hash += maphash.String(b.seed, id)
			was, known := b.knows(r.Message, id)
			unchanged = unchanged && known && !was.permanent && !was.timed
		}
		if last, _ := b.shows.get(r.ID); unchanged && last == hash && len(r.uuids) > 0 {
			return
		}
		b.shows.put(r.ID, hash)
	} else if len(r.uuids) == 0 {
		return
	}
	b.queue(r)
}

func (b *binder) queue(r report) {
	if b.add(r); len(b.pending) >= bindBatch {
		b.flushLocked()
	}
}

func (b *binder) write(reports []report) {
	var stored map[string]traits
	rows := len(reports)
	for _, r := range reports {
		rows += max(len(r.uuids)-1, 0)
	}
	err := b.writer.later(&write{
		weight: rows * rowWeight,
		run: func(ctx context.Context, tx querier) (err error) {
			if err = b.order.compare(ctx, tx); err == nil {
				stored, err = writeReports(ctx, tx, reports, b.now().UnixMilli(), b.order)
			}
			return err
		},
		finished: func(err error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			delete(b.unwritten, &reports[0])
			for _, r := range reports {
				if err == nil && r.binds() {
					b.remember(r, stored)
				}
			}
		},
	})
	if err != nil {
		b.writer.log.Warn("Component IDs were not bound to their messages", "count", rows, "error", err)
		return
	}
	b.unwritten[&reports[0]] = reports
}

func (b *binder) remember(r report, stored map[string]traits) {
	for _, id := range r.uuids {
		key := binding{id, r.ID}
		was, _ := b.written.get(key)
		b.written.put(key, bound{max(r.GuildID, was.guild), max(r.ChannelID, was.channel), stored[id]})
	}
}

// awaits reports whether a report that has not been written yet is of a matching message.
func (b *binder) awaits(matches func(Message) bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	found := func(r report) bool { return matches(r.Message) }
	for _, batch := range b.unwritten {
		if slices.ContainsFunc(batch, found) {
			return true
		}
	}
	return slices.ContainsFunc(b.pending, found)
}
