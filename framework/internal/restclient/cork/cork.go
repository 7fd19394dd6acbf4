// Package cork joins a connection's small writes. net/http flushes each HTTP/2 frame by itself, so every request
// would otherwise cost two system calls and two packets.
package cork

import (
	"net"
	"runtime"
	"sync"
)

// limit is how many bytes may wait before a write blocks, as it would on a full socket.
const limit = 64 << 10

type conn struct {
	net.Conn

	mu      sync.Mutex
	taken   sync.Cond
	waiting []byte
	spare   []byte
	sending bool
	err     error
}

// New returns c with its writes sent in order by another goroutine, which waits for no timer. As with the socket's own
// buffer, a write that succeeds may not arrive: a failure shows at a later write, or at a read. Close drops what is unsent.
func New(c net.Conn) net.Conn {
	corked := &conn{Conn: c}
	corked.taken.L = &corked.mu
	return corked
}

func (c *conn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.err == nil && len(c.waiting) >= limit {
		c.taken.Wait()
	}
	if c.err != nil {
		return 0, c.err
	}
	if c.waiting = append(c.waiting, p...); !c.sending {
		c.sending = true
		go c.send()
	}
	return len(p), nil
}

func (c *conn) send() {
	runtime.Gosched() // requests that are ready to run join first
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.err == nil && len(c.waiting) > 0 {
		c.spare, c.waiting = c.waiting, c.spare[:0]
		c.taken.Broadcast()
		c.mu.Unlock()
		_, err := c.Conn.Write(c.spare)
		c.mu.Lock()
		c.err = err
	}
	c.sending = false
	c.taken.Broadcast()
}
