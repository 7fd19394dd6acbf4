package shards

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"strconv"

	"github.com/disgoorg/disgo/gateway"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// keptBuffer is the size above which a read buffer is not used again, so that
// one large guild does not pin memory for the life of the connection.
const keptBuffer = 256 << 10

// An envelope is a gateway frame with its payload left undecoded.
type envelope struct {
	Op       gateway.Opcode    `json:"op"`
	Sequence int               `json:"s"`
	Event    gateway.EventType `json:"t"`
	Data     json.RawMessage   `json:"d"`
}

// A frameReader reads a socket's frames into one buffer.
type frameReader struct{ buffer bytes.Buffer }

// read returns the next frame, which is valid until the next call.
func (r *frameReader) read(socket *websocket.Conn) ([]byte, error) {
	if r.buffer.Cap() > keptBuffer {
		r.buffer = bytes.Buffer{}
	}
	r.buffer.Reset()
	_, frame, err := socket.NextReader()
	if err == nil {
		_, err = r.buffer.ReadFrom(frame)
	}
	return r.buffer.Bytes(), err
}

// nextFrame deals with Discord's next frame and returns what disgo is to see of
// it, valid until the next call. An error ends the connection.
//
// disgo would decode an interaction six times over, and drop the connection if
// it held a type newer than disgo. So it never sees a dispatch's payload.
func (c *connection) nextFrame() ([]byte, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	for !c.over {
		frame, err := c.frames.read(c.socket)
		if err != nil {
			return nil, err
		}
		var e envelope
		if codec.Unmarshal(frame, &e) != nil {
			// The decoder's error is left out because it may quote the frame.
			c.log.Warn("Skipped a gateway frame that could not be read", "bytes", len(frame))
			continue
		}
		switch e.Op {
		case gateway.OpcodeDispatch:
			return c.dispatch(&e, frame[:0])
		case gateway.OpcodeHello, gateway.OpcodeHeartbeatACK:
			return frame, nil
		case gateway.OpcodeHeartbeat:
			return append(frame[:0], `{"op":1,"d":null}`...), nil // disgo fails without d
		case gateway.OpcodeReconnect:
			return nil, errReconnect
		case gateway.OpcodeInvalidSession:
			if resumable := string(e.Data) == "true"; !resumable {
				c.session = session{}
			}
			return nil, errInvalidSession
		default: // newer than this code, or only ever sent to Discord
		}
	}
	return nil, net.ErrClosed
}

// dispatch delivers an event and appends its stand-in for disgo to buffer: just
// the sequence number for heartbeats, and whether the session has started.
func (c *connection) dispatch(e *envelope, buffer []byte) ([]byte, error) {
	if e.Event == gateway.EventTypeReady {
		c.session = session{}
		if err := codec.Unmarshal(e.Data, &c.session); err != nil {
			return nil, fmt.Errorf("reading READY: %w", err)
		}
	}
	c.session.sequence = max(c.session.sequence, e.Sequence)
	buffer = strconv.AppendInt(append(buffer, `{"op":0,"d":{},"s":`...), int64(c.session.sequence), 10)
	if e.Event == gateway.EventTypeReady || e.Event == gateway.EventTypeResumed {
		buffer = append(buffer, `,"t":"READY"`...)
		c.establish()
	}
	c.cfg.Deliver(e.Event, e.Data)
	return append(buffer, '}'), nil
}

func (c *connection) establish() {
	c.established = true
	c.deadline.Stop()
	if c.ticket != nil {
		c.ticket.release(true)
	}
	c.offline.set(false)
	c.log.Info("Connected to the gateway", "shards", c.count, "resumed", c.ticket == nil)
}
