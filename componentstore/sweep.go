package componentstore

import (
	"context"
	"fmt"
	"time"
)

// The removal log keeps an entry until all listeners have passed it, within these bounds.
const (
	minLogAge = time.Hour // for a listener that has yet to register
	maxLogAge = 30 * 24 * time.Hour
)

// Sweep evicts the regular IDs that have been idle for the idle limit, and returns how many there
// were. The store calls it at start and at every sweep interval.
func (s *Store) Sweep(ctx context.Context) (int, error) {
	return s.sweep(ctx, s.config.Now())
}

func (s *Store) startSweeping() {
	ctx, cancel := context.WithCancel(context.Background())
	s.stopSweeping = cancel
	started := s.config.Now()
	s.sweeper.Go(func() {
		s.config.Lead(ctx, "componentstore.sweep", func(ctx context.Context) {
			ticker := time.NewTicker(s.config.SweepInterval)
			defer ticker.Stop()
			for now := started; ; now = s.config.Now() {
				if _, err := s.sweep(ctx, now); err != nil && ctx.Err() == nil {
					s.config.Logger.Warn("The sweep of idle component IDs failed; the next one will catch up", "error", err)
				}
				select {
				case <-ticker.C:
				case <-ctx.Done():
					return
				}
			}
		})
	})
}

func (s *Store) sweep(ctx context.Context, now time.Time) (int, error) {
	select {
	case s.sweeping <- struct{}{}:
		defer func() { <-s.sweeping }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	err := s.flushWrites(ctx)
	if err == nil {
		err = s.pruneLog(ctx, now)
	}
	if err != nil {
		return 0, failed("sweep component IDs", err)
	}
	evicted, err := s.evictIdle(ctx, now.Add(-s.config.IdleLimit))
	return evicted, failed("sweep component IDs", err)
}

// evictIdle goes kind by kind, because that is how the index is ordered.
func (s *Store) evictIdle(ctx context.Context, cutoff time.Time) (int, error) {
	kinds, err := s.storedKinds(ctx, Regular)
	if err != nil {
		return 0, err
	}
	total := 0
	for _, kind := range kinds {
		d := s.dialect
		idle := fmt.Sprintf("lifespan = %s AND %s = %s AND %s < %s ORDER BY %[4]s",
			quote(string(Regular)), d.kind, quote(kind), d.idleSince, d.at(cutoff.UnixMilli()))
		// Most sweeps of most kinds find nothing, and then take no write lock.
		if ids, _, err := where(idle)(ctx, s.reader); err != nil {
			return total, err
		} else if len(ids) == 0 {
			continue
		}
		n, err := s.remove(ctx, Evicted, where(idle))
		total += n
		s.evictions.Add(uint64(n))
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// pruneLog always keeps the newest entry, from which the numbering goes on.
func (s *Store) pruneLog(ctx context.Context, now time.Time) error {
	prunable := fmt.Sprintf(`SELECT seq FROM (SELECT seq, removed_at FROM component_removals ORDER BY seq LIMIT %d) oldest
		WHERE seq < (%s) AND removed_at < %s
			AND (seq <= coalesce((SELECT min(seq) FROM component_listeners), seq) OR removed_at < %s)`,
		removalBatch, lastRemoval,
		timestamp(now.Add(-minLogAge).UnixMilli()), timestamp(now.Add(-maxLogAge).UnixMilli()))
	for {
		if found, err := column[int64](ctx, s.reader, prunable); err != nil || len(found) == 0 {
			return err
		}
		err := s.writer.do(ctx, &write{run: func(ctx context.Context, tx querier) error {
			_, err := tx.ExecContext(ctx, "DELETE FROM component_removals WHERE seq IN ("+prunable+")")
			return err
		}})
		if err != nil {
			return err
		}
	}
}
