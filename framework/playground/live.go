package playground

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

// frame is the least time between two updates, so that a burst of changes costs one.
const frame = 25 * time.Millisecond

// serveLive keeps one page up to date. It is a WebSocket because browsers allow only six
// HTTP streams to a host, and forgotten tabs would use them up.
func (s *server) serveLive(w http.ResponseWriter, r *http.Request) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	context.AfterFunc(ctx, func() { _ = socket.Close() }) // the page may be gone
	go func() {
		_, _, _ = socket.NextReader() // the page sends nothing, so this returns when it leaves
		cancel()
	}()

	watcher := s.changes.watch()
	defer s.changes.unwatch(watcher)
	p := page{server: s}
	p.wanted.User, _ = emulator.ParseID(r.FormValue("user")) // zero gets the default
	p.wanted.Channel, _ = emulator.ParseID(r.FormValue("channel"))
	for {
		if next, ok := p.update(ctx, s.changes.take(watcher)); ok && socket.WriteJSON(next) != nil {
			return
		}
		if !received(ctx, time.After(frame)) || !received(ctx, watcher.wake) {
			return
		}
	}
}

func received[T any](ctx context.Context, from <-chan T) bool {
	select {
	case <-from:
		return true
	case <-ctx.Done():
		return false
	}
}
