package redact_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/internal/ops/redact"
)

func TestString(t *testing.T) {
	botToken := strings.Repeat("M", 26) + ".GabcDE." + strings.Repeat("x", 38)
	for in, want := range map[string]string{
		"the word is hunter2.": "the word is REDACTED.",
		`Post "http://h:80/api/interactions/12/ab.c-d_e/callback": EOF`: `Post "http://h:80/api/interactions/12/REDACTED/callback": EOF`,
		"http://h:80/webhooks/1/abc/messages/@original?wait=true":       "http://h:80/webhooks/1/REDACTED/messages/@original?wait=true",
		`{"op":2,"d":{"token" : "a\"b","access_token":"c","v":"10"}}`:   `{"op":2,"d":{"token" : "REDACTED","access_token":"REDACTED","v":"10"}}`,
		`body="{\"token\":\"abc\"}"`:                                    `body="{\"token\":\"REDACTED\"}"`,
		"postgres://bot:p@ss/word@db:5432/x refused":                    "postgres://bot:REDACTED@db:5432/x refused",
		"postgres://db/x?password=abc&sslmode=disable":                  "postgres://db/x?password=REDACTED&sslmode=disable",
		"host=db password='a b' user=bot":                               "host=db password=REDACTED user=bot",
		"proxy http://me:abc@proxy:3128/":                               "proxy http://me:REDACTED@proxy:3128/",
		"{ID:1 Token:abc}":                                              "{ID:1 Token:REDACTED}",
		"got aW50ZXJhY3Rpb246MTIzOmFi":                                  "got REDACTED",
		"Bot " + botToken:                                               "Bot REDACTED",
	} {
		got := redact.String(in, "hunter2", "")
		if got != want {
			t.Errorf("String(%s)\n got %s\nwant %s", in, got, want)
		}
		if again := redact.String(got); again != got {
			t.Errorf("a second pass changed %s to %s", got, again)
		}
	}
}

func TestStringLeavesOtherTextAlone(t *testing.T) {
	for _, s := range []string{
		"Discord rejected the token: check DISCORD_TOKEN",
		"/webhooks/{application.id}/{interaction.token}/messages/@original",
		"postgres://bot@db:5432/x",
		"dial tcp 127.0.0.1:5432: connection refused",
		"0193b4c2-7e1a-7c3d-9f00-1a2b3c4d5e6f",
	} {
		if got := redact.String(s); got != s {
			t.Errorf("%s became %s", s, got)
		}
	}
}

type lazy struct{}

func (lazy) LogValue() slog.Value { return slog.StringValue("hunter2") }

func TestHandler(t *testing.T) {
	type inner struct{ Word string }
	var out bytes.Buffer
	for _, next := range []slog.Handler{slog.NewTextHandler(&out, nil), slog.NewJSONHandler(&out, nil)} {
		out.Reset()
		log := slog.New(redact.Handler(next, "hunter2")).With("early", "hunter2").WithGroup("g")
		log.Debug("below the level")
		log.Info("said hunter2",
			"error", errors.New("bad hunter2"), "bytes", []byte("hunter2"), "lazy", lazy{},
			"pointer", struct{ In *inner }{&inner{"hunter2"}}, "private", struct{ word string }{"hunter2"},
			slog.Group("group", "token", "unheard-of"), "count", 7, "list", []int{8, 9})
		line := out.String()
		if strings.Contains(line, "hunter2") || strings.Contains(line, "unheard-of") || strings.Contains(line, "below") {
			t.Errorf("leaked: %s", line)
		}
		if n := strings.Count(line, redact.Mask); n != 8 {
			t.Errorf("%d masks, want 8: %s", n, line)
		}
	}
	if !strings.Contains(out.String(), `"count":7,"list":[8,9]`) {
		t.Errorf("harmless values lost their type: %s", &out)
	}
}
