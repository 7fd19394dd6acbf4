package loopback

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

// endpoint is a bot's POST /interactions, with the connections to it that are idle.
type endpoint struct {
	addr string

	mu   sync.Mutex
	idle []*link
}

type link struct {
	net.Conn
	in     *bufio.Reader
	buffer []byte
}

// AddEndpoint waits until a bot listens at addr. From then on interactions go over HTTP, to each
// endpoint in turn. Do not call it during a Do.
func (d *Discord) AddEndpoint(ctx context.Context, addr string) error {
	e := &endpoint{addr: addr}
	for {
		if l, err := e.take(); err == nil {
			e.giveBack(l)
			d.endpoints = append(d.endpoints, e)
			return nil
		}
		select {
		case <-time.After(2 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (d *Discord) post(e *endpoint, id uint64, interaction []byte) error {
	l, err := e.take()
	if err != nil {
		return err
	}
	defer e.giveBack(l)
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	l.buffer = append(append(l.buffer[:0], timestamp...), interaction...)
	signature := ed25519.Sign(ed25519.PrivateKey(d.key), l.buffer)
	l.buffer = fmt.Appendf(l.buffer[:0], "POST /interactions HTTP/1.1\r\nHost: %s\r\nUser-Agent: Discord-Interactions/1.0\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\nX-Signature-Ed25519: %x\r\nX-Signature-Timestamp: %s\r\n\r\n%s",
		e.addr, len(interaction), signature, timestamp, interaction)
	if err := l.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	if _, err := l.Write(l.buffer); err != nil {
		return err
	}
	response, err := http.ReadResponse(l.in, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil, response.StatusCode == http.StatusAccepted:
		return err
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("the endpoint answered %s", response.Status)
	}
	_, err = d.callback(id, body, false)
	return err
}

func (e *endpoint) take() (*link, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if last := len(e.idle) - 1; last >= 0 {
		l := e.idle[last]
		e.idle = e.idle[:last]
		return l, nil
	}
	conn, err := net.Dial("tcp", e.addr)
	return &link{Conn: conn, in: bufio.NewReader(conn)}, err
}

func (e *endpoint) giveBack(l *link) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, l)
}

func (e *endpoint) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, l := range e.idle {
		_ = l.Close() // the bot has usually gone already
	}
}
