package faults_test

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/buttonwood-go/buttonwood/internal/botproc"
)

// cable leads to the test's PostgreSQL through a loopback port, and can be cut.
type cable struct {
	url string

	mu     sync.Mutex
	intact context.Context
	sever  context.CancelFunc
}

func (w *world) newCable(databaseURL string) *cable {
	server, err := pgconn.ParseConfig(databaseURL)
	w.check(err)
	address, err := url.Parse(databaseURL)
	w.check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.check(err)
	address.Host = listener.Addr().String()
	c := &cable{url: address.String()}
	c.mend()
	w.Cleanup(func() { _ = listener.Close(); c.cut() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go c.carry(near, server)
		}
	}()
	return c
}

func (c *cable) carry(near net.Conn, server *pgconn.Config) {
	defer near.Close()
	c.mu.Lock()
	ctx, hangUp := context.WithCancel(c.intact)
	c.mu.Unlock()
	defer hangUp()
	network, address := pgconn.NetworkAddress(server.Host, server.Port)
	far, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return
	}
	defer far.Close()
	go func() { _, _ = io.Copy(far, near); hangUp() }()
	go func() { _, _ = io.Copy(near, far); hangUp() }()
	<-ctx.Done()
}

func (c *cable) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sever()
}

func (c *cable) mend() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.intact, c.sever = context.WithCancel(context.Background())
}

// balancer spreads interactions over the replicas whose /readyz last said 200. It never retries one.
// If a stalled machine has left none ready, it uses the newest.
type balancer struct {
	w *world

	mu     sync.Mutex
	ready  map[*url.URL]bool
	newest *url.URL
	turn   int
}

func (w *world) newBalancer() *balancer {
	b := &balancer{w: w, ready: map[*url.URL]bool{}}
	server := httptest.NewServer(&httputil.ReverseProxy{Rewrite: b.pick, Transport: &http.Transport{}})
	w.Cleanup(server.Close)
	w.discord.SetInteractionsURL(server.URL)
	return b
}

func (b *balancer) pick(r *httputil.ProxyRequest) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r.Out.URL = new(*b.newest)
	if ready := slices.Collect(maps.Keys(b.ready)); len(ready) > 0 {
		b.turn++
		r.Out.URL = new(*ready[b.turn%len(ready)])
	}
}

// add starts a replica, and returns once it gets traffic.
func (b *balancer) add() *botproc.Process {
	b.w.Helper()
	p := b.w.launch(botproc.HTTP, "SHUTDOWN_DRAIN=") // the default
	target, err := url.Parse(p.InteractionsURL())
	b.w.check(err)
	poll := func() bool {
		status, _ := p.Admin("/readyz")
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.ready[target] = true; status != http.StatusOK {
			delete(b.ready, target)
		}
		return b.ready[target]
	}
	b.w.until("a replica to be ready", poll)
	b.mu.Lock()
	b.newest = target
	b.mu.Unlock()
	go func() {
		for {
			select {
			case <-p.Exited():
				return
			case <-time.After(100 * time.Millisecond):
				poll()
			}
		}
	}()
	return p
}
