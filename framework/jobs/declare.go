package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a schedule's zone must load on Windows and in a bare container too

	"github.com/robfig/cron/v3"

	"github.com/buttonwood-go/buttonwood/framework"
)

// routinePrefix begins the kind of a routine's one row, which is put off again after each run.
const routinePrefix = "routine:"

var validName = regexp.MustCompile(`^\w[\w./-]{1,99}$`)

// declaration is a kind of work, with its types erased.
type declaration struct {
	run func(ctx context.Context, body string) error
	// next and schedule are set for a routine. next is given the time of the last run, or of the first start.
	next     func(last, now time.Time) time.Time
	schedule string
	// origin is the function that declared it, whose package tells which plugin that is.
	origin string
}

// declarations gathers work and mistakes until the bot starts, and does not change after.
type declarations struct {
	mu       sync.Mutex
	byKind   map[string]declaration
	mistakes []error
	closed   bool
}

func (d *declarations) add(prefix, name string, work declaration, mistake error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		panic("jobs: " + name + " was declared after the bot started; declare it in a constructor or in Setup")
	}
	work.origin = caller()
	if first, twice := d.byKind[prefix+name]; twice {
		mistake = fmt.Errorf("it is declared twice, by %s and by %s", first.origin, work.origin)
	} else if !validName.MatchString(name) {
		mistake = errors.New(`its name must be 2 to 100 letters, digits and _ . / -, such as "remind.deliver"`)
	}
	if mistake != nil {
		d.mistakes = append(d.mistakes, fmt.Errorf("job %q: %w", name, mistake))
	}
	d.byKind[prefix+name] = work
}

// caller names the nearest function on the stack that is not of this package.
func caller() string {
	own, stack := reflect.TypeFor[Queue]().PkgPath()+".", make([]uintptr, 8)
	for frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack)]); ; {
		if frame, more := frames.Next(); !more || !strings.HasPrefix(frame.Function, own) {
			return frame.Function
		}
	}
}

func (d *declarations) handles(kind string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	work, ok := d.byKind[kind]
	return ok && work.next == nil
}

func (d *declarations) close() (map[string]declaration, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	return d.byKind, errors.Join(d.mistakes...)
}

// Handle declares what to do with the delayed jobs of J's kind. Call it in a constructor; mistakes stop the start.
//
// A run may take ten minutes. One that fails or panics is logged and tried again after 15 seconds, then after twice
// as long each time up to about four hours, 20 times in all; see [GiveUp].
func Handle[J framework.Payload](q *Queue, handle func(context.Context, J) error) {
	if t := reflect.TypeFor[J](); t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		q.work.add("", strings.TrimLeft(t.String(), "*"), declaration{}, errors.New("it must be a plain value, not a pointer or an interface"))
		return
	}
	run := func(ctx context.Context, body string) error {
		var job J
		if err := json.Unmarshal([]byte(body), &job); err != nil {
			return fmt.Errorf("the stored job no longer fits its type: %w", err)
		}
		return handle(ctx, job)
	}
	var zero J
	q.work.add("", zero.Kind(), declaration{run: run}, framework.CheckPayload[J]())
}

// Every declares a routine that runs at an interval of a second or more, first one interval after it is first declared.
//
// A routine keeps its rhythm across restarts, and never overlaps itself on any replica. Runs that were missed
// are made up by one. A run that fails is logged, and not tried again before the next.
func (q *Queue) Every(name string, interval time.Duration, run func(context.Context) error) {
	var mistake error
	if interval < time.Second {
		mistake = fmt.Errorf("its interval is %s; the least is 1s", interval)
	}
	next := func(last, now time.Time) time.Time { return now.Add(interval - now.Sub(last)%interval) }
	q.routine(name, "every "+interval.String(), next, run, mistake)
}

// Cron is like [Queue.Every] on a schedule of five fields, such as "30 9 * * MON", or one such as "@daily".
// It is in UTC unless it begins with a zone, as in "CRON_TZ=Europe/Paris 30 9 * * *". There, a time that daylight saving
// skips runs as the gap ends, and one that it repeats runs once, unless the schedule names every hour.
func (q *Queue) Cron(name, schedule string, run func(context.Context) error) {
	zoned := strings.Join(strings.Fields(schedule), " ") + " " // the parser panics on a zone with no space after it
	if !strings.Contains(zoned, "TZ=") {
		zoned = "CRON_TZ=UTC " + zoned
	}
	parsed, err := cron.ParseStandard(zoned)
	if err == nil && nextRun(parsed, q.clock.Now()).IsZero() {
		err = errors.New("that date never comes")
	}
	if err != nil {
		err = fmt.Errorf("the schedule %q: %w", schedule, err)
	}
	q.routine(name, zoned, func(_, now time.Time) time.Time { return nextRun(parsed, now) }, run, err)
}

func (q *Queue) routine(name, schedule string, next func(last, now time.Time) time.Time, run func(context.Context) error, mistake error) {
	work := declaration{run: func(ctx context.Context, _ string) error { return run(ctx) }, next: next, schedule: schedule}
	q.work.add(routinePrefix, name, work, mistake)
}
