package publisher

import (
	"context"
	"errors"

	"github.com/disgoorg/snowflake/v2"
)

// Post is [Publisher.Publish] for a channel that the caller knows, such as one in a server's settings. All that is
// posted to a channel is one stream of the log "channel/" and its ID, which needs no [Publisher.SetChannels].
func (p *Publisher) Post(ctx context.Context, channel snowflake.ID, entry Entry) error {
	log := "channel/" + channel.String()
	if err := p.Publish(ctx, log, log, entry); !errors.Is(err, ErrNoChannels) {
		return err
	}
	if err := p.SetChannels(ctx, log, channel); err != nil {
		return err
	}
	return p.Publish(ctx, log, log, entry)
}
