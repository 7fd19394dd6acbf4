package faults_test

import (
	"slices"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// The first two tests are not parallel: they keep the machine busy, where the others wait.

func TestOverloadIsShedAndStarvesNobody(t *testing.T) {
	w := newWorldWith(t, probeBot, dbtest.SQLite(t), emulator.Config{SkipOpenAPI: true})
	neighbour, stranger := w.addUser(w.guild), w.addUser(w.addGuild())
	p := w.overGateway()

	// No /work ends before /release, so what is running is all that the bot can serve.
	var flood []act
	offer := func(n int, users ...user) {
		for range n / 256 {
			for i := range 256 {
				flood = append(flood, users[i%len(users)].run("work"))
			}
			stranger.run("motto").want("old")
		}
	}
	offer(10*userWorkers, w.ann)
	w.until("the user's share to be taken", func() bool { return stalled(p, "work") == userWorkers })
	neighbour.run("motto").want("old")

	offer(11*allWorkers-len(flood), w.ann, w.addUser(w.guild), w.addUser(w.guild), w.addUser(w.guild))
	w.until("the guild's share to be taken", func() bool { return stalled(p, "work") == guildWorkers })
	for _, a := range flood {
		w.check(a.Wait(t.Context()))
	}
	excess := len(flood) - guildWorkers - queueLength
	w.until("the excess to be refused while nothing ends", func() bool {
		waiting := slices.DeleteFunc(slices.Clone(flood), func(a act) bool { _, ok := a.shown(); return ok })
		return len(flood)-len(waiting) >= excess
	})
	mebibytes := w.metric(p, "go_memstats_sys_bytes") / (1 << 20)
	if mebibytes > 512 {
		t.Errorf("the process has taken %.0f MiB", mebibytes)
	}

	stranger.run("release").want("released")
	served := 0
	for _, a := range flood {
		if a.answer().Content == "released" {
			served++
		} else {
			a.wantRefusal(tooBusy)
		}
	}
	if served < guildWorkers {
		t.Errorf("%d were served, but %d had begun", served, guildWorkers)
	}
	t.Logf("of %d offered, %d were served and the rest refused, in %.0f MiB", len(flood), served, mebibytes)
	w.ann.run("work").want("released")
}

func TestOneBusyGuildIsNotRefusedBelowTheLimit(t *testing.T) {
	w := newWorldWith(t, probeBot, dbtest.SQLite(t), emulator.Config{SkipOpenAPI: true})
	p := w.overGateway()
	var burst []act
	for range 4 {
		burst = append(burst, w.addUser(w.guild).runMany(userWorkers*3/2, "work")...)
	}
	w.until("the guild's share to be taken", func() bool { return stalled(p, "work") == guildWorkers })
	w.addUser(w.addGuild()).run("release").want("released")
	for _, a := range burst {
		a.want("released")
	}
}

func TestNobodyWaitsForAWorkerForEver(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	w.ann.runMany(userWorkers, "work")
	w.until("the user's share to be taken", func() bool { return stalled(p, "work") == userWorkers })
	w.ann.run("motto").wantRefusal(tooBusy)
}
