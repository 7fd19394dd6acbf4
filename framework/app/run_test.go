package app_test

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/botproc"
)

// listen takes a port. It hangs up on all who call, which is as good as nobody there, and cannot be another test's.
func (w *world) listen() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.check(err)
	w.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestABadStartSaysWhatToDo(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		settings []string // TAKEN stands for an address that is in use and answers nothing
		want     string
	}{
		"no token":             {[]string{noToken}, "DISCORD_TOKEN is not set: put"},
		"malformed token":      {[]string{"DISCORD_TOKEN=hunter2"}, "DISCORD_TOKEN in the environment must be"},
		"rejected token":       {[]string{wrongToken}, "reset it on the Bot page"},
		"rejected, no sync":    {[]string{wrongToken, "SYNC_COMMANDS=false", botproc.HTTP}, "reset it on the Bot page"},
		"bad setting":          {[]string{"LOG_LEVEL=loud"}, "LOG_LEVEL in the environment must be debug, info, warn or error"},
		"unreachable database": {[]string{"DATABASE_URL=postgres://bot:hunter2@TAKEN/bot"}, "check DATABASE_URL and that the server is running"},
		"admin port taken":     {[]string{"ADMIN_ADDR=TAKEN"}, "ADMIN_ADDR says, so free that address or choose another"},
		"endpoint port taken":  {[]string{"INTERACTIONS_ADDR=TAKEN"}, "INTERACTIONS_ADDR says, so free that address or choose another"},
		"plugin mistake":       {[]string{"EXTRA_PLUGINS=broken"}, "plugin broken: it requires the plugin absent; add that"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			bot, taken := w.bot, w.listen()
			for _, setting := range test.settings {
				bot = bot.With(strings.Replace(setting, "TAKEN", taken, 1))
			}
			w.fails(bot.Run("run"), test.want)
			w.wantPuts(0)
		})
	}
}

func TestCommandLine(t *testing.T) {
	w := newWorld(t)
	w.wantText(w.succeeds(w.bot.Run()), "run", "playground", "doctor", "commands diff", "ids revoke", "migrate status", "db copy")
	w.wantText(w.succeeds(w.bot.Run("version")), "(go1.")
	w.fails(w.bot.Run("rnu"), `did you mean "run"`)
	w.fails(w.bot.Run("db", "copy", "bot.db", "postgres://bot:hunter2@127.0.0.1:1/bot"), "unexpected argument")
	w.wantNoFiles()
}

func TestSIGTERMFinishesTheHandler(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*world) *botproc.Process{
		"http":    func(w *world) *botproc.Process { return w.serveHTTP() },
		"gateway": func(w *world) *botproc.Process { defer w.waitForGateway(); return w.bot.Serve() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			p := start(w)
			held := w.discord.Inject(emulator.Fault{Route: emulator.RouteCreateMessage, Hold: true})
			relay, err := w.owner.Slash("relay", nil)
			w.check(err)
			<-held.Struck()
			p.Signal(syscall.SIGTERM)
			p.WaitLog("msg=stopping")
			if name == "gateway" {
				p.WaitLog("Answering on while slow work finishes")
			}
			held.Remove()
			w.wantText(w.answer(relay, nil).Text(), "done")
			w.succeeds(p.Wait())
		})
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	eachDatabase(t, func(w *world, url string) {
		w.succeeds(w.bot.Run("commands", "sync"))
		w.execute(url, fromTheFuture)
		// A start that went on would sweep this row, and apply the missing migration.
		w.execute(url, "INSERT INTO component_ids (uuid, component_id, last_used, lifespan) VALUES ('idle', 'a:b', '2001-01-01 00:00:00', 'REGULAR')")
		w.execute(url, "DROP TABLE command_scopes")
		w.execute(url, "DELETE FROM buttonwood_migrations WHERE file LIKE '%command_scopes%'")
		history := w.count(url, "buttonwood_migrations")

		w.fails(w.bot.Run("run"), "newer version", "0099_future.sql", "run that version")
		if w.count(url, "component_ids") != 1 || w.count(url, "buttonwood_migrations") != history {
			w.Error("the database was changed")
		}
	})
}

func TestASecondBotOnOneFileIsRefused(t *testing.T) {
	w := newWorld(t)
	w.serveHTTP()
	w.fails(w.bot.Run("run"), "another bot is already running", "stop it first")
	w.wantClick(w.postSpoiler("unharmed"), "unharmed")
}

func TestAFatalCloseCodeEndsTheProcess(t *testing.T) {
	w := newWorld(t)
	p := w.bot.Serve()
	w.waitForGateway()
	w.discord.CloseGateway(4010)
	result := p.Wait()
	w.fails(result, "SHARD_COUNT", "4010")
	for _, refused := range []botproc.Result{result, w.bot.With(wrongToken).Run("run")} {
		if refused.Code != 78 {
			t.Errorf("exit status %d, want 78, after which the systemd unit does not restart", refused.Code)
		}
	}
}

func TestARefusedIntentNamesThePlugin(t *testing.T) {
	w := newWorldWith(t, emulator.Config{DisallowedIntents: emulator.IntentMessageContent})
	w.fails(w.bot.With("EXTRA_PLUGINS=echo").Run("run"), "plugin echo needs the Message Content Intent", "Privileged Gateway Intents")
}

