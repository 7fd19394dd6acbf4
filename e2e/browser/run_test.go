package browser_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

// instance is a running playground.
type instance struct {
	url      string
	greeting string
	// stop ends it, and returns what Run did.
	stop func() error
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func start(tb testing.TB, config playground.Config) instance {
	tb.Helper()
	greeted, done := make(chan string, 1), make(chan error, 1)
	config.Out = writerFunc(func(p []byte) (int, error) {
		greeted <- string(p)
		return len(p), nil
	})
	config.Log = slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	if config.Addr == "" {
		config.Addr = "127.0.0.1:0"
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() { done <- playground.Run(ctx, config) }()
	stop := sync.OnceValue(func() error {
		cancel()
		return <-done
	})
	select {
	case err := <-done:
		tb.Fatalf("Run ended early: %v", err)
		return instance{}
	case greeting := <-greeted:
		tb.Cleanup(func() {
			if err := stop(); err != nil {
				tb.Errorf("Run: %v", err)
			}
		})
		return instance{regexp.MustCompile(`http://\S+`).FindString(greeting), greeting, stop}
	}
}

func startWith(tb testing.TB, plugins ...framework.Plugin) instance {
	tb.Helper()
	return start(tb, playground.Config{Plugins: plugins})
}

// setting returns the value of a NAME=value line that the playground printed.
func (in instance) setting(tb testing.TB, name string) string {
	tb.Helper()
	for line := range strings.Lines(in.greeting) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+"="); ok {
			return value
		}
	}
	tb.Fatalf("no line sets %s in:\n%s", name, in.greeting)
	return ""
}

type response struct {
	status int
	header http.Header
	body   string
}

// fetch makes a request. headers alternates names and values.
func fetch(tb testing.TB, method, url, body string, headers ...string) response {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), method, url, strings.NewReader(body))
	if err != nil {
		tb.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	got, err := http.DefaultClient.Do(request)
	if err != nil {
		tb.Fatal(err)
	}
	defer got.Body.Close()
	text, err := io.ReadAll(got.Body)
	if err != nil {
		tb.Fatal(err)
	}
	return response{got.StatusCode, got.Header, string(text)}
}

// asBot calls the emulator with the settings that a playground without a bot printed.
func (in instance) asBot(tb testing.TB, method, path, body string) response {
	tb.Helper()
	return fetch(tb, method, in.setting(tb, "DISCORD_API_URL")+path, body,
		"Authorization", "Bot "+in.setting(tb, "DISCORD_TOKEN"), "User-Agent", "DiscordBot (test, 1)")
}
