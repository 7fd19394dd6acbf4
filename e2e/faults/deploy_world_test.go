package faults_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
)

const (
	deployBot = "./testdata/deploybot"
	connected = `msg="Connected to the gateway".* resumed=(\w+)`
)

// connect starts a process, and returns when it has a session, which must have been resumed or not.
func (w *world) connect(resumed bool, settings ...string) *botproc.Process {
	w.Helper()
	p := w.launch(settings...)
	w.wantResumed(p, resumed)
	p.WaitLog("msg=started")
	return p
}

func (w *world) wantResumed(p *botproc.Process, resumed bool) {
	w.Helper()
	if got := p.WaitLog(connected); got != strconv.FormatBool(resumed) {
		w.Fatalf("process %d connected with resumed=%s", p.PID(), got)
	}
}

// react has the user react to a new message, and returns that message's ID.
func react(user emulator.Client) (string, error) {
	message, err := user.Post("react to this")
	return message.ID.String(), errors.Join(err, user.React(message.ID, "👍"))
}

// loggedAt is when p wrote the first line that has a match.
func loggedAt(p *botproc.Process, pattern string) time.Time {
	at, _ := time.Parse(time.RFC3339, p.WaitLog(`time=(\S+) .*(?:`+pattern+`)`))
	return at
}

// traffic is users who do not wait for the bot: clicks, forms, reactions, changes of a role, and a slow command.
type traffic struct {
	w       *world
	stop    context.CancelFunc
	running sync.WaitGroup
	// lapses are the times when this machine was too busy for a quick restart, so that the promise does not hold.
	lapses [][2]time.Time

	mu           sync.Mutex
	interactions []*emulator.Interaction
	openings     map[*emulator.Interaction]bool
	reactions    []string
}

func (w *world) startTraffic() *traffic {
	ctx, stop := context.WithCancel(w.Context())
	t := &traffic{w: w, stop: stop, openings: map[*emulator.Interaction]bool{}}
	w.Cleanup(t.running.Wait)
	panel := w.ann.run("panel").answer()
	buttons := slices.DeleteFunc(emulator.Flatten(panel.Components), func(c emulator.Component) bool { return c.CustomID == "" })
	role, err := w.discord.AddRole(w.guild.ID, emulator.Role{Name: "changing"})
	w.check(err)
	user := w.ann.Client

	t.every(ctx, 25*time.Millisecond, func() error { return t.sent(user.Click(panel.ID, buttons[0].CustomID)) })
	t.every(ctx, 300*time.Millisecond, func() error { return t.sent(user.Slash("slow", emulator.Values{"text": "700ms"})) })
	t.every(ctx, 50*time.Millisecond, func() error {
		id, err := react(user)
		t.note(func() { t.reactions = append(t.reactions, id) })
		return errors.Join(err, w.discord.UpdateRole(w.guild.ID, role.ID, func(r *emulator.Role) { r.Name = id }))
	})
	t.every(ctx, 100*time.Millisecond, func() error {
		opening, err := user.Click(panel.ID, buttons[1].CustomID)
		t.note(func() { t.openings[opening] = true })
		if t.sent(opening, err) != nil || opening.Wait(ctx) != nil || opening.Outcome().Modal == nil {
			return err
		}
		return t.sent(user.Submit(opening, emulator.Values{"text": "hello"}))
	})
	return t
}

func (t *traffic) note(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *traffic) sent(i *emulator.Interaction, err error) error {
	if err == nil {
		t.note(func() { t.interactions = append(t.interactions, i) })
	}
	return err
}

func (t *traffic) every(ctx context.Context, interval time.Duration, act func() error) {
	t.running.Go(func() {
		for pace := time.Tick(interval); ctx.Err() == nil; <-pace {
			t.running.Go(func() {
				if err := act(); err != nil {
					t.w.Error(err)
					t.stop()
				}
			})
		}
	})
}

// flow returns when p has handled some of the traffic.
func (t *traffic) flow(p *botproc.Process) {
	t.w.Helper()
	t.w.until("traffic", func() bool { return len(logged("ran", p)) >= 10 })
}

// handedOver notes a lapse. A slow command that was waiting when the old process let go had used up to 1.5 s.
func (t *traffic) handedOver(old, next *botproc.Process) {
	shut, open := loggedAt(old, "Stored the gateway session"), loggedAt(next, "msg=ran")
	if open.Sub(shut) > 1200*time.Millisecond {
		t.lapses = append(t.lapses, [2]time.Time{shut.Add(-2 * time.Second), open})
	}
}

// finish requires that all was handled once, and answered.
func (t *traffic) finish() {
	w := t.w
	w.Helper()
	t.stop()
	t.running.Wait()
	owed, slowest := t.reactions, time.Duration(0)
	for _, i := range t.interactions {
		if slices.ContainsFunc(t.lapses, func(lapse [2]time.Time) bool { return i.Sent.After(lapse[0]) && i.Sent.Before(lapse[1]) }) {
			continue
		}
		w.check(i.Wait(w.Context()))
		outcome := i.Outcome()
		owed, slowest = append(owed, i.ID.String()), max(slowest, outcome.Latency)
		if !t.openings[i] {
			act{i, w}.want("done")
		} else if outcome.Modal == nil && outcome.Latency < 1500*time.Millisecond {
			w.Errorf("a form did not open, though its click was answered in %v", outcome.Latency)
		}
	}
	w.until("all to be handled", func() bool {
		ran := slices.Sorted(slices.Values(logged("ran", w.processes...)))
		return !slices.ContainsFunc(owed, func(id string) bool { _, found := slices.BinarySearch(ran, id); return !found })
	})
	w.wantNothingTwice()
	w.Logf("checked %d of %d interactions and reactions, after %d lapses; the slowest first answer took %v",
		len(owed), len(t.interactions)+len(t.reactions), len(t.lapses), slowest)
}

func (w *world) wantNothingTwice() {
	w.Helper()
	ran := slices.Sorted(slices.Values(logged("ran", w.processes...)))
	if distinct := len(slices.Compact(slices.Clone(ran))); distinct != len(ran) {
		w.Errorf("%d of %d things were handled twice", len(ran)-distinct, distinct)
	}
}

func (w *world) roleNames() string {
	guild, _ := w.discord.Guild(w.guild.ID)
	var names []string
	for _, role := range guild.Roles {
		names = append(names, role.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}
