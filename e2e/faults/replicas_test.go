package faults_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// pair is two replicas of the probe. The second's way to the database can be cut.
type pair struct {
	*world
	a, b  *botproc.Process
	cable *cable
}

func newPair(t *testing.T) pair {
	url := dbtest.Postgres(t)
	w := newWorld(t, probeBot, url)
	cable := w.newCable(url)
	return pair{w, w.overHTTP(), w.overHTTP(w.databaseSetting(cable.url)), cable}
}

// on sends what Ann does next to one replica.
func (r pair) on(p *botproc.Process) user {
	r.aim(p)
	return r.ann
}

// race does the same n times at once, on each replica in turn, and returns the answers.
func (r pair) race(n int, do func() act) (answers []string) {
	r.Helper()
	var acts []act
	for i := range n {
		r.aim([]*botproc.Process{r.a, r.b}[i%2])
		acts = append(acts, do())
	}
	for _, a := range acts {
		answers = append(answers, a.answer().Content)
	}
	return answers
}

func (r pair) wantOneWinner(answers []string, win, loss string) {
	r.Helper()
	winners := slices.DeleteFunc(slices.Clone(answers), func(answer string) bool { return strings.Contains(answer, loss) })
	if !slices.Equal(winners, []string{win}) {
		r.Errorf("got %q, want one %q and otherwise %q", answers, win, loss)
	}
}

// wantExclusion races the replicas for a single use, a cooldown and the turns at one message.
func (r pair) wantExclusion() {
	r.Helper()
	const racers = 16
	prize := r.on(r.a).run("prize").answer()
	r.wantOneWinner(r.race(racers, func() act { return r.ann.click(prize) }), "won", "already been used")

	greedy := r.addUser(r.guild)
	r.wantOneWinner(r.race(racers, func() act { return greedy.run("daily") }), "claimed", "Not so fast")

	tally := r.on(r.b).run("tally").answer()
	var counts []int
	for _, answer := range r.race(racers, func() act { return r.ann.click(tally) }) {
		count, err := strconv.Atoi(answer)
		r.check(err)
		counts = append(counts, count)
	}
	if slices.Sort(counts); len(slices.Compact(slices.Clone(counts))) != racers {
		r.Errorf("handlers overlapped, and counted %v", counts)
	}
}

// reload changes the motto, asks one replica for /reload and confirms it on the first.
func (r pair) reload(asked *botproc.Process, motto string) {
	r.Helper()
	r.check(os.WriteFile(filepath.Join(r.bot.Dir, "bot.toml"), []byte("[probe]\nmotto = '"+motto+"'\n"), 0o600))
	owner := user{r.discord.As(r.discord.Owner().ID, r.ann.ChannelID), r.world}
	r.aim(asked)
	dialog := owner.run("reload").answer()
	r.aim(r.a)
	if report := owner.click(dialog).answer(); !strings.Contains(report.Content, "Reloaded") {
		r.Fatalf("/reload reported %q", report.Content)
	}
}

func (r pair) awaitSwitchAndReload(p *botproc.Process, motto string) {
	r.Helper()
	r.until("the plugin to be off", func() bool { return refuses(r.on(p).spoil().answer(), "switched off") })
	r.until("the new settings", func() bool { return r.on(p).run("motto").answer().Content == motto })
}

// cachedOnBoth returns a spoiler that one replica has made and the other has at once revealed.
func (r pair) cachedOnBoth(maker, other *botproc.Process) emulator.Message {
	r.Helper()
	s := r.on(maker).spoil()
	message := s.answer()
	r.on(other).click(message).want(s.text)
	return message
}

func TestReplicasActAsOne(t *testing.T) {
	t.Parallel()
	r := newPair(t)
	for range 5 {
		message := r.cachedOnBoth(r.a, r.b)
		r.on(r.a).run("revoke", button(message)).want("revoked")
		r.on(r.b).click(message).wantRefusal(expired)
	}
	r.wantExclusion()
	r.on(r.a).run("switch-off", "spoiler").want("off")
	r.reload(r.b, "new")
	r.awaitSwitchAndReload(r.b, "new")
}

