// Package loopback is a Discord that does only what a load test needs, at a fraction of a bot's
// cost per interaction. The emulator checks far more, and would be what the benchmark measures.
package loopback

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long an answer may take before it counts as lost. Slow ones show in the latencies.
const patience = 30 * time.Second

// Latency is how long a remote Discord takes over each request.
const Latency = 50 * time.Millisecond

// DefaultGuilds is how many guilds a bot is in, unless the Config says.
const DefaultGuilds = 100

// Config describes a Discord. The zero value has one shard, and answers at once over HTTP/1.1.
type Config struct {
	Guilds int
	// Shards may all identify at once. Sessions can be resumed only if there are several.
	Shards int
	// Remote is Discord as a bot really reaches it: over TLS, with HTTP/2 for those who speak it, and with [Latency].
	Remote bool
}

// Discord serves REST and a gateway on 127.0.0.1.
type Discord struct {
	Config
	Counts struct {
		// Callers asked for the gateway's address. Identifies and Resumes count once all has been sent.
		Callers, Identifies, Resumes atomic.Int64
		// Bytes went over the gateway, with so many Characters of chat.
		Bytes, Characters atomic.Int64
	}

	server    *httptest.Server
	key       ed25519.PrivateKey
	sessions  []session // by shard
	endpoints []*endpoint

	mu       sync.Mutex
	lastID   uint64
	waiting  map[uint64]*exchange
	commands []byte
	fault    error
}

// exchange is an interaction that has not had its answer yet.
type exchange struct {
	guild        uint64
	acknowledged bool
	answer       chan Answer
}

// Start listens on a free port.
func Start(config Config) *Discord {
	config.Guilds, config.Shards = cmp.Or(config.Guilds, DefaultGuilds), cmp.Or(config.Shards, 1)
	d := &Discord{Config: config, sessions: make([]session, config.Shards), waiting: map[uint64]*exchange{}, commands: []byte("[]")}
	_, d.key, _ = ed25519.GenerateKey(nil) // the system's randomness does not fail
	d.server = httptest.NewUnstartedServer(http.HandlerFunc(d.serve))
	d.server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // a bot that stops breaks off its handshakes
	if config.Remote {
		d.server.EnableHTTP2, d.server.TLS = true, &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
		d.server.StartTLS()
	} else {
		d.server.Start()
	}
	return d
}

// Certificate is what a bot must trust to reach a remote Discord, as PEM.
func (d *Discord) Certificate() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: d.server.Certificate().Raw})
}

// Close stops listening, and returns the first thing that a bot did wrong.
func (d *Discord) Close() error {
	for _, e := range d.endpoints {
		e.close()
	}
	d.server.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.fault
}

// URL is the base of the REST API.
func (d *Discord) URL() string { return d.server.URL + apiPath }

// Token is the bot's token.
func (*Discord) Token() string {
	return base64.RawStdEncoding.EncodeToString([]byte(applicationID)) + ".bench0.worthless-outside-this-benchmark"
}

// PublicKey verifies the interactions that are sent over HTTP.
func (d *Discord) PublicKey() string { return hex.EncodeToString(d.key.Public().(ed25519.PublicKey)) }

// Do sends an interaction and waits for its answer, past any defer.
func (d *Discord) Do(ctx context.Context, action Action) (Answer, error) {
	action.Guild %= uint64(d.Guilds)
	x := &exchange{guild: action.Guild, answer: make(chan Answer, 1)}
	d.mu.Lock()
	id := max(d.lastID+1, uint64(time.Now().UnixMilli()-discordEpoch)<<22) // a bot tells an interaction's age from its ID
	d.lastID, d.waiting[id] = id, x
	d.mu.Unlock()
	if err := d.deliver(id, action); err != nil {
		return Answer{}, err
	}
	lost := time.NewTimer(patience)
	defer lost.Stop()
	select {
	case answer := <-x.answer:
		return answer, nil
	case <-lost.C:
		return Answer{}, fmt.Errorf("no answer to %s in %s", action.Data, patience)
	case <-ctx.Done():
		return Answer{}, context.Cause(ctx)
	}
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (d *Discord) deliver(id uint64, action Action) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = appendInteraction((*buffer)[:0], id, action)
	if len(d.endpoints) > 0 {
		return d.post(d.endpoints[id%uint64(len(d.endpoints))], id, *buffer)
	}
	d.sessionOf(action.Guild).dispatch("INTERACTION_CREATE", *buffer)
	return nil
}

// accept takes a callback, or a message that follows a defer, and returns the interaction's guild.
func (d *Discord) accept(id uint64, answer Answer, callback bool) (guild uint64, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	x := d.waiting[id]
	if x == nil || x.acknowledged == callback {
		return 0, errors.New("no such answer was due")
	}
	x.acknowledged, answer.MessageID = true, id
	if answer.Type != deferredMessage && answer.Type != deferredUpdate {
		delete(d.waiting, id)
		x.answer <- answer
	}
	return x.guild, nil
}

func (d *Discord) noteFault(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.fault == nil {
		d.fault = err
	}
}
