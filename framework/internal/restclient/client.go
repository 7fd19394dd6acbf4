// Package restclient is the one way by which the framework and its plugins
// reach Discord's REST API. It is a disgo [rest.Client] that silences mentions,
// checks limits and commits component IDs before it sends, obeys rate limits,
// retries where that is safe, and keeps tokens out of its errors.
package restclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const (
	defaultURL = "https://discord.com/api/v10"
	userAgent  = "DiscordBot (https://github.com/buttonwood-go/buttonwood, 1)"
)

// Config configures a [Client]. Only Token is required.
type Config struct {
	Token string
	// URL is the API's base, ending in its version. It defaults to Discord's.
	URL string
	Log *slog.Logger
	IDs IDs
	// Cluster has edits take turns with [Client.Disable]. It needs IDs.
	Cluster *cluster.Cluster
	// OnRateLimited is called for each 429 with "user", "shared" or "global".
	OnRateLimited func(scope string)
	// OnUnauthorized is called once, when Discord first rejects the bot's token. It must not block.
	OnUnauthorized func()
}

// Client sends requests to Discord. It is safe for concurrent use.
type Client struct {
	config        Config
	base          *url.URL
	applicationID snowflake.ID
	authorization string
	jsonHeader    http.Header // shared by callbacks, and never changed

	transport http.RoundTripper
	http      *http.Client
	limiter   *ratelimit.Limiter
	manual    *manualLimiter
	rest      rest.Rest

	rejected atomic.Pointer[rest.Error] // Discord's answer to a bad bot token

	mu      sync.Mutex
	active  int
	closed  bool
	drained chan struct{}
}

var _ rest.Client = (*Client)(nil)

// New returns a client. It sends nothing.
func New(config Config) (*Client, error) {
	applicationID, ok := wire.ApplicationID(config.Token)
	if !ok {
		return nil, errors.New("the token is not a bot token; copy it from the Bot page of Discord's developer portal")
	}
	base, err := url.Parse(strings.TrimRight(cmp.Or(config.URL, defaultURL), "/"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("the API's address must be a URL such as %s", defaultURL)
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	transport := newTransport(base.Scheme == "https")
	c := &Client{
		config:        config,
		base:          base,
		applicationID: applicationID,
		authorization: "Bot " + config.Token,
		jsonHeader:    newHeader(contentTypeJSON),
		transport:     transport,
		http:          &http.Client{Transport: transport, Timeout: attemptTimeout},
		limiter:       ratelimit.New(),
		drained:       make(chan struct{}),
	}
	c.manual = &manualLimiter{client: c, tickets: map[*rest.CompiledEndpoint][]*ratelimit.Ticket{}}
	c.limiter.OnBan = c.logBan
	c.rest = typedEdits{rest.New(c, rest.WithDefaultAllowedMentions(*noMentions))}
	return c, nil
}

func newHeader(contentType string) http.Header {
	header := http.Header{"User-Agent": {userAgent}}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	return header
}

// Rest returns disgo's typed API on top of this client.
func (c *Client) Rest() rest.Rest { return c.rest }

// ApplicationID returns the ID in the bot's token.
func (c *Client) ApplicationID() snowflake.ID { return c.applicationID }

// HTTPClient returns a plain client on the same connections. It adds no token and obeys no limit.
func (c *Client) HTTPClient() *http.Client { return c.http }

// RateLimiter lets requests that are made by hand share this client's limits.
func (c *Client) RateLimiter() rest.RateLimiter { return c.manual }

// Close fails requests that have not been sent, and waits for the others until ctx ends.
func (c *Client) Close(ctx context.Context) {
	c.limiter.Close()
	c.mu.Lock()
	if !c.closed && c.active == 0 {
		close(c.drained)
	}
	c.closed = true
	c.mu.Unlock()
	select {
	case <-c.drained:
	case <-ctx.Done():
	}
	c.http.CloseIdleConnections()
}

// begin counts a request that Close must wait for, unless it is too late.
func (c *Client) begin() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.active++
	}
	return !c.closed
}

func (c *Client) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.active--; c.closed && c.active == 0 {
		close(c.drained)
	}
}

type bulkKey struct{}

// Bulk marks the requests made with the returned context as traffic that yields to all else.
func Bulk(ctx context.Context) context.Context {
	return context.WithValue(ctx, bulkKey{}, true)
}
