package publisher

import (
	"context"
	"errors"
	"sync"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/framework"
)

// ErrFull is wrapped by the error for an entry whose channel already has max_backlog entries waiting.
var ErrFull = errors.New("the backlog is full")

const (
	// creditShare is the part of the bound that may be used up between two counts of a channel.
	creditShare = 16
	// maxCredits is how many channels' credits are remembered.
	maxCredits = 4096
)

// quota bounds each channel's backlog. A counter in the database would stay locked for as long as a caller's
// transaction, and a count for every entry would slow down as the backlog grows, so each count earns some credit.
type quota struct {
	settings framework.Settings[settings]

	mu      sync.Mutex
	bound   int // that the credits were earned under
	credits map[snowflake.ID]int
}

// take returns how many of the wanted entries the channel has room for.
func (q *quota) take(ctx context.Context, db bun.IDB, channel snowflake.ID, wanted int) (granted, bound int, err error) {
	bound = q.settings.Get().MaxBacklog
	if q.spend(channel, wanted, bound) {
		return wanted, bound, nil
	}
	var waiting int
	if err := db.NewRaw("SELECT count(*) FROM publisher_entries WHERE channel_id = ?", channel).Scan(ctx, &waiting); err != nil {
		return 0, bound, err
	}
	room := max(bound-waiting, 0)
	granted = min(wanted, room)

	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bound != bound || len(q.credits) >= maxCredits {
		q.bound, q.credits = bound, map[snowflake.ID]int{}
	}
	q.credits[channel] = min(room-granted, bound/creditShare)
	return granted, bound, nil
}

func (q *quota) spend(channel snowflake.ID, wanted, bound int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	enough := q.bound == bound && q.credits[channel] >= wanted
	if enough {
		q.credits[channel] -= wanted
	}
	return enough
}
