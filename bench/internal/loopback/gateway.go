package loopback

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	opHeartbeat = 1
	opIdentify  = 2
)

// session is a bot's gateway connection. It never compresses.
type session struct {
	socket *websocket.Conn

	mu       sync.Mutex
	sequence int
	frame    []byte
}

func (d *Discord) gatewayURL() string { return "ws://" + d.gateway.Addr().String() }

func (d *Discord) serveGateway(w http.ResponseWriter, r *http.Request) {
	socket, err := (&websocket.Upgrader{WriteBufferSize: 32 << 10}).Upgrade(w, r, nil)
	if err != nil {
		d.noteFault(err)
		return
	}
	defer socket.Close()
	s := &session{socket: socket}
	for err = s.send(`{"op":10,"d":{"heartbeat_interval":41250}}`); err == nil; {
		var frame struct{ Op int }
		switch err = socket.ReadJSON(&frame); {
		case err != nil:
		case frame.Op == opHeartbeat:
			time.Sleep(5 * time.Millisecond) // disgo takes an instant answer for a dead connection
			err = s.send(`{"op":11,"d":null}`)
		case frame.Op == opIdentify:
			err = d.welcome(s)
		}
	}
}

func (d *Discord) welcome(s *session) error {
	err := s.dispatch("READY", readyEvent(d.gatewayURL()))
	for n := uint64(0); n < Guilds && err == nil; n++ {
		err = s.dispatch("GUILD_CREATE", guildEvent(n))
	}
	d.session.Store(s)
	select {
	case d.connected <- struct{}{}:
	default:
	}
	return err
}

func (s *session) send(frame string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.socket.WriteMessage(websocket.TextMessage, []byte(frame))
}

func (s *session) dispatch(event string, data []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sequence++
	s.frame = fmt.Appendf(s.frame[:0], `{"t":"%s","s":%d,"op":0,"d":%s}`, event, s.sequence, data)
	return s.socket.WriteMessage(websocket.TextMessage, s.frame)
}
