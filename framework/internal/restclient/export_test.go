package restclient

import "net/http"

// UseTransport replaces the network, for tests that run on a fake clock.
func (c *Client) UseTransport(transport http.RoundTripper) { c.transport = transport }
