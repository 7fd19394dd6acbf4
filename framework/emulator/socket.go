package emulator

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// socketBacklog is how many frames may wait for a client before it is cut off. It exceeds what a resume replays.
const socketBacklog = 4 * keptEvents

type frame struct {
	op        int
	event     string
	seq       int
	data      []byte
	closeCode int // ends the connection instead
}

// socket is a gateway connection. Frames are queued under the emulator's lock and written outside it.
type socket struct {
	conn        *websocket.Conn
	version     string
	atResumeURL bool
	compression string
	out         chan frame
	dropped     chan struct{}
	drop        func()

	// Guarded by the emulator's lock.
	session  *session
	closing  bool
	received window
}

func newSocket(conn *websocket.Conn, compression string) *socket {
	s := &socket{conn: conn, compression: compression, out: make(chan frame, socketBacklog), dropped: make(chan struct{})}
	s.drop = sync.OnceFunc(func() {
		close(s.dropped)
		_ = conn.Close() // it may be closed already
	})
	return s
}

func (s *socket) send(f frame) {
	select {
	case s.out <- f:
	default:
		s.drop()
	}
}

// compressor keeps one context for the whole connection, and is flushed after each payload.
type compressor interface {
	io.Writer
	Flush() error
}

func newCompressor(name string, to io.Writer) (compressor, error) {
	switch name {
	case "zlib-stream":
		return zlib.NewWriterLevel(to, zlib.DefaultCompression)
	case "zstd-stream":
		return zstd.NewWriter(to, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
	}
	return nil, nil
}

// write runs until the connection ends.
func (s *socket) write() {
	var packed bytes.Buffer
	packer, err := newCompressor(s.compression, &packed)
	var text []byte
	for err == nil {
		var f frame
		select {
		case <-s.dropped:
			return
		case f = <-s.out:
		}
		if f.closeCode != 0 {
			s.sayGoodbye(f.closeCode)
			break
		}
		text = f.appendJSON(text[:0])
		if packer == nil {
			err = s.conn.WriteMessage(websocket.TextMessage, text)
			continue
		}
		packed.Reset()
		if _, err = packer.Write(text); err == nil {
			err = packer.Flush()
		}
		if err == nil {
			err = s.conn.WriteMessage(websocket.BinaryMessage, packed.Bytes())
		}
	}
	s.drop()
}

// sayGoodbye lets the client hang up first: closing with its frames unread could reset the connection
// before it has seen the code.
func (s *socket) sayGoodbye(code int) {
	const patience = 5 * time.Second
	if s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, closeReasons[code]), time.Now().Add(patience)) != nil {
		return
	}
	select {
	case <-s.dropped:
	case <-time.After(patience):
	}
}
