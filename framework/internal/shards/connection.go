package shards

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

const (
	readyTimeout = time.Minute // from dialling to READY or RESUMED
	writeTimeout = 10 * time.Second
	closeTimeout = time.Second
)

var (
	errNotReady       = errors.New("the gateway did not start the session in time")
	errReconnect      = errors.New("the gateway asked for a new connection")
	errInvalidSession = errors.New("the gateway declared the session invalid")
	errSilent         = errors.New("the gateway stopped answering heartbeats")
)

// A connection is one attempt of a shard to connect, and all that follows until the socket closes.
type connection struct {
	*shard
	ticket  *ticket // nil when resuming
	socket  *websocket.Conn
	writing sync.Mutex
	heart   heart
	// newPresence wakes keepPresence.
	newPresence chan struct{}

	open    context.Context
	end     context.CancelCauseFunc
	helpers sync.WaitGroup

	// These belong to the read loop, as does the shard's session.
	frames       frameParser
	deadline     *time.Timer
	identifiedAs *gateway.MessageDataPresenceUpdate
	greeted      bool
	accepted     bool // an event has come
	established  bool
}

// run returns the reason why the connection ended.
func (c *connection) run(ctx context.Context) error {
	if c.session.ID == "" {
		c.ticket = c.gate.enter(c.id.Number)
		defer func() { c.ticket.release(c.socket != nil) }()
	}
	if err := c.dial(ctx); err != nil {
		return err
	}
	c.open, c.end = context.WithCancelCause(ctx)
	c.frames, c.heart.measured, c.newPresence = frameParser{}, make(chan struct{}), make(chan struct{}, 1)
	c.heart.sequence.Store(int64(c.session.Sequence))
	c.deadline = time.AfterFunc(readyTimeout, func() { c.end(errNotReady) })
	defer c.deadline.Stop()
	c.helpers.Go(func() {
		<-c.open.Done()
		c.hangUp(ctx.Err() != nil && !c.handingOver())
	})
	c.end(receive(c.socket, c.cfg.Compression, c.take))
	c.helpers.Wait()
	return context.Cause(c.open)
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
	return nil
}

// take deals with one of Discord's frames. An error ends the connection.
func (c *connection) take(text []byte) error {
	f, err := c.frames.parse(text)
	if err != nil {
		// The decoder's error is left out because it may quote the frame.
		c.log.Warn("Skipped a gateway frame that could not be read", "bytes", len(text))
		return nil //nolint:nilerr // a new connection would only be sent the same frame
	}
	switch f.Op {
	case gateway.OpcodeDispatch:
		return c.dispatch(f)
	case gateway.OpcodeHello:
		return c.greet(f.Data)
	case gateway.OpcodeHeartbeat:
		c.beat()
	case gateway.OpcodeHeartbeatACK:
		c.heart.acknowledge()
	case gateway.OpcodeReconnect:
		return errReconnect
	case gateway.OpcodeInvalidSession:
		if resumable := string(f.Data) == "true"; !resumable {
			c.session = Session{}
		}
		return errInvalidSession
	default: // newer than this code, or only ever sent to Discord
	}
	return nil
}

func (c *connection) greet(data []byte) error {
	var hello gateway.MessageDataHello
	if codec.Unmarshal(data, &hello) != nil || hello.HeartbeatInterval <= 0 || c.greeted {
		return errors.New("the gateway's greeting made no sense")
	}
	c.greeted = true
	if c.ticket == nil {
		_ = c.write(gateway.OpcodeResume, gateway.MessageDataResume{Token: c.cfg.Token, SessionID: c.session.ID, Seq: c.session.Sequence})
	} else {
		c.identifiedAs = c.cfg.Speaker.currentPresence()
		_ = c.write(gateway.OpcodeIdentify, gateway.MessageDataIdentify{
			Token: c.cfg.Token, Intents: c.cfg.Intents, Shard: &[2]int{c.id.Number, c.id.Count}, Presence: c.identifiedAs,
			Properties: gateway.IdentifyCommandDataProperties{OS: runtime.GOOS, Browser: "buttonwood", Device: "buttonwood"},
		})
	}
	c.helpers.Go(func() { c.keepBeating(time.Duration(hello.HeartbeatInterval) * time.Millisecond) })
	return nil
}

func (c *connection) dispatch(f frame) error {
	c.delivering.RLock()
	defer c.delivering.RUnlock()
	if err := c.open.Err(); err != nil {
		return err // what is left in the socket's buffer is for a resume to replay
	}
	if f.Event == gateway.EventTypeReady {
		c.session = Session{}
		if err := codec.Unmarshal(f.Data, &c.session); err != nil {
			return fmt.Errorf("reading READY: %w", err)
		}
		c.cfg.Receiver.ShardChanged(c.id, NewSession)
	} else if c.ticket == nil && !c.accepted {
		c.cfg.Receiver.ShardChanged(c.id, Resuming)
	}
	c.accepted = true
	c.session.Sequence = max(c.session.Sequence, f.Sequence)
	c.heart.sequence.Store(int64(c.session.Sequence))
	if !c.established && (f.Event == gateway.EventTypeReady || f.Event == gateway.EventTypeResumed) {
		c.establish()
	}
	c.cfg.Receiver.Dispatch(c.id, f.Event, f.Data)
	c.cfg.Speaker.hear(f.Event, f.Data)
	return nil
}

func (c *connection) establish() {
	c.established = true
	c.deadline.Stop()
	if c.ticket != nil {
		c.ticket.release(true)
	}
	c.cfg.Speaker.hold(c.id, c.cfg.Intents, c)
	c.helpers.Go(func() { c.keepPresence(c.identifiedAs) })
	c.cfg.Receiver.ShardChanged(c.id, Live)
	c.offline.set(false)
	c.log.Info("Connected to the gateway", "shards", c.id.Count, "resumed", c.ticket == nil)
}

// write sends a frame. A failure does not end the connection: a broken socket fails
// the next read too, and only that can tell whether Discord sent a close code first.
func (c *connection) write(op gateway.Opcode, data gateway.MessageData) error {
	text, err := codec.Marshal(struct {
		Op   gateway.Opcode      `json:"op"`
		Data gateway.MessageData `json:"d"`
	}{op, data})
	if err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	return errors.Join(c.socket.SetWriteDeadline(time.Now().Add(writeTimeout)), c.socket.WriteMessage(websocket.TextMessage, text))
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
