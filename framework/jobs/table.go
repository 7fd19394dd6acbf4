package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/uptrace/bun"
)

const (
	// queueName sets our jobs apart from those of other programs that use River in the same database.
	queueName = "buttonwood"
	// ours also names the priority, which all our jobs share, so that River's index leads straight to the times.
	ours = `queue = '` + queueName + `' AND priority = 1`
	// inherited finds, by their shape, the jobs that the first release put in River's default queue.
	inherited = `state IN ('available', 'scheduled', 'retryable', 'running', 'completed', 'cancelled', 'discarded')
		AND queue = 'default' AND priority = 1 AND max_attempts = 20 AND args ->> 'body' IS NOT NULL`
	isRoutine = `kind LIKE '` + routinePrefix + `%'`

	// lostAfter is when a job that is marked as running cannot be, as happens if its result could not be written.
	lostAfter = 6 * longestRun
	// keepFailures is how long a job that was given up stays in the table, with its errors.
	keepFailures = 7 * 24 * time.Hour
	// rounding covers SQLite's, which keeps River's times to the millisecond.
	rounding = 2 * time.Millisecond
	// clockSlack is how far a clock may go back before the times that it set count as wrong.
	clockSlack = 5 * time.Minute
)

var endOfTime = time.Date(lastYear, 1, 1, 0, 0, 0, 0, time.UTC)

// table stands in for River's own maintenance, whose timers follow neither the bot's clock nor its leader:
// it would start a delayed job up to five seconds late, and one cut off by a crash an hour late.
type table struct {
	queue    *Queue
	db       *bun.DB
	log      *slog.Logger
	declared map[string]declaration
	// The kinds begin with an empty one, since SQL has no empty list.
	jobs, routines []string
}

func newTable(q *Queue, declared map[string]declaration, log *slog.Logger) table {
	t := table{queue: q, db: q.db, log: log, declared: declared, jobs: []string{""}, routines: []string{""}}
	for kind, work := range declared {
		if work.next == nil {
			t.jobs = append(t.jobs, kind)
		} else {
			t.routines = append(t.routines, kind)
		}
	}
	return t
}

// The conditions that call for tidying, with the arguments of [table.tidying].
const (
	isInherited = inherited + ` AND kind || '' IN (?1)`
	isLost      = ours + ` AND state = 'running' AND attempted_at < ?2`
	isFinished  = ours + ` AND state IN ('completed', 'cancelled', 'discarded') AND (state = 'completed' OR finalized_at < ?3)`
	isPutTooFar = ours + ` AND state = 'retryable' AND scheduled_at > ?4`
)

func (t table) tidying(query string, now, lost time.Time) *bun.RawQuery {
	return t.db.NewRaw(query, now, bun.List(slices.Concat(t.jobs, t.routines)), lost,
		now.Add(-keepFailures), now.Add(longestRetry+clockSlack))
}

// tidy frees the jobs that have been running since before lost, deletes those that are finished, mends what a clock
// that was ahead has set, and leaves one row for each routine.
func (t table) tidy(ctx context.Context, lost time.Time) error {
	now := t.queue.clock.Now()
	if _, err := t.tidying(`UPDATE river_job SET queue = '`+queueName+`' WHERE `+isInherited, now, lost).Exec(ctx); err != nil {
		return err
	}
	// A job that kills the process on each attempt still runs out of them.
	var givenUp []string
	err := t.tidying(`UPDATE river_job SET state = 'discarded', finalized_at = ?0 WHERE `+isLost+` AND attempt >= max_attempts RETURNING kind`, now, lost).
		Scan(ctx, &givenUp)
	for _, kind := range givenUp {
		t.log.ErrorContext(ctx, "gave up a job whose last attempt was cut off", "kind", kind)
	}
	for _, statement := range []string{
		`UPDATE river_job SET state = 'available' WHERE ` + isLost,
		`UPDATE river_job SET scheduled_at = ?0 WHERE ` + isPutTooFar,
		`DELETE FROM river_job WHERE ` + isFinished,
	} {
		if err == nil {
			_, err = t.tidying(statement, now, lost).Exec(ctx)
		}
	}
	if err != nil {
		return err
	}
	return t.plantRoutines(ctx, now)
}

// findings is what the table holds at one moment.
type findings struct {
	due, untidy bool
	// nextJob and nextRoutine are when the first that waits falls due. nextJob is zero if that is now.
	nextJob, nextRoutine time.Time
}

