package shards

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	dialTimeout = 10 * time.Second
	readSize    = 32 << 10
	// keptBuffer is the size above which a buffer is not used again, so that
	// one large guild does not pin memory for the life of the connection.
	keptBuffer = 256 << 10
)

// zlibFlush ends the last message of each payload in a zlib stream.
var zlibFlush = []byte{0, 0, 0xff, 0xff}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func (m *Manager) dialGateway(ctx context.Context, url string) (*websocket.Conn, error) {
	// The library stops watching ctx once it is waiting for the handshake's answer.
	abort := func() bool { return false }
	defer func() { abort() }()
	dialer := websocket.Dialer{
		Proxy:            http.ProxyFromEnvironment,
		TLSClientConfig:  m.tls,
		HandshakeTimeout: dialTimeout,
		ReadBufferSize:   readSize,
		NetDialContext: func(dialCtx context.Context, network, address string) (net.Conn, error) {
			conn, err := m.dialTCP(dialCtx, network, address)
			if err == nil {
				abort = context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
	url = fmt.Sprintf("%s?v=%d&encoding=json", url, gateway.Version)
	if m.cfg.Compression != gateway.CompressionNone {
		url += "&compress=" + string(m.cfg.Compression)
	}
	socket, response, err := dialer.DialContext(ctx, url, nil)
	if response != nil {
		_ = response.Body.Close()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, response.Status)
		}
	}
	return socket, err
}

// receive passes each payload on the socket to take, which must not keep it, until either fails.
func receive(socket *websocket.Conn, compression gateway.CompressionType, take func(payload []byte) error) error {
	if compression != gateway.CompressionNone {
		return (&stream{socket: socket, compression: compression, take: take}).inflate()
	}
	var message bytes.Buffer
	for {
		if err := readMessage(socket, &message); err != nil {
			return err
		}
		if err := take(message.Bytes()); err != nil {
			return err
		}
	}
}

func readMessage(socket *websocket.Conn, into *bytes.Buffer) error {
	empty(into)
	_, message, err := socket.NextReader()
	if err == nil {
		_, err = into.ReadFrom(message)
	}
	return err
}

func empty(buffer *bytes.Buffer) {
	if buffer.Reset(); buffer.Cap() > keptBuffer {
		*buffer = bytes.Buffer{}
	}
}

// A stream joins a socket's messages into the input of one decompressor. Nothing in the output marks the end of a
// payload short of parsing it. But when the decompressor asks for the next message, it has given up all of the last.
type stream struct {
	socket      *websocket.Conn
	compression gateway.CompressionType
	take        func(payload []byte) error

	message, payload bytes.Buffer
	last             bool // message is the last of its payload
	err              error
}

func (s *stream) inflate() (err error) {
	var inflated io.Reader
	if s.compression == gateway.CompressionZlibStream {
		inflated, err = zlib.NewReader(s)
	} else {
		// With a concurrency of one it starts no goroutine, so needs no closing, and does not read ahead.
		inflated, err = zstd.NewReader(s, zstd.WithDecoderConcurrency(1))
	}
	for chunk := make([]byte, readSize); err == nil; {
		var n int
		n, err = inflated.Read(chunk)
		s.payload.Write(chunk[:n])
	}
	if s.err != nil {
		return s.err
	}
	return fmt.Errorf("reading the %s: %w", s.compression, err)
}

func (s *stream) Read(p []byte) (int, error) {
	for s.err == nil && s.message.Len() == 0 {
		s.err = s.next()
	}
	if s.err != nil {
		return 0, s.err
	}
	return s.message.Read(p)
}

func (s *stream) next() error {
	if s.last {
		if err := s.take(s.payload.Bytes()); err != nil {
			return err
		}
		empty(&s.payload)
	}
	err := readMessage(s.socket, &s.message)
	s.last = s.compression != gateway.CompressionZlibStream || bytes.HasSuffix(s.message.Bytes(), zlibFlush)
	return err
}
