package main

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

type options = bottest.Options

// loud would ping and format if it were repeated as it is, and quiet is how it must be shown.
const (
	loud  = "||a|| @everyone"
	quiet = "\\|\\|a\\|\\| @\u200beveryone"
)

// start runs the whole bot, so that each test also shows that the other plugins keep out of the way.
func start(t *testing.T) *bottest.Bot {
	t.Helper()
	t.Parallel()
	return bottest.New(t, everything...)
}

// onBoth is start for a plugin that has SQL.
func onBoth(t *testing.T, test func(*testing.T, *bottest.Bot)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, start(t)) })
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, bottest.Config{Database: bottest.Postgres(t)}.New(t, everything...))
	})
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns all of a channel's text, none of which may have pinged anyone.
func read(b *bottest.Bot, channel emulator.ID) string {
	var texts []string
	for _, m := range b.Messages(channel) {
		texts = append(texts, m.WantNotified().Text())
	}
	return strings.Join(texts, "\n")
}

// onWrite calls itself when it is written to.
type onWrite func()

func (f onWrite) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestThePlaygroundTakesTheWorld(t *testing.T) {
	t.Parallel()
	ctx, ready := context.WithCancel(t.Context())
	defer ready()
	must(t, playground.Run(ctx, playground.Config{
		Addr: "127.0.0.1:0", Plugins: everything, World: world, Out: onWrite(ready), Log: slog.New(slog.DiscardHandler),
	}))
}
