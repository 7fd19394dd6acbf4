package restclient_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/disgoorg/disgo/rest"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
)

const (
	appID     = 4242
	pathToken = "path-token-of-an-interaction"
	aMessage  = `{"id":"77","channel_id":"5"}`
)

var (
	_ restclient.IDs = (*componentstore.Store)(nil)

	botToken = base64.RawStdEncoding.EncodeToString([]byte("4242")) + ".rest.of-the-bot-token"
	click    = restclient.Interaction{ID: 9, GuildID: 3, ChannelID: 5, Token: pathToken}
)

// harness is a client, the Discord it talks to and its store, with one record of what happened.
type harness struct {
	*restclient.Client
	api rest.Rest
	log bytes.Buffer

	mu        sync.Mutex
	script    []http.HandlerFunc // the last one repeats
	requests  []request
	events    []string
	commitErr error
	outcome   componentstore.Outcome // of the last send
}

type request struct {
	*http.Request
	body []byte
}

// start serves the script on a loopback socket.
func start(t *testing.T, script ...http.HandlerFunc) *harness {
	h := &harness{script: script}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.connect(t, server.URL)
	return h
}

// startInMemory serves the script without a socket, so that synctest can move the clock.
func startInMemory(t *testing.T, script ...http.HandlerFunc) *harness {
	h := &harness{script: script}
	h.connect(t, "http://127.0.0.1")
	h.UseTransport(h)
	return h
}

func (h *harness) connect(t *testing.T, url string) {
	client, err := restclient.New(restclient.Config{
		Token: botToken, URL: url + "/api/v10/", IDs: h,
		Log:            slog.New(slog.NewTextHandler(&h.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		OnRateLimited:  func(scope string) { h.note("limited %s", scope) },
		OnUnauthorized: func() { h.note("unauthorized") },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(context.Background()) })
	h.Client, h.api = client, client.Rest()
}

func (h *harness) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	h.note("%s", r.Method)
	h.mu.Lock()
	answer := reply(http.StatusOK, aMessage)
	if len(h.script) > 0 {
		answer = h.script[min(len(h.requests), len(h.script)-1)]
	}
	h.requests = append(h.requests, request{r, body})
	h.mu.Unlock()
	answer(w, r)
}

func (h *harness) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

func (h *harness) Commit(_ context.Context, ids ...string) error {
	h.note("commit %s", ids)
	return h.commitErr
}

func (*harness) StartSend(context.Context, ...string) (componentstore.Send, error) {
	return componentstore.Send{}, nil
}

func (h *harness) FinishSend(send componentstore.Send, outcome componentstore.Outcome, m componentstore.Message) {
	h.mu.Lock()
	h.outcome = outcome
	h.mu.Unlock()
	ids := send.UUIDs
	if len(ids) == 0 || outcome == componentstore.Refused || m.ID == 0 {
		return
	}
	h.note("bind %s to %d/%d/%d%s", ids, m.GuildID, m.ChannelID, m.ID, strings.Replace(m.Token, pathToken, " with token", 1))
}

func (h *harness) RevokeMessages(_ context.Context, ids ...uint64) (int, error) {
	h.note("revoke %d", ids)
	return len(ids), nil
}

func (*harness) DueWithin(context.Context, uint64, time.Duration) (bool, error) { return false, nil }

func (h *harness) note(format string, args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events = append(h.events, fmt.Sprintf(format, args...))
}

func (h *harness) want(t *testing.T, events ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.events, events) {
		t.Errorf("got  %q\nwant %q", h.events, events)
	}
}

func (h *harness) last() request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.requests[len(h.requests)-1]
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// parts returns the message in a request, and its files as "field name content".
func (r request) parts(t *testing.T) (message map[string]json.RawMessage, files []string) {
	t.Helper()
	payload := r.body
	if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["boundary"] != "" {
		reader := multipart.NewReader(bytes.NewReader(r.body), parameters["boundary"])
		for part, err := reader.NextPart(); err == nil; part, err = reader.NextPart() {
			data, _ := io.ReadAll(part)
			if part.FormName() == "payload_json" {
				payload = data
			} else {
				files = append(files, fmt.Sprintf("%s %s %s", part.FormName(), part.FileName(), data))
			}
		}
	}
	must(t, json.Unmarshal(payload, &message))
	for _, holder := range []string{"data", "message"} {
		if inner := message[holder]; inner != nil {
			message = nil
			must(t, json.Unmarshal(inner, &message))
		}
	}
	return message, files
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func only[T any](_ T, err error) error { return err }

func (h *harness) respond(ctx context.Context, response any) error {
	body, err := h.Prepare(ctx, response)
	if err != nil {
		return err
	}
	return h.Respond(ctx, click, body)
}