// survey reads a few rows however many jobs wait: naming the states, and appending to the kind, keep it on River's index of times.
func (t table) survey(ctx context.Context, now time.Time, withRoutines bool) (found findings, err error) {
	const exists = `EXISTS (SELECT 1 FROM river_job WHERE `
	untidy := `SELECT ` + exists + strings.Join([]string{isInherited, isLost, isFinished, isPutTooFar}, `) OR `+exists) + `)`
	if err := t.tidying(untidy, now, endOfTime).Scan(ctx, &found.untidy); err != nil {
		return findings{}, err
	}
	first := func(state string) string {
		return `SELECT * FROM (SELECT scheduled_at FROM river_job WHERE state = '` + state + `' AND ` + ours +
			` AND kind || '' IN (?0) ORDER BY scheduled_at LIMIT 1) AS first_` + state
	}
	var firsts []struct{ ScheduledAt time.Time }
	err = t.db.NewRaw(first("available")+` UNION ALL `+first("scheduled")+` UNION ALL `+first("retryable")+` ORDER BY 1 LIMIT 1`, bun.List(t.jobs)).
		Scan(ctx, &firsts)
	if err != nil {
		return findings{}, err
	}
	soon := now.Add(rounding)
	if len(firsts) > 0 {
		if found.due = !firsts[0].ScheduledAt.After(soon); !found.due {
			found.nextJob = firsts[0].ScheduledAt
		}
	}
	routines, err := t.readRoutines(ctx, now)
	found.untidy = found.untidy || len(routines.missing)+len(routines.stale) > 0
	if withRoutines && !routines.next.IsZero() {
		found.nextRoutine, found.due = routines.next, found.due || !routines.next.After(soon)
	}
	return found, err
}

// release hands the jobs that are due to River's fetch. It holds the others back because each fetch reads through all
// that it has been handed.
func (t table) release(ctx context.Context, withRoutines bool) error {
	_, err := t.db.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state IN ('scheduled', 'retryable') AND `+ours+
		` AND scheduled_at <= ? AND (? OR NOT `+isRoutine+`)`, t.queue.clock.Now().Add(2*rounding), withRoutines)
	return err
}

func deleteWaiting(ctx context.Context, db bun.IDB, id ID) (bool, error) {
	result, err := db.ExecContext(ctx, `DELETE FROM river_job WHERE id = ? AND state IN ('available', 'scheduled', 'retryable')
		AND NOT `+isRoutine+` AND (`+ours+` OR `+inherited+`)`, int64(id))
	if err != nil {
		return false, fmt.Errorf("cancel job %d: %w", id, err)
	}
	deleted, err := result.RowsAffected()
	return deleted > 0, err
}

// routineRows compares the declared routines with their rows.
type routineRows struct {
	missing map[string]declaration
	// stale rows have another schedule, or a time that only a clock that was ahead could have set.
	stale []int64
	next  time.Time
}

func (t table) readRoutines(ctx context.Context, now time.Time) (found routineRows, err error) {
	found.missing = maps.Clone(t.declared)
	if maps.DeleteFunc(found.missing, func(_ string, work declaration) bool { return work.next == nil }); len(found.missing) == 0 {
		return found, nil
	}
	var rows []struct {
		ID             int64
		Kind, Schedule string
		ScheduledAt    time.Time
	}
	err = t.db.NewRaw(`SELECT id, kind, args ->> 'body' AS schedule, scheduled_at FROM river_job
		WHERE kind IN (?) AND `+ours+` AND finalized_at IS NULL ORDER BY id`, bun.List(t.routines)).Scan(ctx, &rows)
	later := now.Add(clockSlack)
	for _, row := range rows {
		work, ok := found.missing[row.Kind]
		if !ok || work.schedule != row.Schedule || row.ScheduledAt.After(work.next(later, later).Add(rounding)) {
			found.stale = append(found.stale, row.ID)
			continue
		}
		delete(found.missing, row.Kind)
		if found.next.IsZero() || row.ScheduledAt.Before(found.next) {
			found.next = row.ScheduledAt
		}
	}
	return found, err
}

func (t table) plantRoutines(ctx context.Context, now time.Time) error {
	found, err := t.readRoutines(ctx, now)
	if err == nil && len(found.stale) > 0 {
		_, err = t.db.ExecContext(ctx, `DELETE FROM river_job WHERE id IN (?)`, bun.List(found.stale))
	}
	for kind, work := range found.missing {
		if err == nil {
			_, err = t.queue.insert(ctx, work.next(now, now), envelope{kind, work.schedule})
		}
	}
	return err
}

// forgetRoutines deletes the rows of routines that are no longer declared.
func (t table) forgetRoutines(ctx context.Context) error {
	_, err := t.db.ExecContext(ctx, `DELETE FROM river_job WHERE `+isRoutine+` AND kind NOT IN (?) AND (`+ours+` OR `+inherited+`)`, bun.List(t.routines))
	return err
}
