package componentstore

import (
	"context"
	"errors"
	"time"
)

// Lookup returns the record stored under uuid and heats it: it will not be evicted for another idle
// limit, less a slack of 1% of that limit and at most an hour, even if this process then crashes.
//
// The error is [ErrNotFound] for an ID that is not stored, and [ErrExpired], beside the record, for
// one past its deadline. Any other error means that the database could not be asked.
func (s *Store) Lookup(ctx context.Context, uuid string) (Record, error) {
	now := s.config.Now()
	e, cached := s.cached(ctx, uuid, now)
	if cached {
		s.hits.Add(1)
	} else {
		s.misses.Add(1)
		version := s.cache.version()
		row := s.load(ctx, uuid)
		if row.err != nil {
			return Record{}, row.err
		}
		e = &entry{record: row.record, shownOn: row.shownOn}
		e.sent.Store(true)
		e.stored.Store(row.record.LastUsed.UnixMilli())
		s.cache.addLoaded(e, version)
	}

	var err error
	if e.record.expired(now) {
		err = ErrExpired
	} else if at := now.UnixMilli(); !s.heater.touch(e, at) {
		heats := []heat{{uuid: e.record.UUID, at: at}}
		if err := s.heater.writeNow(ctx, heats); err != nil {
			return Record{}, err
		}
		if !heats[0].found {
			return Record{}, ErrNotFound
		}
		e.stored.Store(at)
	}
	record := e.record
	record.LastUsed, record.Cached = fromMillis(e.stored.Load()), cached
	return record, err
}

// cached returns the entry for id if it is committed and provably not removed.
func (s *Store) cached(ctx context.Context, id string, now time.Time) (*entry, bool) {
	if s.injectedClock {
		now = time.Now()
	}
	if len(id) != uuidLength || !s.log.fresh(ctx, now) {
		return nil, false
	}
	e, ok := s.cache.get(id)
	return e, ok && e.stored.Load() != 0
}

// Peek reads a record from the table, whatever its deadline, without heating or caching it.
func (s *Store) Peek(ctx context.Context, uuid string) (Record, error) {
	row := s.load(ctx, uuid)
	if row.err != nil {
		return Record{}, row.err
	}
	return row.record, nil
}

func (s *Store) load(ctx context.Context, id string) loaded {
	if s.closed.Load() {
		return loaded{err: ErrClosed}
	}
	if !isUUID(id) {
		return loaded{err: ErrNotFound}
	}
	if err := s.writer.commit(ctx, []string{id}); errors.Is(err, ErrInvalid) {
		return loaded{err: ErrNotFound}
	} else if err != nil {
		return loaded{err: failed("store a component ID", err)}
	}
	return s.loader.get(ctx, id)
}