func TestReplicaCatchesUpAfterLosingItsDatabase(t *testing.T) {
	t.Parallel()
	r := newPair(t)
	revoked := r.cachedOnBoth(r.b, r.a)
	prize := r.on(r.b).run("prize").answer()
	r.wantExclusion()

	r.cable.cut()
	r.on(r.a).run("revoke", button(revoked)).want("revoked")
	r.on(r.a).click(prize).want("won")
	r.on(r.a).run("daily").want("claimed")
	r.on(r.a).run("switch-off", "spoiler").want("off")
	r.reload(r.a, "new")
	r.on(r.b).click(revoked).wantRefusal(tryAgain)
	r.on(r.b).click(prize).wantRefusal(tryAgain)
	r.on(r.b).run("daily").wantRefusal(tryAgain)

	r.cable.mend()
	r.until("the replica to reach its database", func() bool { return !refuses(r.on(r.b).click(revoked).answer(), tryAgain) })
	r.on(r.b).click(revoked).wantRefusal(expired)
	r.on(r.b).click(prize).wantRefusal("already been used")
	r.on(r.b).run("daily").wantRefusal("Not so fast")
	r.awaitSwitchAndReload(r.b, "new")
	r.wantExclusion()
}

func TestRemovalListenersFireOncePerID(t *testing.T) {
	t.Parallel()
	r := newPair(t)
	var ids []string
	for round := range 6 {
		var batch []string
		for range 5 {
			batch = append(batch, button(r.cachedOnBoth(r.a, r.b)))
		}
		ids = append(ids, batch...)
		revoke := func() act { return r.ann.run("revoke", strings.Join(batch, " ")) }
		if round == 3 {
			r.cable.cut()
		}
		r.race(4, revoke)
		if round == 3 {
			r.cable.mend()
			r.aim(r.b)
			r.awaitRecovery()
		}
	}
	r.until("every removal", func() bool { return len(logged("removed", r.a, r.b)) >= len(ids) })
	r.a.Stop()
	r.b.Stop()
	if removed := logged("removed", r.a, r.b); !slices.Equal(slices.Sorted(slices.Values(removed)), slices.Sorted(slices.Values(ids))) {
		t.Errorf("the listeners heard of %v, want %v", removed, ids)
	}
}

func TestAnotherReplicaTakesOverTheShard(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.Postgres(t))
	holder := w.overGateway()
	standby := w.launch()
	standby.WaitReady()
	if sessions := w.discord.Sessions(); len(sessions) != 1 {
		t.Fatalf("the shard has the sessions %+v, want one", sessions)
	}
	w.ann.run("pid").want(strconv.Itoa(holder.PID()))
	old := w.ann.spoil()
	old.answer()

	session := w.session().ID
	holder.Kill()
	w.awaitSessionAfter(session)
	w.ann.run("pid").want(strconv.Itoa(standby.PID()))
	w.wantButtonsWorking([]spoiler{old})
}

func TestCutOffReplicaGivesUpTheShard(t *testing.T) {
	t.Parallel()
	for name, rivalStartsFirst := range map[string]bool{"to a rival that was waiting": true, "to a later one, on reconnecting": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := dbtest.Postgres(t)
			w := newWorld(t, probeBot, url)
			cable := w.newCable(url)
			holder := w.launch(w.databaseSetting(cable.url))
			w.awaitSessionAfter("")
			old := w.session().ID
			var rival *botproc.Process
			if rivalStartsFirst {
				rival = w.launch()
				rival.WaitReady()
				cable.cut()
			} else {
				cable.cut()
				holder.WaitLog("lost the PostgreSQL connection")
				rival = w.launch()
				rival.WaitReady()
				cable.mend()
			}
			w.until("one session, the rival's", func() bool {
				sessions := w.discord.Sessions()
				return len(sessions) == 1 && sessions[0].ID != old
			})
			w.ann.run("pid").want(strconv.Itoa(rival.PID()))
		})
	}
}

func TestRollingRestartDropsNoInteraction(t *testing.T) {
	t.Parallel()
	w := newWorld(t, botproc.Sample, dbtest.Postgres(t))
	balancer := w.newBalancer()
	replicas := []*botproc.Process{balancer.add(), balancer.add()}
	l := w.startLoad(4, 100*time.Millisecond)
	for _, old := range replicas {
		l.await(&l.revealed, 10)
		old.Stop()
		balancer.add()
	}
	l.await(&l.revealed, 10)
	spoilers := l.finish()
	if buttons := w.wantButtonsWorking(spoilers); buttons != len(spoilers) || l.refused.Load() > 0 {
		t.Errorf("%d of %d spoilers were posted, and %d interactions refused", buttons, len(spoilers), l.refused.Load())
	}
}
