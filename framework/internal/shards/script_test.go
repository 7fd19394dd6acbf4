package shards_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/gorilla/websocket"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
)

const (
	token      = "MTIz.secret.token"
	firstHost  = "localhost:1"
	resumeHost = "localhost:2"
	heartbeat  = 41 * time.Second
)

// A stage is a Discord that each test plays frame by frame, in memory and on
// synctest's clock, so that it can misbehave and minutes cost nothing.
type stage struct {
	*testing.T
	rest.Client
	cluster  *locks
	sessions shards.Sessions
	dialled  chan net.Conn
	sockets  chan *socket
	// interval replaces heartbeat, for a test that outlasts one and acknowledges none.
	interval time.Duration

	mu          sync.Mutex
	advice      discord.GatewayBot
	restErrors  []error // answers to the next requests
	unreachable map[string]bool
	mute        bool // accept connections but never answer the handshake
	log         bytes.Buffer
}

func play(t *testing.T, script func(s *stage)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &stage{
			T: t, cluster: &locks{outage: make(chan struct{})}, dialled: make(chan net.Conn), sockets: make(chan *socket, 100),
			unreachable: map[string]bool{},
			advice: discord.GatewayBot{URL: "ws://" + firstHost, Shards: 1,
				SessionStartLimit: discord.SessionStartLimit{Total: 1000, Remaining: 1000, MaxConcurrency: 1}},
		}
		server := &http.Server{Handler: s, ReadHeaderTimeout: time.Hour}
		go func() { _ = server.Serve(listener(s.dialled)) }()
		t.Cleanup(func() {
			_ = server.Close()
			if log := s.log.String(); strings.Contains(log, "secret") {
				t.Errorf("a secret was logged:\n%s", log)
			}
		})
		script(s)
	})
}

func (s *stage) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *stage) Write(p []byte) (n int, err error) {
	s.set(func() { n, err = s.log.Write(p) })
	return n, err
}

func (s *stage) Do(_ *rest.CompiledEndpoint, _, response any, _ ...rest.RequestOpt) (err error) {
	s.set(func() {
		if len(s.restErrors) > 0 {
			err, s.restErrors = s.restErrors[0], s.restErrors[1:]
		}
		*response.(**discord.GatewayBot) = new(s.advice)
	})
	return err
}

func status(code int) error {
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(code)
	return &rest.Error{Response: recorder.Result()}
}

func (s *stage) dial(_ context.Context, _, address string) (net.Conn, error) {
	var unreachable, mute bool
	s.set(func() { unreachable, mute = s.unreachable[address], s.mute })
	if unreachable {
		return nil, errors.New("connection refused")
	}
	client, server := net.Pipe()
	if !mute {
		s.dialled <- server
	}
	return client, nil
}

type listener chan net.Conn

func (l listener) Close() error   { close(l); return nil }
func (l listener) Addr() net.Addr { return &net.UnixAddr{} }

func (l listener) Accept() (net.Conn, error) {
	if conn, ok := <-l; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// A socket is Discord's end of a connection.
type socket struct {
	*stage
	conn      *websocket.Conn
	host      string
	opened    time.Time
	commands  chan command // closed with the connection
	closeCode int

	// From the identify or resume.
	Token     string
	Shard     [2]int
	Intents   gateway.Intents
	SessionID string `json:"session_id"`
	Seq       int
	Presence  *gateway.MessageDataPresenceUpdate
}

type command struct {
	Op gateway.Opcode
	D  json.RawMessage
}

func (s *stage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	if r.URL.RawQuery != "v=10&encoding=json" {
		s.Errorf("dialled %s", r.URL)
	}
	k := &socket{stage: s, conn: conn, host: r.Host, opened: time.Now(), commands: make(chan command, 100)}
	conn.SetCloseHandler(func(code int, _ string) error { k.closeCode = code; return nil })
	s.sockets <- k
	defer close(k.commands)
	for c := (command{}); conn.ReadJSON(&c) == nil; c = (command{}) {
		k.commands <- c
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(48 * time.Hour):
		t.Fatalf("no %T arrived", *new(T))
		panic("unreachable")
	}
}

// accept greets the next connection and requires it to answer with op.
func (s *stage) accept(op gateway.Opcode) *socket {
	s.Helper()
	k := receive(s.T, s.sockets)
	k.send(`{"op":10,"d":{"heartbeat_interval":%d}}`, cmp.Or(s.interval, heartbeat).Milliseconds())
	c := receive(s.T, k.commands)
	if err := json.Unmarshal(c.D, k); err != nil || c.Op != op || k.Token != token {
		s.Fatalf("got op %d with %s, want op %d", c.Op, c.D, op)
	}
	return k
}

// start takes the next connection through identify and READY.
func (s *stage) start() *socket {
	s.Helper()
	k := s.accept(gateway.OpcodeIdentify)
	k.dispatch(1, "READY", `{"session_id":"one","resume_gateway_url":"ws://`+resumeHost+`"}`)
	return k
}

func (s *stage) wantNoConnection(during time.Duration) {
	s.Helper()
	select {
	case k := <-s.sockets:
		s.Fatalf("a connection to %s was opened", k.host)
	case <-time.After(during):
	}
}

func (k *socket) send(format string, args ...any) {
	k.Helper()
	if err := k.conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)); err != nil {
		k.Fatal(err)
	}
	synctest.Wait()
}

