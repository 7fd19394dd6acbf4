package loopback

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	opHeartbeat = 1
	opIdentify  = 2
	opResume    = 6

	intentGuilds         = 1 << 0
	intentGuildMessages  = 1 << 9
	intentMessageContent = 1 << 15
)

// session is one shard's events, on whichever socket it has at present.
type session struct {
	intents atomic.Int64

	mu       sync.Mutex
	socket   *socket
	sequence int
	frame    []byte
	// replay is every frame since the guilds, if the session can be resumed.
	replay [][]byte
}

// socket is a connection to the gateway.
type socket struct {
	*websocket.Conn
	sent *atomic.Int64

	mu         sync.Mutex
	compressed bytes.Buffer
	compressor interface {
		io.Writer
		Flush() error
	}
}

func (d *Discord) gatewayURL() string { return "ws" + strings.TrimPrefix(d.server.URL, "http") }

func (d *Discord) serveGateway(w http.ResponseWriter, r *http.Request) {
	conn, err := (&websocket.Upgrader{WriteBufferSize: 32 << 10}).Upgrade(w, r, nil)
	if err != nil {
		d.noteFault(err)
		return
	}
	defer conn.Close()
	s := &socket{Conn: conn, sent: &d.Counts.Bytes}
	switch r.URL.Query().Get("compress") {
	case "zlib-stream":
		s.compressor = zlib.NewWriter(&s.compressed)
	case "zstd-stream":
		s.compressor, _ = zstd.NewWriter(&s.compressed, zstd.WithWindowSize(256<<10), zstd.WithEncoderConcurrency(1)) // both are valid
	}
	for s.send([]byte(`{"op":10,"d":{"heartbeat_interval":41250}}`)); ; {
		var frame struct {
			Op int
			D  opening
		}
		switch err := conn.ReadJSON(&frame); {
		case frame.Op == opHeartbeat: // whose number is no opening
			time.Sleep(5 * time.Millisecond) // disgo takes an instant answer for a dead connection
			s.send([]byte(`{"op":11,"d":null}`))
		case err != nil:
			return
		case frame.Op == opIdentify:
			go d.identify(s, frame.D) // heartbeats go on while the guilds are sent
		case frame.Op == opResume:
			d.resume(s, frame.D)
		}
	}
}

// opening is the data of an identify or a resume.
type opening struct {
	Intents  int64  `json:"intents"`
	Shard    [2]int `json:"shard"`
	Session  string `json:"session_id"`
	Sequence int    `json:"seq"`
}

func (d *Discord) identify(on *socket, o opening) {
	s := &d.sessions[o.Shard[0]]
	s.intents.Store(o.Intents)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.socket, s.sequence, s.replay = on, 0, nil
	var guilds []uint64
	for n := range uint64(d.Guilds) {
		if d.sessionOf(n) == s {
			guilds = append(guilds, n)
		}
	}
	s.send("READY", d.readyEvent(o.Shard[0], guilds))
	if o.Intents&intentGuilds != 0 {
		for _, n := range guilds {
			s.send("GUILD_CREATE", guildEvent(n))
		}
	}
	if d.Shards > 1 {
		s.replay = [][]byte{}
	}
	d.Counts.Identifies.Add(1)
}

func (d *Discord) resume(on *socket, o opening) {
	shard, _ := strconv.Atoi(o.Session)
	s := &d.sessions[shard]
	s.mu.Lock()
	defer s.mu.Unlock()
	missed := s.sequence - o.Sequence
	if missed < 0 || missed > len(s.replay) {
		d.noteFault(fmt.Errorf("shard %d cannot be resumed at event %d", shard, o.Sequence))
		on.send([]byte(`{"op":9,"d":false}`))
		return
	}
	s.socket = on
	for _, frame := range s.replay[len(s.replay)-missed:] {
		on.send(frame)
	}
	s.send("RESUMED", []byte("{}"))
	d.Counts.Resumes.Add(1)
}

func (d *Discord) sessionOf(n uint64) *session {
	guild, _ := place(n)
	return &d.sessions[guild>>22%uint64(d.Shards)]
}

// Join adds the bot to one more guild. Do not call it during a Do or a Chat.
func (d *Discord) Join() {
	n := uint64(d.Guilds)
	d.Guilds++
	d.sessionOf(n).dispatch("GUILD_CREATE", guildEvent(n))
}

// Chat has a user post the nth message, which a bot hears if it has subscribed to messages.
func (d *Discord) Chat(n uint64) {
	guild := n % uint64(d.Guilds)
	s := d.sessionOf(guild)
	if intents := s.intents.Load(); intents&intentGuildMessages != 0 {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		var length int
		*buffer, length = appendChat((*buffer)[:0], n, guild, intents&intentMessageContent != 0)
		d.Counts.Characters.Add(int64(length))
		s.dispatch("MESSAGE_CREATE", *buffer)
	}
}

func (s *session) dispatch(event string, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.send(event, data)
}

func (s *session) send(event string, data []byte) {
	s.sequence++
	s.frame = fmt.Appendf(s.frame[:0], `{"t":"%s","s":%d,"op":0,"d":%s}`, event, s.sequence, data)
	if s.replay != nil {
		s.replay = append(s.replay, bytes.Clone(s.frame))
	}
	s.socket.send(s.frame)
}

// send loses the frame if the bot has gone. It then either resumes, or fails to answer.
func (s *socket) send(frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kind := websocket.TextMessage
	if s.compressor != nil {
		s.compressed.Reset()
		_, _ = s.compressor.Write(frame) // to memory
		_ = s.compressor.Flush()
		kind, frame = websocket.BinaryMessage, s.compressed.Bytes()
	}
	s.sent.Add(int64(len(frame)))
	_ = s.WriteMessage(kind, frame)
}
