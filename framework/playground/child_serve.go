package playground

import (
	"context"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

// serveAsChild is [Run] in a process that a watching playground has launched. It runs the bot at that one's bidding.
func serveAsChild(ctx context.Context, config Config, parent peer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // it ends with the playground
		cancel()
	}()

	var (
		skipped atomic.Int64
		deliver atomic.Pointer[func(string, []byte)]
	)
	l := &local{config: config, around: surroundings{
		gateway: shards.Attach{
			Listen: func(intents gateway.Intents, to func(string, []byte)) func() {
				deliver.Store(&to)
				notify(parent, "attach", intents)
				return func() { notify(parent, "detach", none{}) }
			},
			Command: func(op int, data []byte) error { return tell(ctx, parent, "command", packet{Op: op, Data: data}) },
		},
		now: func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) },
		move: func(by time.Duration) {
			skipped.Add(int64(by)) // first, since the emulator's move fires events
			notify(parent, "move", by)
		},
		trace:   func(t trace) { notify(parent, "trace", t) },
		refresh: func() { notify(parent, "refresh", none{}) },
	}}
	at, hangUp, err := offer(ctx, map[string]http.Handler{
		"start": deed(func(r startRequest) error {
			skipped.Store(int64(r.Skipped))
			// net/http would recover a panic, and leave a half-started bot that holds the database.
			started := make(chan error)
			go func() { started <- l.start(ctx, r) }()
			return <-started
		}),
		"stop":     deed(func(grace time.Duration) error { return l.stop(ctx, grace) }),
		"event":    deed(func(p packet) error { (*deliver.Load())(p.Event, p.Data); return nil }),
		"settings": deed(func(r settingsRequest) error { return l.changeSettings(ctx, r) }),
		"skip":     action(l.skip),
		"stored":   action(l.stored),
	})
	if err != nil {
		return err
	}
	defer hangUp()
	if err := tell(ctx, parent, "greet", hello{at, config.World}); err != nil {
		return err
	}
	<-ctx.Done()
	return l.stop(ctx, patience)
}