func (k *socket) dispatch(sequence int, event, data string) {
	k.Helper()
	k.send(`{"t":%q,"s":%d,"op":0,"d":%s}`, event, sequence, data)
}

// close ends the connection, without a close frame if code is zero.
func (k *socket) close(code int) {
	if code != 0 {
		_ = k.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""))
	}
	_ = k.conn.Close()
	synctest.Wait()
}

// closedWith waits for the bot to hang up.
func (k *socket) closedWith() int {
	for range k.commands {
	}
	return k.closeCode
}

// A bot is a running Manager.
type bot struct {
	*shards.Manager
	shards.Speaker
	events   chan string
	statuses chan shards.Status
	result   chan error
	stop     context.CancelFunc
}

func newBot(cfg shards.Config) *bot {
	b := &bot{events: make(chan string, 100), statuses: make(chan shards.Status, 100), result: make(chan error, 1)}
	cfg.Receiver, cfg.Speaker = b, &b.Speaker
	b.Manager = shards.New(cfg)
	return b
}

func (b *bot) Dispatch(_ shards.ID, event gateway.EventType, data []byte) {
	b.events <- string(event) + " " + string(data)
}

func (b *bot) ShardChanged(_ shards.ID, status shards.Status) { b.statuses <- status }

func (b *bot) start(t *testing.T) {
	var ctx context.Context
	ctx, b.stop = context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { b.result <- b.Run(ctx) })
	t.Cleanup(running.Wait)
}

func (s *stage) run(count int, ids ...int) *bot {
	b := newBot(shards.Config{
		Token: token, Rest: s, Intents: gateway.IntentGuilds, Count: count, IDs: ids, Cluster: s.cluster, Sessions: s.sessions,
		Log: slog.New(slog.NewTextHandler(s, &slog.HandlerOptions{Level: slog.LevelDebug})),
	})
	b.SetDial(s.dial)
	b.start(s.T)
	synctest.Wait()
	return b
}

// locks stands in for the database that replicas share.
type locks struct {
	held   sync.Map
	outage chan struct{} // a value ends one leader's term
}

func (l *locks) Lock(ctx context.Context, name string) (func(), error) {
	token := l.token(name)
	select {
	case token <- struct{}{}:
		return func() { <-token }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *locks) Leaders(_ context.Context, prefix string) (names []string, err error) {
	for name, token := range l.held.Range {
		if strings.HasPrefix(name.(string), prefix) && len(token.(chan struct{})) > 0 {
			names = append(names, name.(string))
		}
	}
	return names, nil
}

func (l *locks) token(name string) chan struct{} {
	token, _ := l.held.LoadOrStore(name, make(chan struct{}, 1))
	return token.(chan struct{})
}

func (l *locks) Keep(ctx context.Context, name string, fn func(context.Context)) {
	for deposed := true; deposed && ctx.Err() == nil; {
		unlock, err := l.Lock(ctx, name)
		if err != nil {
			return
		}
		term, end := context.WithCancel(ctx)
		go func() {
			select {
			case <-l.outage:
				end()
			case <-term.Done():
			}
		}()
		fn(term)
		deposed = term.Err() != nil
		end()
		unlock()
	}
}
