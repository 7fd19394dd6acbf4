package playground

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
)

// peerVariable tells a child process where its playground listens.
const peerVariable = "BUTTONWOOD_PLAYGROUND"

// peer is the address at which the playground calls its child process, or the child the playground.
type peer string

type none = struct{}

// hello is a child's first call.
type hello struct {
	At    peer
	World World
}

// packet is a gateway event on its way to the child, or a command from it.
type packet struct {
	Event string
	Op    int
	Data  []byte
}

var linkClient = &http.Client{Transport: &http.Transport{IdleConnTimeout: time.Minute}}

// offer serves handlers on loopback, under a path that only the other process is told.
func offer(ctx context.Context, handlers map[string]http.Handler) (at peer, stop func(), err error) {
	listener, err := listen(ctx, "0")
	if err != nil {
		return "", nil, err
	}
	mux, secret := http.NewServeMux(), "/"+rand.Text()+"/"
	for name, handler := range handlers {
		mux.Handle("POST "+secret+name, handler)
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: patience}
	go func() { _ = server.Serve(listener) }()                                                     // it ends on Close
	return peer("http://" + listener.Addr().String() + secret), func() { _ = server.Close() }, nil // the peer is done with it
}

// call asks a peer's [action].
func call[Response any](ctx context.Context, to peer, name string, request any) (response Response, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	asked, err := http.NewRequestWithContext(ctx, http.MethodPost, string(to)+name, bytes.NewReader(body))
	if err != nil {
		return response, err
	}
	answered, err := linkClient.Do(asked)
	if err != nil {
		return response, errors.Join(errNoLink, ctx.Err())
	}
	defer answered.Body.Close()
	if body, err = io.ReadAll(answered.Body); err != nil {
		return response, errNoLink
	}
	if answered.StatusCode != http.StatusOK {
		return response, errors.New(strings.TrimSpace(string(body)))
	}
	err = json.Unmarshal(body, &response)
	return response, err
}

var errNoLink = errors.New("the bot's process does not answer")

// tell is a call that has no result.
func tell(ctx context.Context, to peer, name string, request any) error {
	_, err := call[none](ctx, to, name, request)
	return err
}

// notify is a call that must not hold up its caller for long, even if the peer is stopped in a debugger.
func notify(to peer, name string, request any) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = tell(ctx, to, name, request) // a peer that has gone is noticed by its exit
}
