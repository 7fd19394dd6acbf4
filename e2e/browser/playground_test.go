package browser_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%s holds %v (%v), want nothing", dir, left, err)
	}
}

// ownTempDir gives the playground an empty folder for temporary files.
func ownTempDir(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	return dir
}

func TestUsesAThrowawayDatabaseAndNoSettings(t *testing.T) {
	configured := t.TempDir()
	t.Chdir(configured)
	t.Setenv("DATABASE_URL", filepath.Join(configured, "real.db"))
	t.Setenv("DISCORD_TOKEN", "not a token")
	temp := ownTempDir(t)

	in := startWith(t, spoiler.Plugin)
	if found, _ := filepath.Glob(filepath.Join(temp, "*", "bot.db")); len(found) != 1 {
		t.Errorf("found the databases %v, want one", found)
	}
	if strings.Contains(in.greeting, "DISCORD_TOKEN") {
		t.Errorf("the token is only for --no-bot:\n%s", in.greeting)
	}
	if err := in.stop(); err != nil {
		t.Errorf("Run returned %v when its context ended, want nil", err)
	}
	wantEmpty(t, temp)
	wantEmpty(t, configured)
}

func TestABotThatCannotStartIsAnError(t *testing.T) {
	temp := ownTempDir(t)
	config := playground.Config{
		Addr: "0", Plugins: []framework.Plugin{spoiler.Plugin}, Out: io.Discard, Log: slog.New(slog.DiscardHandler),
		Files: fstest.MapFS{"bot.toml": {Data: []byte("[nonsense]")}},
	}
	if err := playground.Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("got %v, want the mistake in bot.toml", err)
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := playground.Run(ended, config); err != nil {
		t.Errorf("got %v for an interrupted start, want nil", err)
	}
	wantEmpty(t, temp)
}

func TestAddress(t *testing.T) {
	for _, addr := range []string{"0", ":0", "LocalHost:0", " 127.0.0.1:0 "} {
		in := start(t, playground.Config{Addr: addr, NoBot: true})
		if !strings.HasPrefix(in.url, "http://127.0.0.1:") {
			t.Errorf("%q listens at %s", addr, in.url)
		}
	}

	taken := strings.TrimPrefix(start(t, playground.Config{NoBot: true}).url, "http://")
	for addr, want := range map[string]string{
		"0.0.0.0:0":       "not a loopback address",
		"[::]:0":          "not a loopback address",
		"host.invalid:80": "not a loopback address",
		"localhost":       "host:port",
		taken:             taken,
	} {
		err := playground.Run(t.Context(), playground.Config{Addr: addr, NoBot: true, Out: io.Discard})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", addr, err, want)
		}
	}
}

func TestDefaultPortGivesWay(t *testing.T) {
	holder, err := net.Listen("tcp", "127.0.0.1:8080")
	if err != nil {
		t.Skip("another program has the default port")
	}
	defer holder.Close()
	if in := start(t, playground.Config{Addr: " ", NoBot: true}); strings.HasSuffix(in.url, ":8080") {
		t.Errorf("listens at %s, which is taken", in.url)
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	in := start(t, playground.Config{NoBot: true})
	port := in.url[strings.LastIndex(in.url, ":"):]
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Origin", in.url, http.StatusOK},
		{"Host", "localhost" + port, http.StatusOK},
		{"Host", "[::1]" + port, http.StatusOK},
		{"Host", "site.invalid" + port, http.StatusForbidden},
		{"Host", "127.0.0.1.site.invalid", http.StatusForbidden},
		{"Origin", "http://site.invalid", http.StatusForbidden},
		{"Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
	} {
		for path, method := range map[string]string{"/": http.MethodGet, "/api/skip": http.MethodPost} {
			if got := fetch(t, method, in.url+path, `{"hours":1}`, c.header, c.value); got.status != c.want {
				t.Errorf("%s %s with %s: %s got %d, want %d", method, path, c.header, c.value, got.status, c.want)
			}
		}
	}

	_, refusal, err := websocket.DefaultDialer.Dial("ws://127.0.0.1"+port+"/api/live", http.Header{"Origin": {"http://site.invalid"}})
	if err == nil || refusal == nil {
		t.Fatalf("another site's WebSocket was not refused: %v", err)
	}
	refusal.Body.Close()
	if policy := fetch(t, http.MethodGet, in.url, "").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") {
		t.Errorf("the page's policy is %q", policy)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	in := start(t, playground.Config{NoBot: true})
	for _, c := range []struct{ action, body, want string }{
		{"skip", `{"hours":-1}`, "only forward"},
		{"skip", fmt.Sprintf(`{"hours":%d}`, int64(1)<<62), "at most 50 years"},
		{"skip", `{`, "not valid"},
		{"restart", `{}`, "another process"},
		{"modal", `{"interaction":"1"}`, "no longer open"},
		{"delete", `{"user":"1","message":"1"}`, "gone"},
		{"channel", `{"name":" # "}`, "1 to 100 characters"},
		{"role", `{"id":"1","name":"x"}`, "no role"},
		{"person", `{"username":"ann","locale":"xx"}`, "not one of Discord's locales"},
	} {
		if got := fetch(t, http.MethodPost, in.url+"/api/"+c.action, c.body); got.status < 400 || !strings.Contains(got.body, c.want) {
			t.Errorf("%s %s: got %d %q, want %q", c.action, c.body, got.status, got.body, c.want)
		}
	}
	if got := fetch(t, http.MethodGet, in.url+"/files/nothing", ""); got.status != http.StatusNotFound {
		t.Errorf("an unknown file got %d", got.status)
	}
}
