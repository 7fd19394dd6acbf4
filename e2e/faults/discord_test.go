package faults_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestBriefFaultsOfDiscordCostNoButton(t *testing.T) {
	t.Parallel()
	w := newWorld(t, botproc.Sample, dbtest.SQLite(t))
	w.overGateway()
	l := w.startLoad(4, 50*time.Millisecond)
	for _, fault := range []emulator.Fault{
		{Delay: 2 * time.Second},
		{Delay: 2 * time.Second, Applied: true},
		{Status: http.StatusTooManyRequests, RetryAfter: 100 * time.Millisecond},
		{Status: http.StatusTooManyRequests, RetryAfter: 100 * time.Millisecond, Global: true},
		{Status: http.StatusInternalServerError},
		{Status: http.StatusBadGateway, Applied: true},
		{Drop: true},
		{Drop: true, Applied: true},
	} {
		fault.Route, fault.Times = emulator.RouteCallback, 3
		injected := w.discord.Inject(fault)
		w.until("the fault to pass", func() bool { return injected.Hits() == fault.Times })
		l.await(&l.revealed, 8)
	}
	w.wantButtonsWorking(l.finish())
}

func TestLastingFaultsOfDiscord(t *testing.T) {
	t.Parallel()
	w := newWorld(t, probeBot, dbtest.SQLite(t))
	p := w.overGateway()
	old := w.ann.spoil()
	message := old.answer()

	// A handler's own request fails, but the user can be told.
	failing := w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: http.StatusServiceUnavailable})
	w.ann.run("post", "news").wantRefusal(tryAgain)
	failing.Remove()
	w.ann.run("post", "news").want("posted")

	// It is slow, so the user sees a placeholder meanwhile, and others are served.
	slow := w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Hold: true})
	waiting := w.ann.run("post", "slow news")
	w.check(waiting.Wait(t.Context()))
	w.wantButtonsWorking([]spoiler{old})
	slow.Remove()
	waiting.want("posted")

	// Nothing gets through, not even an apology.
	down := w.discord.Inject(emulator.Fault{Status: http.StatusBadGateway})
	w.ann.click(message)
	p.WaitLog("could not answer an interaction")
	down.Remove()
	w.wantButtonsWorking([]spoiler{old})

	// Discord asks for a longer wait than the handler has, so there is no point in beginning it.
	w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Status: http.StatusTooManyRequests, RetryAfter: time.Hour})
	w.ann.run("post", "limited news").wantRefusal(tryAgain)
	w.wantButtonsWorking([]spoiler{old})

	var posted []string
	for _, m := range w.discord.Messages(0, w.ann.ChannelID) {
		if m.Origin == nil {
			posted = append(posted, m.Content)
		}
	}
	if want := []string{"news", "slow news"}; !slices.Equal(posted, want) {
		t.Errorf("the channel has %q, want %q", posted, want)
	}
}

func TestBotStartsWhileDiscordIsDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, botproc.Sample, dbtest.SQLite(t))
	down := w.discord.Inject(emulator.Fault{Status: http.StatusServiceUnavailable})
	w.launch().WaitLog("msg=started")
	down.Remove()
	w.awaitSessionAfter("")
	w.until("the commands", func() bool { return len(w.discord.Commands(0)) > 0 })
	w.awaitRecovery()
}
