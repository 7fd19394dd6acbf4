package restclient

import "github.com/buttonwood-go/buttonwood/framework/internal/restclient/ratelimit"

// Share has the client keep to the global limit together with other processes. Call it before any request.
func (c *Client) Share(ledger ratelimit.Ledger) { c.limiter.Share(ledger) }
