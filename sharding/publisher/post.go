package publisher

import (
	"context"
	"errors"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
)

// Post is [Publisher.Publish] for a channel that the caller knows, such as one in a server's settings. All that is
// posted to a channel is one stream of the log "channel/" and its ID, which needs no [Publisher.SetChannels].
// If the channel is deleted, what waits for it is set aside.
func (p *Publisher) Post(ctx context.Context, channel snowflake.ID, entry Entry) error {
	log := postLog(channel)
	if err := p.Publish(ctx, log, log, entry); !errors.Is(err, ErrNoChannels) {
		return err
	}
	if err := p.SetChannels(ctx, log, channel); err != nil {
		return err
	}
	return p.Publish(ctx, log, log, entry)
}

func postLog(channel snowflake.ID) string { return "channel/" + channel.String() }

// abandonPosts sets aside what was posted to a channel that is gone, since nobody will give that log another.
func (s *sender) abandonPosts(ctx context.Context, tx bun.Tx, reason string) (abandoned int, err error) {
	var ids []int64
	err = tx.NewRaw("SELECT id FROM publisher_entries WHERE channel_id = ? AND log = ?", s.channel, postLog(s.channel)).Scan(ctx, &ids)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	if err = s.copyAside(ctx, tx, postLog(s.channel), ids, reason); err == nil {
		_, err = tx.ExecContext(ctx, "DELETE FROM publisher_entries WHERE channel_id = ? AND id IN (?)", s.channel, bun.List(ids))
	}
	return len(ids), err
}
