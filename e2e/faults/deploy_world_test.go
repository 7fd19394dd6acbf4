package faults_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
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

// traffic is users who do not wait for the bot: clicks, forms, reactions, changes of a role, and a slow command.
type traffic struct {
	w        *world
	ctx      context.Context
	abandon  context.CancelFunc
	stopping atomic.Bool
	running  sync.WaitGroup

	mu       sync.Mutex
	sent     []string // what the bot is to log as run
	failures []error
	slowest  time.Duration
}

func (w *world) startTraffic() *traffic {
	t := &traffic{w: w}
	t.ctx, t.abandon = context.WithCancel(w.Context())
	w.Cleanup(t.running.Wait)
	panel := w.ann.run("panel").answer()
	buttons := slices.DeleteFunc(emulator.Flatten(panel.Components), func(c emulator.Component) bool { return c.CustomID == "" })
	role, err := w.discord.AddRole(w.guild.ID, emulator.Role{Name: "changing"})
	w.check(err)
	user := w.ann.Client

	t.every(20*time.Millisecond, func() error { return t.wantDone(user.Click(panel.ID, buttons[0].CustomID)) })
	t.every(300*time.Millisecond, func() error { return t.wantDone(user.Slash("slow", emulator.Values{"text": "700ms"})) })
	t.every(50*time.Millisecond, func() error {
		id, err := react(user)
		t.note(func() { t.sent = append(t.sent, id) })
		return errors.Join(err, w.discord.UpdateRole(w.guild.ID, role.ID, func(r *emulator.Role) { r.Name = id }))
	})
	t.every(100*time.Millisecond, func() error {
		opening, err := t.await(user.Click(panel.ID, buttons[1].CustomID))
		if err != nil {
			return err
		}
		if outcome := opening.Outcome(); outcome.Modal == nil && outcome.Latency > time.Second {
			return nil // this machine was so busy that the click had to be deferred
		}
		return t.wantDone(user.Submit(opening, emulator.Values{"Text": "hello"}))
	})
	return t
}

func (t *traffic) note(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *traffic) every(interval time.Duration, act func() error) {
	t.running.Go(func() {
		for pace := time.Tick(interval); !t.stopping.Load() && t.ctx.Err() == nil; <-pace {
			t.running.Go(func() {
				if err := act(); err != nil {
					t.note(func() { t.failures = append(t.failures, err) })
				}
			})
		}
	})
}

func (t *traffic) await(i *emulator.Interaction, err error) (*emulator.Interaction, error) {
	if err != nil {
		return nil, err
	}
	t.note(func() { t.sent = append(t.sent, i.ID.String()) })
	err = i.Wait(t.ctx)
	t.note(func() { t.slowest = max(t.slowest, i.Outcome().Latency) })
	return i, err
}

func (t *traffic) wantDone(i *emulator.Interaction, err error) error {
	if i, err = t.await(i, err); err != nil {
		return err
	}
	answer, err := act{i, t.w}.await(t.ctx)
	if err == nil && answer.Content != "done" {
		err = fmt.Errorf("%s answered %q", i.Name, answer.Content)
	}
	return err
}

// flow returns when p has handled some of the traffic.
func (t *traffic) flow(p *botproc.Process) {
	t.w.Helper()
	t.w.until("traffic", func() bool { return len(logged("ran", p)) >= 10 })
}

// finish waits for every answer, and requires that all was handled once.
func (t *traffic) finish() {
	t.w.Helper()
	t.stopping.Store(true)
	t.running.Wait()
	if len(t.failures) > 0 {
		t.w.Fatalf("%d of %d failed, the first with: %v", len(t.failures), len(t.sent), t.failures[0])
	}
	t.w.until("the last events", func() bool { return len(logged("ran", t.w.processes...)) >= len(t.sent) })
	ran := t.w.wantNothingTwice()
	if slices.Sort(t.sent); !slices.Equal(ran, t.sent) {
		t.w.Errorf("%d things were handled, which are not the %d that were sent", len(ran), len(t.sent))
	}
	t.w.Logf("%d interactions and reactions; the slowest first answer took %v", len(t.sent), t.slowest)
}

// wantNothingTwice returns all that was handled, sorted.
func (w *world) wantNothingTwice() []string {
	w.Helper()
	ran := slices.Sorted(slices.Values(logged("ran", w.processes...)))
	if distinct := len(slices.Compact(slices.Clone(ran))); distinct != len(ran) {
		w.Errorf("%d of %d things were handled twice", len(ran)-distinct, distinct)
	}
	return ran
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
