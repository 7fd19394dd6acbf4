package faults_test

import (
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// The framework's bounds.
const (
	userWorkers  = 256
	guildWorkers = 768
	allWorkers   = 1024
	queueLength  = 8192
	mostStuck    = 256
)

func stalled(p *botproc.Process, name string) int {
	return strings.Count(p.Log(), "msg=stalling in="+name+"\n")
}

func (u user) runMany(n int, command string) []act {
	u.w.Helper()
	acts := make([]act, n)
	for i := range acts {
		acts[i] = u.run(command)
	}
	return acts
}

func TestHungHandlersCostOnlyTheirOwnRoute(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	for _, a := range w.ann.runMany(2*mostStuck+userWorkers, "hang") {
		a.wantRefusal(tryAgain)
	}
	w.awaitRecovery() // for the same user, all of whose workers were taken
	if hung := stalled(p, "hang"); hung < mostStuck || hung >= mostStuck+userWorkers {
		t.Errorf("%d handlers hang, want at least %d and fewer than %d more", hung, mostStuck, userWorkers)
	}

	w.ann.run("release").want("released")
	w.until("the route to serve again", func() bool { return w.ann.run("hang").answer().Content == "released" })
}

func TestHungHandlersGiveUpTheirLocks(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		t.Parallel()
		w := newWorld(t, probeBot, url)
		p := w.overHTTP()
		trap := w.ann.run("trap").answer()
		w.until("a second turn at the message", func() bool {
			w.ann.click(trap).wantRefusal(tryAgain)
			return stalled(p, "trap") >= 2
		})
		w.until("a second run", func() bool {
			w.ann.run("hang-alone").answer()
			return stalled(p, "hang-alone") >= 2
		})
		p.Stop()
	})
}

func TestHungListenerHoldsBackNoLaterEvent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	message := w.ann.say("hello")
	w.check(w.ann.React(message.ID, "👍"))
	w.check(w.ann.React(message.ID, "👎"))
	w.until("the same member's second reaction", func() bool { return stalled(p, "listener") == 2 })
	p.Stop()
}

func TestHungErrorHookCostsNoAnswer(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overHTTP()
	w.ann.run("hang-hook").wantRefusal(ourFault)
	p.WaitLog("msg=stalling in=hook")
	p.Stop()
}
