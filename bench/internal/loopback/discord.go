// Package loopback is a Discord that does only what a load test needs, at a fraction of a bot's
// cost per interaction. The emulator checks far more, and would be what the benchmark measures.
package loopback

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long an answer may take before it counts as lost. Slow ones show in the latencies.
const patience = 30 * time.Second

// Discord serves REST and a gateway on 127.0.0.1.
type Discord struct {
	rest, gateway net.Listener
	gatewayServer *http.Server
	key           ed25519.PrivateKey
	lastID        atomic.Uint64

	session   atomic.Pointer[session]
	connected chan struct{}
	endpoints []*endpoint

	mu       sync.Mutex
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

// Start listens on free ports.
func Start() (*Discord, error) {
	d := &Discord{connected: make(chan struct{}, 1), waiting: map[uint64]*exchange{}, commands: []byte("[]")}
	d.lastID.Store(uint64(time.Now().UnixMilli()-discordEpoch) << 22)
	var err error
	if _, d.key, err = ed25519.GenerateKey(nil); err != nil {
		return nil, err
	}
	if d.rest, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	if d.gateway, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, errors.Join(err, d.rest.Close())
	}
	d.gatewayServer = &http.Server{Handler: http.HandlerFunc(d.serveGateway)}
	go func() { _ = d.gatewayServer.Serve(d.gateway) }() // ends with Close
	go d.acceptREST()
	return d, nil
}

// Close stops listening, and returns the first thing that a bot did wrong.
func (d *Discord) Close() error {
	for _, e := range d.endpoints {
		e.close()
	}
	err := errors.Join(d.rest.Close(), d.gatewayServer.Close())
	d.mu.Lock()
	defer d.mu.Unlock()
	return errors.Join(d.fault, err)
}

// URL is the base of the REST API.
func (d *Discord) URL() string { return "http://" + d.rest.Addr().String() + apiPath }

// Token is the bot's token.
func (*Discord) Token() string {
	return base64.RawStdEncoding.EncodeToString([]byte(applicationID)) + ".bench0.worthless-outside-this-benchmark"
}

// PublicKey verifies the interactions that are sent over HTTP.
func (d *Discord) PublicKey() string { return hex.EncodeToString(d.key.Public().(ed25519.PublicKey)) }

// AwaitGateway returns once a bot has identified and been sent its guilds.
func (d *Discord) AwaitGateway(ctx context.Context) error {
	select {
	case <-d.connected:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Do sends an interaction and waits for its answer, past any defer.
func (d *Discord) Do(ctx context.Context, action Action) (Answer, error) {
	id, x := d.lastID.Add(1), &exchange{guild: action.Guild, answer: make(chan Answer, 1)}
	d.mu.Lock()
	d.waiting[id] = x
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
	return d.session.Load().dispatch("INTERACTION_CREATE", *buffer)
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
