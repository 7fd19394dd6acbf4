package playground

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

//go:embed web
var web embed.FS

// server is the page's back end.
type server struct {
	discord *emulator.Discord
	guildID emulator.ID
	// bot is nil when the bot runs in another process.
	bot *bot
	// rebuilder is nil unless the source is watched.
	rebuilder *rebuilder
	world     World
	furnisher furnisher
	folders   folders
	changes   changes
	began     time.Time
	// dismissed holds the IDs of private messages that their user closed. As on Discord, the bot cannot tell.
	dismissed sync.Map
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	page, err := fs.Sub(web, "web")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /files/{id}", s.serveFile)
	mux.HandleFunc("GET /api/live", s.serveLive)
	s.routeActions(mux)
	mux.Handle("POST /api/skip", action(s.skip))
	// A page that closes must not leave the bot half started, so this takes the server's context.
	mux.Handle("POST /api/restart", action(func(context.Context, struct{}) (restarted, error) { return s.restart(ctx) }))
	mux.Handle("POST /api/reset", deed(func(none) error { return s.reset(ctx) }))
	mux.Handle("POST /api/stored", action(s.searchStored))
	var handler http.Handler = mux
	if s.bot != nil {
		handler = s.bot.whenPresent(mux)
	}

	httpServer := &http.Server{
		Handler:           guard(handler),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = httpServer.Close() }) // Serve reports the outcome
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
