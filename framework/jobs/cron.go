package jobs

import (
	"slices"
	"time"

	"github.com/robfig/cron/v3"
)

const allHours = 1<<24 - 1

// nextRun returns the schedule's first time after now, or the zero time. The library goes wrong where a zone changes its
// offset, so it is asked only about the wall clock, as if that were UTC, for one stretch of constant offset after another.
//
// A time that the zone skips runs as the gap ends. One that it repeats runs the first time only, unless the schedule
// names every hour: that one should not fall silent for an hour.
func nextRun(schedule cron.Schedule, now time.Time) time.Time {
	zoned, ok := schedule.(*cron.SpecSchedule)
	if !ok {
		return schedule.Next(now) // @every
	}
	onWall, repeats := *zoned, zoned.Hour&allHours == allHours
	onWall.Location = time.UTC

	from := now.In(zoned.Location)
	passed := wallClock(from)
	if start, _ := from.ZoneBounds(); !repeats && wallClock(start.Add(-time.Second)).After(passed) {
		passed = wallClock(start.Add(-time.Second))
	}
	for {
		match := onWall.Next(passed)
		if match.IsZero() {
			return match
		}
		_, end := from.ZoneBounds()
		if !end.IsZero() && !end.After(from) { // as Go says on the last day of a leap year
			end = from.Add(24 * time.Hour)
		}
		if run := from.Add(max(match.Sub(wallClock(from)), 0)); end.IsZero() || run.Before(end) {
			return run
		}
		if from = end; repeats {
			passed = slices.MinFunc([]time.Time{wallClock(end.Add(-time.Second)), wallClock(end).Add(-time.Second)}, time.Time.Compare)
		}
	}
}

// wallClock returns the time in UTC that reads as t does in its zone.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}
