package componentstore

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"
)

// Uses within the slack are written in the background, so many at a time and so often. The rest are
// dropped: the guarantee rests on the writes that lookups wait for once the slack is used up.
const (
	heatPeriod     = 2 * time.Second
	heatsPerPeriod = 512
)

// heatsPerStatement bounds the memory in which SQLite keeps the pages that a statement has changed.
const heatsPerStatement = 64

// A heat is one use of an ID, at a time in Unix milliseconds.
type heat struct {
	uuid  string
	at    int64
	found bool // set by the write: whether the row still existed
}

// The heater keeps each row's last_used within the slack of its last use.
type heater struct {
	gatherer[heat] // its lock guards settled too
	writer         *writer
	slack          int64 // milliseconds

	// settled holds, for IDs that are not cached, a last_used that the row has reached, if it exists.
	settled memo[string, int64]
}

func newHeater(w *writer, slack time.Duration) *heater {
	h := &heater{writer: w, slack: slack.Milliseconds()}
	h.period = heatPeriod
	h.submit = func(heats []heat) { _ = w.later(h.newWrite(heats)) } // these uses are within the slack, so they may be lost
	return h
}

// Heat counts as a use of each ID, as [Store.Lookup] does, without reading their payloads. Call it
// for the other IDs on a clicked message. Strings that are not stored IDs are ignored.
func (s *Store) Heat(ctx context.Context, uuids ...string) error {
	now := s.config.Now().UnixMilli()
	var due []heat
	var unknown []string
	for _, id := range uuids {
		if e, ok := s.cache.peek(id); ok {
			if !s.heater.touch(e, now) {
				due = append(due, heat{uuid: e.record.UUID, at: now})
			}
		} else if isUUID(id) && !s.heater.isSettled(id, now) {
			unknown = append(unknown, strings.Clone(id)) // it may be a slice of a whole interaction
		}
	}
	if len(due) == 0 && len(unknown) == 0 {
		return nil
	}

	reached := make(map[string]int64, len(unknown))
	for ids := range slices.Chunk(unknown, removalBatch) {
		var id, lifespan string
		var lastUsed sql.NullInt64
		query := "SELECT uuid, lifespan, " + s.dialect.lastUsedMillis + " FROM component_ids WHERE uuid IN " + textList(ids)
		err := eachRow(ctx, s.reader, query, []any{&id, &lifespan, &lastUsed}, func() {
			if Lifespan(lifespan) == Permanent {
				return
			}
			if now-lastUsed.Int64 > s.heater.slack {
				due = append(due, heat{uuid: id, at: now})
			} else {
				reached[id] = lastUsed.Int64
			}
		})
		if err != nil {
			return failed("heat component IDs", err)
		}
	}
	for heats := range slices.Chunk(due, heatsPerPeriod) {
		if err := s.heater.writeNow(ctx, heats); err != nil {
			return err
		}
	}
	s.heater.settle(unknown, reached, now)
	return nil
}

// touch notes a use of e. It reports false if the caller must write the use before going on.
func (h *heater) touch(e *entry, now int64) bool {
	if now-e.stored.Load() > h.slack && e.record.Lifespan != Permanent {
		return false
	}
	if noted := e.noted.Load(); now-noted >= heatPeriod.Milliseconds() && e.noted.CompareAndSwap(noted, now) {
		h.note(heat{uuid: e.record.UUID, at: now})
	}
	return true
}

func (h *heater) note(use heat) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.pending) < heatsPerPeriod {
		h.add(use)
	}
}

func (h *heater) writeNow(ctx context.Context, heats []heat) error {
	return failed("heat component IDs", h.writer.do(ctx, h.newWrite(heats)))
}

func (h *heater) newWrite(heats []heat) *write {
	job := &write{heats: heats}
	job.finished = func(err error) {
		if err != nil {
			return
		}
		for _, use := range heats {
			if e, ok := h.writer.cache.peek(use.uuid); ok && use.found {
				e.stored.Store(max(use.at, e.stored.Load()))
			} else if ok {
				h.writer.cache.drop(use.uuid)
			}
		}
	}
	return job
}

func (h *heater) isSettled(id string, now int64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	at, ok := h.settled.get(id)
	return ok && now-at <= h.slack
}

// settle records that ids need no heat for a while. Those not in reached were just written, are
// permanent or do not exist.
func (h *heater) settle(ids []string, reached map[string]int64, now int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range ids {
		at, ok := reached[id]
		if !ok {
			at = now
		}
		h.settled.put(id, at)
	}
}

// writeHeat moves last_used forward, never back, and marks the heats whose rows exist.
func (d dialect) writeHeat(ctx context.Context, tx querier, heats []*heat) error {
	latest := make(map[string]int64, len(heats))
	for _, use := range heats {
		latest[use.uuid] = max(latest[use.uuid], use.at)
	}
	found := make(map[string]bool, len(latest))
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(latest)), heatsPerStatement) {
		var uses tuples
		for _, id := range ids {
			uses.row().text(id).number(latest[id]).time(fromMillis(latest[id]))
		}
		var id string
		err := eachRow(ctx, tx, "WITH uses (id, millis, spelt) AS (VALUES "+uses.String()+`)
			UPDATE component_ids
			SET last_used = CASE WHEN `+d.lastUsedMillis+" > millis THEN last_used ELSE spelt"+d.timestampCast+` END
			FROM uses WHERE uuid = id RETURNING uuid`, []any{&id}, func() { found[id] = true })
		if err != nil {
			return err
		}
	}
	for _, use := range heats {
		use.found = found[use.uuid]
	}
	return nil
}
