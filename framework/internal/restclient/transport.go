package restclient

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/cork"
)

// newTransport corks its connections if they may carry HTTP/2, which without TLS they do not.
func newTransport(overTLS bool) *http.Transport {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err == nil && overTLS {
				conn = cork.New(conn)
			}
			return conn, err
		},
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		// One dead HTTP/2 connection would otherwise take every request with it.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second},
		// With fewer idle connections than workers, bursts keep redialling.
		MaxIdleConnsPerHost: 1024,
		// Without HTTP/2, as behind some proxies, deferring a full queue would open a socket for each interaction.
		MaxConnsPerHost: 2048,
		IdleConnTimeout: time.Minute,
		// Replies are small: unpacking them costs more than it saves.
		DisableCompression: true,
	}
}
