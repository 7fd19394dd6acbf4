package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"time"

	"github.com/uptrace/bun"
)

// These statements stand in for River's own maintenance, whose timers follow neither the bot's clock nor its leader:
// it would start a delayed job up to five seconds late, and one cut off by a crash an hour late.

const (
	// lostAfter is when a job that is marked as running cannot be, as happens if its result could not be written.
	lostAfter = 6 * longestRun
	// keepFailures is how long a job that was given up stays in the table, with its errors.
	keepFailures = 7 * 24 * time.Hour
	// rounding covers SQLite's, which keeps River's times to the millisecond.
	rounding = 2 * time.Millisecond
)

// rescue frees the jobs that have been marked as running since before the given time. A job that kills
// the process on each attempt still runs out of them.
func rescue(ctx context.Context, db *bun.DB, log *slog.Logger, before, now time.Time) error {
	const lost = ` WHERE state = 'running' AND attempted_at < ?0`
	var givenUp []string
	err := db.NewRaw(`UPDATE river_job SET state = 'discarded', finalized_at = ?1`+lost+` AND attempt >= max_attempts RETURNING kind`, before, now).
		Scan(ctx, &givenUp)
	for _, kind := range givenUp {
		log.ErrorContext(ctx, "gave up a job whose last attempt was cut off", "kind", kind)
	}
	if err == nil {
		_, err = db.ExecContext(ctx, `UPDATE river_job SET state = 'available'`+lost, before)
	}
	return err
}

// dueBy names the queue and the priority, which all jobs share, so that River's index leads straight to the times.
const dueBy = `queue = 'default' AND priority = 1 AND scheduled_at <= ?`

// release hands the jobs that are nearly due to River's fetch, which leaves them until their time.
// It holds the others back because each fetch reads through all that it has been handed.
func release(ctx context.Context, db *bun.DB, now time.Time) error {
	_, err := db.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state IN ('scheduled', 'retryable') AND `+dueBy, now.Add(2*pollInterval))
	return err
}

func deleteFinished(ctx context.Context, db *bun.DB, now time.Time) error {
	_, err := db.ExecContext(ctx, `DELETE FROM river_job WHERE state = 'completed' OR state IN ('cancelled', 'discarded') AND finalized_at < ?`,
		now.Add(-keepFailures))
	return err
}

func deleteWaiting(ctx context.Context, db bun.IDB, id ID) (bool, error) {
	result, err := db.ExecContext(ctx, `DELETE FROM river_job WHERE id = ? AND state IN ('available', 'scheduled', 'retryable') AND kind NOT LIKE ?`,
		int64(id), routinePrefix+"%")
	if err != nil {
		return false, fmt.Errorf("cancel job %d: %w", id, err)
	}
	deleted, err := result.RowsAffected()
	return deleted > 0, err
}

// anyDue reports whether a job of these kinds is running, or should be.
func anyDue(ctx context.Context, db *bun.DB, kinds []string, now time.Time) (bool, error) {
	return db.NewSelect().Table("river_job").Where("state IN ('available', 'scheduled', 'retryable', 'running')").
		Where("kind IN (?)", bun.List(kinds)).Where(dueBy, now.Add(rounding)).Exists(ctx)
}

// surveyRoutines returns the routines that have no row, and the rows that no routine has any more.
// A row stands for a routine only as long as the schedule is unchanged.
func surveyRoutines(ctx context.Context, db *bun.DB, declared map[string]declaration) (missing map[string]declaration, stale []int64, err error) {
	var rows []struct {
		ID             int64
		Kind, Schedule string
	}
	err = db.NewRaw(`SELECT id, kind, args ->> 'body' AS schedule FROM river_job WHERE kind LIKE ? AND finalized_at IS NULL ORDER BY id`,
		routinePrefix+"%").Scan(ctx, &rows)
	missing = maps.Clone(declared)
	maps.DeleteFunc(missing, func(_ string, work declaration) bool { return work.next == nil })
	for _, row := range rows {
		if work, ok := missing[row.Kind]; ok && work.schedule == row.Schedule {
			delete(missing, row.Kind)
		} else {
			stale = append(stale, row.ID)
		}
	}
	return missing, stale, err
}

// plantRoutines leaves exactly one row for each declared routine.
func plantRoutines(ctx context.Context, q *Queue, declared map[string]declaration) error {
	missing, stale, err := surveyRoutines(ctx, q.db, declared)
	if err == nil && len(stale) > 0 {
		_, err = q.db.ExecContext(ctx, `DELETE FROM river_job WHERE id IN (?)`, bun.List(stale))
	}
	if err != nil {
		return err
	}
	now := q.clock.Now()
	for kind, work := range missing {
		if _, err := q.insert(ctx, work.next(now, now), envelope{kind, work.schedule}); err != nil {
			return err
		}
	}
	return nil
}
