package shards

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// A tap is the connection that disgo is given when it dials. What disgo writes
// goes straight to Discord, over a WebSocket that is already open; what it reads
// comes from a function. That runs on disgo's read loop, so no frame changes goroutine.
type tap struct {
	net.Conn
	next func() ([]byte, error)
	end  func(cause error)

	handshake bytes.Buffer
	framer    *websocket.Conn // writes to unread; nil until the handshake is answered
	unread    sink
}

func newTap(discord net.Conn, next func() ([]byte, error), end func(cause error)) *tap {
	return &tap{Conn: discord, next: next, end: end, unread: sink{Conn: discord}}
}

func (t *tap) Read(p []byte) (int, error) {
	if t.unread.buffer.Len() == 0 {
		if err := t.refill(); err != nil {
			t.end(err)
			return 0, errOver
		}
	}
	return t.unread.buffer.Read(p)
}

func (t *tap) refill() error {
	if t.framer == nil {
		request, err := http.ReadRequest(bufio.NewReader(&t.handshake))
		if err != nil {
			return err
		}
		t.framer, err = new(websocket.Upgrader).Upgrade(&t.unread, request, nil)
		return err
	}
	frame, err := t.next()
	if err != nil {
		return err
	}
	return t.framer.WriteMessage(websocket.TextMessage, frame)
}

// Write never fails. A broken socket fails the next Read too, and only that can
// tell whether Discord sent a close code first.
func (t *tap) Write(p []byte) (int, error) {
	if t.framer == nil {
		return t.handshake.Write(p)
	}
	// The connection chooses its own close code: disgo's might end the session.
	if closeFrame := p[0] == 0x80|websocket.CloseMessage; !closeFrame {
		_, _ = t.Conn.Write(p)
	}
	return len(p), nil
}

// Close is called by disgo after a failed Read, which has already ended the
// connection, or when a heartbeat goes unanswered.
func (t *tap) Close() error {
	t.end(errSilent)
	return nil
}

// A sink is the server's end of disgo's WebSocket: an HTTP response that can be
// hijacked, and then a connection, both of which write to a buffer.
type sink struct {
	net.Conn
	buffer bytes.Buffer
}

func (s *sink) Write(p []byte) (int, error)      { return s.buffer.Write(p) }
func (s *sink) Header() http.Header              { return http.Header{} }
func (s *sink) WriteHeader(int)                  {}
func (s *sink) SetWriteDeadline(time.Time) error { return nil }

func (s *sink) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return s, bufio.NewReadWriter(bufio.NewReader(s), bufio.NewWriter(s)), nil
}
