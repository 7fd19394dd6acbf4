package shards

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"
)

const (
	dialTimeout  = 10 * time.Second
	readyTimeout = time.Minute // from dialling to READY or RESUMED
	closeTimeout = time.Second
)

var (
	errNotReady       = errors.New("the gateway did not start the session in time")
	errReconnect      = errors.New("the gateway asked for a new connection")
	errInvalidSession = errors.New("the gateway declared the session invalid")
	errSilent         = errors.New("the gateway stopped answering heartbeats")

	// errOver is how the end of a connection looks to disgo, whatever the cause.
	// Only a fatal close code stops it from redialling, for ever and with no context.
	errOver = &websocket.CloseError{Code: gateway.CloseEventCodeAuthenticationFailed.Code}
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// A connection is one attempt of a shard to connect, and all that follows until
// the socket closes. It has a disgo gateway of its own, which identifies or
// resumes and keeps up the heartbeat.
type connection struct {
	*shard
	ticket   *ticket // nil when resuming
	socket   *websocket.Conn
	deadline *time.Timer
	end      context.CancelCauseFunc

	reading     sync.Mutex // held while a frame is read; guards what follows, and the session
	established bool
	over        bool
	frames      frameReader
}

// run returns the reason why the connection ended.
func (c *connection) run(ctx context.Context) error {
	live, end := context.WithCancelCause(ctx)
	c.end = end
	if c.session.ID == "" {
		// disgo waits a second before it dials, in which the shards that start together all get in line.
		c.ticket = c.gate.enter(c.id)
		defer func() { c.ticket.release(c.socket != nil) }()
	}

	// Cancelling Open after it has dialled would strand disgo's read loop, so
	// from then on it is stopped by closing the socket.
	opening, cancelOpen := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelOpen()
	stopCancelling := context.AfterFunc(live, cancelOpen)
	closed := make(chan struct{})
	var dialled atomic.Bool
	dial := func(context.Context, string, string) (net.Conn, error) {
		if dialled.Swap(true) || !stopCancelling() {
			return nil, errOver
		}
		if err := c.dial(live); err != nil {
			end(err)
			return nil, errOver
		}
		context.AfterFunc(live, func() {
			defer close(closed)
			c.hangUp(ctx.Err() != nil)
		})
		return newTap(c.socket.NetConn(), c.nextFrame, end), nil
	}
	if err := c.newGateway(dial).Open(opening); err != nil {
		end(err)
	}

	<-live.Done()
	if c.socket != nil {
		<-closed
		c.deadline.Stop()
		c.reading.Lock()
		defer c.reading.Unlock()
		c.over = true
	}
	return context.Cause(live)
}

func (c *connection) newGateway(dial dialFunc) gateway.Gateway {
	options := []gateway.ConfigOpt{
		gateway.WithShardID(c.id),
		gateway.WithShardCount(c.count),
		gateway.WithIntents(c.cfg.Intents),
		gateway.WithOS(runtime.GOOS),
		gateway.WithBrowser("buttonwood"),
		gateway.WithDevice("buttonwood"),
		gateway.WithURL("ws://tap.invalid"), // never resolved: dial ignores the address
		gateway.WithDialer(&websocket.Dialer{NetDialContext: dial}),
		gateway.WithCompression(gateway.CompressionNone),
		gateway.WithAutoReconnect(false),
		gateway.WithEnableResumeURL(false),
		// disgo logs the token and whole payloads. The shard reports what matters.
		gateway.WithLogger(slog.New(slog.DiscardHandler)),
	}
	if c.session.ID != "" {
		options = append(options, gateway.WithSessionID(c.session.ID), gateway.WithSequence(c.session.sequence))
	}
	return gateway.New(c.cfg.Token, func(gateway.Gateway, gateway.EventType, int, gateway.EventData) {}, options...)
}

func (c *connection) dial(ctx context.Context) (err error) {
	if c.ticket != nil {
		url, err := c.ticket.wait(ctx)
		if err != nil {
			return err
		}
		c.url = url
	} else if c.socket, err = c.dialGateway(ctx, c.session.ResumeURL); err != nil && ctx.Err() == nil {
		// The first address either resumes the session too or declares it invalid.
		c.log.WarnContext(ctx, "Cannot reach the address for resuming; trying the first one", "error", err)
	}
	if c.socket == nil {
		if c.socket, err = c.dialGateway(ctx, c.url); err != nil {
			return err
		}
	}
	// Echoing a close code of 1000 or 1001 would end a session that can be resumed.
	c.socket.SetCloseHandler(func(int, string) error { return nil })
	c.deadline = time.AfterFunc(readyTimeout, func() { c.end(errNotReady) })
	return nil
}

// dialGateway asks for no compression. That takes about ten times the bandwidth,
// but zlib would nearly double the CPU per event and zstd hold megabytes per shard.
func (m *Manager) dialGateway(ctx context.Context, url string) (*websocket.Conn, error) {
	// The library stops watching ctx once it is waiting for the handshake's answer.
	abort := func() bool { return false }
	defer func() { abort() }()
	dialer := websocket.Dialer{
		Proxy:            http.ProxyFromEnvironment,
		TLSClientConfig:  m.tls,
		HandshakeTimeout: dialTimeout,
		ReadBufferSize:   32 << 10,
		NetDialContext: func(dialCtx context.Context, network, address string) (net.Conn, error) {
			conn, err := m.dialTCP(dialCtx, network, address)
			if err == nil {
				abort = context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
	socket, response, err := dialer.DialContext(ctx, fmt.Sprintf("%s?v=%d&encoding=json", url, gateway.Version), nil)
	if response != nil {
		_ = response.Body.Close()
		if err != nil {
			err = fmt.Errorf("%w: %s", err, response.Status)
		}
	}
	return socket, err
}

// hangUp closes the socket. Discord keeps the session unless this is for good.
func (c *connection) hangUp(forGood bool) {
	code := websocket.CloseServiceRestart
	if forGood {
		code = websocket.CloseNormalClosure
	}
	// Either fails only if the socket is already broken.
	_ = c.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(closeTimeout))
	_ = c.socket.Close()
}
