package jobs

import (
	"archive/zip"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robfig/cron/v3"
)

// plainRuns walks through the quarters of an hour, and notes those at which the wall clock reaches a named time.
func plainRuns(from, to time.Time, named func(wall time.Time) bool, repeats bool) (runs []time.Time) {
	const step = 15 * time.Minute
	reached := wallClock(from)
	for at := from.Add(step); at.Before(to); at = at.Add(step) {
		due := repeats && named(wallClock(at))
		for reached.Before(wallClock(at)) {
			reached = reached.Add(step)
			due = due || named(reached)
		}
		if due {
			runs = append(runs, at)
		}
	}
	return runs
}

func allZones(t *testing.T) (zones []*time.Location) {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, file := range archive.File {
		zone, err := time.LoadLocation(file.Name)
		if err != nil {
			t.Fatal(err)
		}
		zones = append(zones, zone)
	}
	return zones
}

func TestCronAgreesWithAPlainWalkAroundEveryZonesTransitions(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	daily := func(hour, minute int) func(time.Time) bool {
		return func(w time.Time) bool { return w.Hour() == hour && w.Minute() == minute }
	}
	schedules := map[string]func(time.Time) bool{
		"0 0 * * *": daily(0, 0), "30 1 * * *": daily(1, 30), "15 2 * * *": daily(2, 15), "0 3 * * *": daily(3, 0), "45 23 * * *": daily(23, 45),
		"0 12 * * FRI,SUN": func(w time.Time) bool { return daily(12, 0)(w) && w.Weekday()%5 == 0 },
		"*/30 0-3 * * *":   func(w time.Time) bool { return w.Minute()%30 == 0 && w.Hour() <= 3 },
		"30 * * * SAT,SUN": func(w time.Time) bool { return w.Minute() == 30 && w.Weekday()%6 == 0 },
	}
	transitions := 0
	for _, zone := range allZones(t) {
		years := []int{2026, 2027, 2028, 2029, 2030, 2040} // the last is a leap year past the tables, where rules take over
		if zone.String() == "Pacific/Apia" {
			years = append(years, 2011) // it skipped a whole day
		}
		for _, year := range years {
			for at := time.Date(year, 1, 1, 12, 0, 0, 0, time.UTC).In(zone); at.UTC().Year() == year; at = at.Add(day) {
				if wallClock(at.Add(day)).Sub(wallClock(at)) != day {
					transitions++
				} else if at.YearDay() != 366 || zone.String() != "Europe/Paris" {
					continue
				}
				from, to := at.Add(-day), at.Add(2*day)
				for text, named := range schedules {
					schedule, err := cron.ParseStandard(text)
					if err != nil {
						t.Fatal(err)
					}
					schedule.(*cron.SpecSchedule).Location = zone
					want := plainRuns(from, to, named, strings.Fields(text)[1] == "*")
					// Ask after each run, and between runs as a restart does.
					starts := append([]time.Time{from}, want...)
					for _, run := range want {
						starts = append(starts, run.Add(50*time.Minute+time.Millisecond))
					}
					for _, now := range starts {
						got, i := nextRun(schedule, now), slices.IndexFunc(want, now.Before)
						if i >= 0 && !got.Equal(want[i]) || i < 0 && got.Before(to) {
							t.Fatalf("%q in %s after %s is %s; the runs are %v", text, zone, now, got, want)
						}
					}
				}
			}
		}
	}
	if transitions < 1000 {
		t.Errorf("only %d transitions were checked", transitions)
	}
}

func TestCronFindsADateBeyondSeveralTransitions(t *testing.T) {
	schedule, err := cron.ParseStandard("CRON_TZ=Africa/Cairo 30 0 29 2 *")
	if err != nil {
		t.Fatal(err)
	}
	if got := nextRun(schedule, time.Date(2040, 3, 1, 0, 0, 0, 0, time.UTC)).Format(time.RFC3339); got != "2044-02-29T00:30:00+02:00" {
		t.Errorf("got %s", got)
	}
}
