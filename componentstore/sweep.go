package componentstore

import (
	"context"
	"fmt"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// The removal log keeps an entry until all listeners have passed it, within these bounds of uptime.
const (
	minLogAge = time.Hour // for a listener that has yet to register
	maxLogAge = 30 * 24 * time.Hour
)

// Sweep evicts the IDs that have been idle for the idle limit, and returns how many there were: regular ones, and
// permanent ones that no message shows any more. Only time in which a store that sweeps was open counts.
// The store sweeps at start and at every sweep interval.
func (s *Store) Sweep(ctx context.Context) (int, error) { return s.sweep(ctx, false) }

func (s *Store) startSweeping() {
	ctx, cancel := context.WithCancel(context.Background())
	s.stopSweeping = cancel
	s.mark = mark{s.config.Now(), time.Now()}
	s.sweeper.Go(func() {
		s.config.Lead(ctx, "componentstore.sweep", func(ctx context.Context) {
			var outage wait.Outage
			for ctx.Err() == nil {
				_, err := s.sweep(ctx, true)
				outage.Note(ctx, s.config.Logger, "The sweep of idle component IDs failed; the next one will catch up", err)
				_ = wait.For(ctx, s.config.SweepInterval)
			}
		})
	})
}

func (s *Store) sweep(ctx context.Context, periodic bool) (evicted int, err error) {
	select {
	case s.sweeping <- struct{}{}:
		defer func() { <-s.sweeping }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	var served uptime
	if err = s.flushWrites(ctx); err == nil {
		served, err = s.noteUptime(ctx, periodic)
	}
	if err == nil {
		err = s.pruneLog(ctx, served)
	}
	if cutoff, reached := served.ago(s.config.IdleLimit); reached && err == nil {
		evicted, err = s.evictIdle(ctx, cutoff)
	}
	if evicted > 0 {
		s.config.Logger.Info("Idle component IDs were evicted", "count", evicted)
	}
	return evicted, failed("sweep component IDs", err)
}

// evictIdle takes the regular IDs kind by kind, because that is how their index is ordered.
func (s *Store) evictIdle(ctx context.Context, cutoff int64) (int, error) {
	kinds, err := s.storedKinds(ctx, Regular)
	if err != nil {
		return 0, err
	}
	d, total, sorts := s.dialect, 0, []string{"unshown IS NOT NULL"}
	for _, kind := range kinds {
		sorts = append(sorts, fmt.Sprintf("lifespan = %s AND %s = %s", quote(string(Regular)), d.kind, quote(kind)))
	}
	for _, sort := range sorts {
		idle := where(fmt.Sprintf("%s AND %s < %s ORDER BY %[2]s", sort, d.idleSince, d.at(cutoff)))
		// Most sweeps of most kinds find nothing, and then take no write lock.
		if ids, _, err := idle(ctx, s.reader); err != nil {
			return total, err
		} else if len(ids) == 0 {
			continue
		}
		n, err := s.remove(ctx, Evicted, idle)
		total += n
		s.evictions.Add(uint64(n))
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// pruneLog always keeps the newest entry, from which the numbering goes on.
// It forgets the listeners that it overtakes, which have not run for a long time.
func (s *Store) pruneLog(ctx context.Context, served uptime) error {
	olderThan := func(age time.Duration) string {
		if at, reached := served.ago(age); reached {
			return "removed_at < " + timestamp(at)
		}
		return "FALSE"
	}
	prunable := fmt.Sprintf(`SELECT seq FROM (SELECT seq, removed_at FROM component_removals ORDER BY seq LIMIT %d) oldest
		WHERE seq < (%s) AND %s AND (seq <= coalesce((SELECT min(seq) FROM component_listeners), seq) OR %s)`,
		removalBatch, lastRemoval, olderThan(minLogAge), olderThan(maxLogAge))
	for {
		found, err := column[int64](ctx, s.reader, prunable+" ORDER BY seq DESC")
		if err != nil || len(found) == 0 {
			return err
		}
		err = s.writer.do(ctx, statement(fmt.Sprintf(
			"DELETE FROM component_removals WHERE seq IN (%s); DELETE FROM component_listeners WHERE seq < %d", prunable, found[0])))
		if err != nil {
			return err
		}
	}
}
