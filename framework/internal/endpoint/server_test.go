package endpoint_test

import (
	"bytes"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/endpoint"
)

// pipeListener accepts in-memory connections, whose deadlines follow synctest's clock.
type pipeListener chan net.Conn

func (l pipeListener) Close() error   { close(l); return nil }
func (l pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestServerDropsSlowClients(t *testing.T) {
	var whole bytes.Buffer
	if err := signed(click).Write(&whole); err != nil {
		t.Fatal(err)
	}
	for name, sent := range map[string]int{"silent": 0, "stalls in the headers": 30, "stalls in the body": whole.Len() - 1} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server, listener := endpoint.Server(endpoint.New(publicKey, clock, echo)), make(pipeListener)
				defer func() { _ = server.Close() }()
				go func() { _ = server.Serve(listener) }()
				client, accepted := net.Pipe()
				listener <- accepted

				start := time.Now()
				if _, err := client.Write(whole.Bytes()[:sent]); err != nil {
					t.Fatal(err)
				}
				response, _ := io.ReadAll(client)
				if held := time.Since(start); held < 3*time.Second || held > 15*time.Second || bytes.Contains(response, []byte("200 OK")) {
					t.Errorf("dropped after %v with %q", held, response)
				}
			})
		})
	}
}
