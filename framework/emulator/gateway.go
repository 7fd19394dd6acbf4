package emulator

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

var _ = covers(area{
	name: "Gateway",
	routes: routes{
		"GET /gateway":     (*Discord).getGateway,
		"GET /gateway/bot": (*Discord).getGatewayBot,
	},
	events: []string{"READY", "RESUMED"},
})

const (
	resumePath     = "/resume"
	maxClientFrame = 4096
	// disgo notes the time of a heartbeat after sending it, so an instant ACK looks like none.
	heartbeatACKDelay = 20 * time.Millisecond
)

// GatewayURL is the address that GET /gateway gives, for a library that does not ask.
func (d *Discord) GatewayURL() string { return "ws://" + d.host + "/gateway" }

func (d *Discord) getGateway(*call) (any, error) { return object{"url": d.GatewayURL()}, nil }

func (d *Discord) getGatewayBot(*call) (any, error) {
	now := d.Now()
	d.identifies.take(now, 0, dailyIdentifies, 24*time.Hour)
	return object{
		"url": d.GatewayURL(), "shards": cmp.Or(d.config.Shards, max(1, (len(d.botGuilds)+999)/1000)),
		"session_start_limit": object{
			"total": dailyIdentifies, "remaining": dailyIdentifies - d.identifies.used,
			"reset_after": d.identifies.ends.Sub(now).Milliseconds(), "max_concurrency": d.config.MaxConcurrency,
		},
	}, nil
}

func (d *Discord) serveGateway(w http.ResponseWriter, r *http.Request) {
	// Some bot libraries send an Origin, and nothing happens here without the token.
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	query := r.URL.Query()
	s := newSocket(conn, query.Get("compress"))
	s.version, s.atResumeURL = query.Get("v"), strings.Contains(r.URL.Path, resumePath)
	defer s.drop()
	d.mu.Lock()
	if d.running.Err() != nil {
		d.mu.Unlock()
		return
	}
	d.sockets[s] = true
	d.background.Go(s.write)
	switch encoding := cmp.Or(query.Get("encoding"), "json"); {
	case s.version != "9" && s.version != "10":
		d.misuse(s, closeBadVersion, "the emulator speaks versions 9 and 10")
	case encoding != "json" || !slices.Contains([]string{"", "zlib-stream", "zstd-stream"}, s.compression):
		d.violate(Uncovered, "the gateway query "+r.URL.RawQuery)
		d.hangUp(s, closeDecodeError)
	default:
		s.send(control(opHello, object{"heartbeat_interval": d.config.HeartbeatInterval.Milliseconds()}))
	}
	d.unlock()

	d.part(s, d.read(s))
}

// part cleans up after a connection that ended for the given reason.
func (d *Discord) part(s *socket, reason error) {
	if timeout, ok := errors.AsType[net.Error](reason); ok && timeout.Timeout() {
		d.mu.Lock()
		d.hangUp(s, closeTimedOut)
		d.unlock()
		<-s.dropped // by the writer, once it has sent the code
	}
	d.mu.Lock()
	defer d.unlock()
	d.disconnect(s, websocket.IsCloseError(reason, websocket.CloseNormalClosure, websocket.CloseGoingAway))
	delete(d.sockets, s)
}

// read returns when the connection ends or misses its heartbeats.
func (d *Discord) read(s *socket) error {
	patience := 2*d.config.HeartbeatInterval + time.Second
	for beat := true; ; {
		if beat {
			if err := s.conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
				return err
			}
		}
		_, reader, err := s.conn.NextReader()
		if err != nil {
			return err
		}
		data, err := io.ReadAll(io.LimitReader(reader, maxClientFrame+1))
		if err != nil {
			return err
		}
		beat = d.receive(s, data)
	}
}

func (d *Discord) receive(s *socket, data []byte) (heartbeat bool) {
	var in struct {
		Op   int             `json:"op"`
		Data json.RawMessage `json:"d"`
	}
	malformed := len(data) > maxClientFrame || json.Unmarshal(data, &in) != nil
	d.mu.Lock()
	defer d.unlock()
	starts := in.Op == opIdentify || in.Op == opResume
	switch {
	case s.closing:
	case malformed:
		d.misuse(s, closeDecodeError, "a frame is not JSON or is over 4096 bytes")
	case in.Op == opHeartbeat: // not counted: a test's short interval would break the limit
		time.AfterFunc(heartbeatACKDelay, func() { s.send(control(opHeartbeatACK, nil)) })
		return true
	case !s.received.take(time.Now(), 1, 120, time.Minute):
		d.misuse(s, closeRateLimited, "over 120 frames in a minute")
	case starts && s.session != nil:
		d.misuse(s, closeAuthenticated, "a second identify or resume")
	case starts:
		d.authenticate(s, in.Op, in.Data)
	case !slices.Contains([]int{opPresence, opVoiceState, opRequestMembers, opRequestSounds, opRequestChannel}, in.Op):
		d.misuse(s, closeUnknownOpcode, fmt.Sprintf("opcode %d", in.Op))
	case s.session == nil:
		d.misuse(s, closeNotAuthenticated, fmt.Sprintf("opcode %d before identify", in.Op))
	case errors.Is(d.obey(&s.session.receiver, in.Op, in.Data), errMalformed):
		d.hangUp(s, closeDecodeError)
	}
	return false
}

func (d *Discord) misuse(s *socket, code int, detail string) {
	d.violate(GatewayMisuse, fmt.Sprintf("closed with %d: %s", code, detail))
	d.hangUp(s, code)
}

func (d *Discord) hangUp(s *socket, code int) {
	s.closing = true
	s.send(frame{closeCode: code})
	d.disconnect(s, endsSession(code))
}
