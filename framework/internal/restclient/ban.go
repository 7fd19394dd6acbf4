package restclient

import (
	"context"
	"time"

	"github.com/disgoorg/disgo/rest"
)

// Banned returns nil, or an error that explains that Discord blocks this address. If it is time to test the ban,
// it does, so that a bot that gets no traffic while it is unready learns of the end.
func (c *Client) Banned(ctx context.Context) error {
	if c.limiter.Ban() == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = c.Do(rest.GetCurrentUser.Compile(nil), nil, nil, rest.WithCtx(ctx)) // the limiter hears the answer
	return c.limiter.Ban()
}

func (c *Client) logBan(ban error) {
	if ban != nil {
		c.config.Log.Error("all requests to Discord are held back", "error", ban)
	} else {
		c.config.Log.Info("Discord no longer blocks this address")
	}
}
