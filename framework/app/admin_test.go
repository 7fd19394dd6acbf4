package app_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

func TestMetrics(t *testing.T) {
	w := newWorld(t)
	p := w.serveHTTP(botproc.Admin, "EXTRA_PLUGINS=publisher")
	spoiler := w.postSpoiler("counted")
	w.wantClick(spoiler, "counted")
	for _, madeUp := range []string{"made-up-1", "made-up-2"} {
		w.answer(w.owner.Forge(emulator.ComponentInteraction, spoiler.ID, map[string]any{"component_type": 2, "custom_id": madeUp}))
	}
	w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Times: 1, Status: http.StatusTooManyRequests, RetryAfter: time.Millisecond})
	held := w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Hold: true})
	relay, err := w.owner.Slash("relay", nil)
	w.check(err)
	w.check(relay.Wait(w.ctx)) // deferred
	held.Remove()

	for _, series := range []string{
		`interactions_total{outcome="ok",route="/spoiler"} 1`,
		`interactions_total{outcome="ok",route="spoiler.reveal"} 1`,
		`interactions_total{outcome="expired",route="(none)"} 2`,
		`auto_defers_total{route="/relay"} 1`,
		`acknowledge_seconds_count 5`,
		`unacknowledged_total 0`,
		`rate_limited_total{scope="user"} 1`,
		`rate_limited_total{scope="global"} 0`,
		`cache_hits_total 1`,
		`cache_misses_total 2`,
		`evictions_total 0`,
		`queue_depth{queue="interactions"} 0`,
		`queue_depth{queue="events"} 0`,
		`queue_depth{queue="writes"} 0`,
		`publisher_oldest_entry_age_seconds 0`,
	} {
		p.WaitAdmin("/metrics", http.StatusOK, "\nbuttonwood_"+series+"\n")
	}
}

func TestReadinessFollowsTheGateway(t *testing.T) {
	w := newWorld(t)
	held := w.discord.Inject(emulator.Fault{Route: "GET /gateway/bot", Hold: true})
	p := w.bot.With(botproc.Admin).Serve()
	p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "the gateway is not connected")
	held.Remove()
	p.WaitReady()
	w.wantClick(w.postSpoiler("ready means ready"), "ready means ready")
	w.discord.InvalidateSessions()
	p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "the gateway is not connected")
	p.WaitAdmin("/healthz", http.StatusOK, "ok")
}

func TestReadinessShowsAnAddressBan(t *testing.T) {
	w := newWorld(t)
	ban := w.discord.Inject(emulator.Fault{AddressBan: true, RetryAfter: time.Second})
	p := w.bot.With(botproc.Admin).Serve()
	p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "blocked by Discord")
	ban.Remove()
	p.WaitReady()
}

func TestReadinessFollowsTheDatabase(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		p := w.serveHTTP(botproc.Admin)
		p.WaitReady()
		tx, err := dbtest.Open(w, url).BeginTx(w.ctx, nil) // which on SQLite locks the file
		w.check(err)
		_, err = tx.ExecContext(w.ctx, "ALTER TABLE component_ids ADD COLUMN locked TEXT")
		w.check(err)
		p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "database")
		p.WaitAdmin("/healthz", http.StatusOK, "ok")
		w.check(tx.Rollback())
		p.WaitReady()
	})
}

func TestADrainingBotIsUnreadyButServes(t *testing.T) {
	w := newWorld(t)
	p := w.serveHTTP(botproc.Admin, "SHUTDOWN_DRAIN=1h")
	spoiler := w.postSpoiler("still here")
	p.Signal(syscall.SIGTERM)
	p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "stopping")
	p.WaitAdmin("/healthz", http.StatusOK, "ok")
	w.wantClick(spoiler, "still here")

	response, err := http.Post(p.InteractionsURL(), "application/json", nil)
	w.check(err)
	defer response.Body.Close()
	if !response.Close {
		t.Error("the connection is kept alive")
	}

	p.Signal(syscall.SIGTERM)
	if result := p.Wait(); result.Code != -1 {
		t.Errorf("exit status %d after a second signal, want to be killed by it", result.Code)
	}
}

func TestARollingRestartDropsNothing(t *testing.T) {
	w := newWorld(t)
	bot := w.bot.With("DATABASE_URL="+dbtest.Postgres(t), botproc.HTTP, botproc.Admin, "SHUTDOWN_DRAIN=4s")

	// The balancer retries nothing, and learns of a replica only from its /readyz.
	var backend atomic.Pointer[url.URL]
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = backend.Load() }})
	defer balancer.Close()
	w.discord.SetInteractionsURL(balancer.URL)
	use := func(p *botproc.Process) {
		p.WaitReady()
		address, err := url.Parse(p.InteractionsURL())
		w.check(err)
		backend.Store(address)
	}
	old := bot.Start("run")
	use(old)
	spoiler := w.postSpoiler("rolling")
	next := bot.Start("run")
	next.WaitReady()

	var clicking sync.WaitGroup
	defer clicking.Wait()
	defer old.Kill()
	for range 2 {
		clicking.Go(func() {
			for last := false; !last; {
				select {
				case <-old.Exited():
					last = true
				case <-time.After(5 * time.Millisecond):
				}
				click, err := w.owner.Click(spoiler.ID, button(spoiler))
				if err == nil {
					err = click.Wait(w.ctx)
				}
				if err != nil {
					t.Errorf("a click was dropped: %v", err)
					return
				}
				if answer, err := click.Answer(w.ctx); err != nil || answer.Content != "rolling" {
					t.Errorf("a click got %q, %v", answer.Content, err)
					return
				}
			}
		})
	}
	old.Signal(syscall.SIGTERM)
	old.WaitAdmin("/readyz", http.StatusServiceUnavailable, "stopping")
	w.wantClick(spoiler, "rolling") // the balancer is slow to act
	use(next)
	w.succeeds(old.Wait())
	clicking.Wait()
	next.WaitAdmin("/metrics", http.StatusOK, `{outcome="ok",route="spoiler.reveal"}`)
}
