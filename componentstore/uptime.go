package componentstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Nobody can click while no process serves, so idleness is measured in uptime. Whoever sweeps notes how long it has
// been running, on the monotonic clock. A stop, a restored backup and a wrong clock thus all leave a gap.

// A span is a stretch of uptime, in Unix milliseconds.
type span struct{ began, ended int64 }

// uptime is spans that do not touch, the latest first.
type uptime []span

// ago returns the moment since which there has been d of uptime. It reports false if there has not been that much.
func (u uptime) ago(d time.Duration) (int64, bool) {
	left := d.Milliseconds()
	for _, s := range u {
		if s.ended-s.began >= left {
			return s.ended - left, true
		}
		left -= s.ended - s.began
	}
	return 0, false
}

// with adds the latest span, and closes gaps of up to grain. It drops what a clock that was ahead has left,
// and what is no longer needed to look back by keep.
func (u uptime) with(latest span, grain, keep time.Duration) uptime {
	merged, total := uptime{latest}, latest.ended-latest.began
	for _, s := range u {
		last := &merged[len(merged)-1]
		switch {
		case s.began >= last.began:
		case s.ended >= last.began-grain.Milliseconds():
			total += last.began - s.began
			last.began = s.began
		case total <= keep.Milliseconds():
			total += s.ended - s.began
			merged = append(merged, s)
		}
	}
	return merged
}

func readUptime(ctx context.Context, db querier) (u uptime, err error) {
	var s span
	err = eachRow(ctx, db, "SELECT began, ended FROM component_uptime", []any{&s.began, &s.ended}, func() { u = append(u, s) })
	slices.SortFunc(u, func(a, b span) int { return cmp.Compare(b.began, a.began) })
	return u, err
}

// A mark is the moment up to which this process has written its uptime, on the store's clock and the real one.
type mark struct{ at, real time.Time }

// noteUptime writes the time since the last mark, and returns all uptime. The caller holds the turn to sweep.
// A periodic sweep that is long overdue was frozen or cut off from the database, and that time is left out.
func (s *Store) noteUptime(ctx context.Context, periodic bool) (uptime, error) {
	now := mark{s.config.Now(), time.Now()}
	served := now.at.Sub(s.mark.at)
	if periodic {
		served -= max(now.real.Sub(s.mark.real)-2*s.config.SweepInterval-time.Second, 0)
	}
	latest := span{now.at.Add(-max(served, 0)).UnixMilli(), now.at.UnixMilli()}
	grain, keep := min(s.config.slack(), time.Second), max(s.config.IdleLimit, maxLogAge)

	known, err := readUptime(ctx, s.reader)
	if err != nil {
		return nil, err
	}
	if !s.swept.Swap(true) && len(known) > 0 {
		if gap := time.Duration(latest.began-known[0].ended) * time.Millisecond; gap > s.config.slack()+s.config.SweepInterval {
			s.config.Logger.Info("Downtime does not count towards the idle limit of component IDs", "downtime", gap.Round(time.Second))
		}
	}
	// A clock that is behind must clear the later uptime at once: it would all count against the IDs that are made now.
	behind := len(known) > 0 && known[0].ended > latest.ended+grain.Milliseconds()
	if served >= 0 && served < grain && !behind {
		return known.with(latest, grain, keep), nil
	}
	err = s.writer.do(ctx, &write{run: func(ctx context.Context, tx querier) error {
		stored, err := readUptime(ctx, tx)
		if err != nil {
			return err
		}
		var rows []string
		for _, s := range stored.with(latest, grain, keep) {
			rows = append(rows, fmt.Sprintf("(%d, %d)", s.began, s.ended))
		}
		_, err = tx.ExecContext(ctx, "DELETE FROM component_uptime; INSERT INTO component_uptime (began, ended) VALUES "+strings.Join(rows, ","))
		return err
	}})
	if err == nil {
		s.mark = now
	}
	return known.with(latest, grain, keep), err
}

// noteLastUptime lets the time count of a sweeper that never runs for a whole interval. Losing it only delays evictions.
func (s *Store) noteLastUptime(ctx context.Context) {
	if !s.swept.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	select {
	case s.sweeping <- struct{}{}:
		_, _ = s.noteUptime(ctx, true)
		<-s.sweeping
	default:
	}
}