func TestCommandsAreWrittenOnlyWhenTheyDiffer(t *testing.T) {
	w := newWorld(t)
	w.serveHTTP("SYNC_COMMANDS=false").Stop()
	w.wantPuts(0)
	for range 2 {
		w.serveHTTP().Stop()
		w.wantPuts(1)
	}
}

func TestCommandsDiffAndSync(t *testing.T) {
	w := newWorld(t)
	_, err := w.discord.AddCommand(0, emulator.Command{Type: emulator.SlashCommand, Name: "old", Description: "Gone"})
	w.check(err)
	changes := []string{"added /spoiler", "removed /old"}
	w.wantText(w.succeeds(w.bot.Run("commands", "diff")), changes...)
	w.wantPuts(0)
	w.wantNoFiles()
	w.wantText(w.succeeds(w.bot.Run("commands", "sync")), changes...)
	for _, subcommand := range []string{"diff", "sync"} {
		w.wantText(w.succeeds(w.bot.Run("commands", subcommand)), "Discord's commands match")
		w.fails(w.bot.With(wrongToken).Run("commands", subcommand), "reset it on the Bot page")
	}
	w.wantPuts(1)
}

func TestButtonsWorkWhileTheSyncHangs(t *testing.T) {
	w := newWorld(t)
	first := w.serveHTTP()
	spoiler := w.postSpoiler("early")
	first.Stop()

	held := w.discord.Inject(emulator.Fault{Route: emulator.RouteListCommands, Hold: true})
	p := w.bot.With(botproc.HTTP, botproc.Admin).Start("run")
	w.discord.SetInteractionsURL(p.InteractionsURL()) // the very moment that it listens
	w.wantClick(spoiler, "early")
	p.WaitAdmin("/readyz", http.StatusServiceUnavailable, "starting")
	p.WaitAdmin("/healthz", http.StatusOK, "ok")
	held.Remove()
	p.WaitReady()
}

func TestSIGTERMDuringTheStartExitsZero(t *testing.T) {
	w := newWorld(t)
	held := w.discord.Inject(emulator.Fault{Route: emulator.RouteListCommands, Hold: true})
	defer held.Remove()
	p := w.bot.Start("run")
	<-held.Struck()
	p.Stop()
}

func TestHTTPAloneLeavesTheGatewayShut(t *testing.T) {
	w := newWorld(t)
	p := w.serveHTTP(botproc.Admin)
	w.check(w.discord.VerifyInteractionsURL(w.ctx, p.InteractionsURL()))
	p.WaitReady() // which would wait for a gateway
	w.wantClick(w.postSpoiler("over HTTP"), "over HTTP")
	if asked := w.discord.RequestCount("GET /gateway/bot"); asked > 0 || len(w.discord.Sessions()) > 0 {
		t.Error("the gateway was opened")
	}
}

func TestGatewayAndHTTPTogether(t *testing.T) {
	w := newWorld(t)
	p := w.serveHTTP(botproc.Admin, "EXTRA_PLUGINS=echo")
	p.WaitReady()
	_, err := w.owner.Post("hello")
	w.check(err)
	w.waitForMessage("echo: hello")
	spoiler := w.postSpoiler("both")
	w.wantClick(spoiler, "both")

	w.discord.SetInteractionsURL("")
	w.wantClick(spoiler, "both")

	// Interactions do not need the gateway, so a short gap in it must not send the load balancer away.
	w.discord.InvalidateSessions()
	p.WaitAdmin("/metrics", http.StatusOK, "buttonwood_gateway_ready 0")
	if status, body := p.Admin("/readyz"); status != http.StatusOK {
		t.Errorf("/readyz answers %d %s", status, body)
	}
	p.Stop()
}

func TestRunWarnsWhenInteractionsGoElsewhere(t *testing.T) {
	w := newWorld(t)
	w.discord.SetInteractionsURL("http://127.0.0.1:1/interactions")
	w.wantText(w.bot.Serve().Log(), "level=WARN", "sends none over the gateway")
}

func TestPlayground(t *testing.T) {
	w := newWorld(t)
	w.writeFile(".env", "LOG_LEVEL=loud\nnot a setting\nDATABASE_URL=real.db\n")
	p := w.bot.With(noToken).Start("playground", "--addr", "127.0.0.1:0")
	page, err := http.Get(p.WaitOutput(`(http://\S+) `))
	w.check(err)
	defer page.Body.Close()
	if page.StatusCode != http.StatusOK {
		t.Errorf("the page answers %s", page.Status)
	}
	w.wantText(p.Log(), "added /spoiler")
	p.Stop()
	w.check(os.Remove(filepath.Join(w.bot.Dir, ".env")))
	w.wantNoFiles()

	alone := w.bot.Start("playground", "--addr", "127.0.0.1:0", "--no-bot")
	guest := w.bot.With(alone.WaitOutput(`(DISCORD_TOKEN=\S+)\n`), alone.WaitOutput(`(DISCORD_API_URL=\S+)\n`))
	w.wantText(w.succeeds(guest.Run("commands", "sync")), "added /spoiler")
	alone.Stop()
	if requests := w.discord.RequestCount(""); requests > 0 {
		t.Errorf("the playground made %d requests to the Discord in the environment", requests)
	}
}
