package framework

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
)

// These hold for each plugin apart, so that one that stalls costs only its own events.
const (
	listenerWorkers = 1024
	listenerQueue   = 32768
)

// dropSummaryAfter is how long dropped events are counted before they are reported.
const dropSummaryAfter = 10 * time.Second

// backlog is the events that wait for one plugin's listeners, and a tally of those for which there was no room.
type backlog struct {
	queue     *workers.Ordered
	summarise func(dropped int, guilds []snowflake.ID)
	door      door

	mu      sync.Mutex
	dropped int
	guilds  map[snowflake.ID]bool
	timer   *time.Timer
}

func newBacklog(summarise func(dropped int, guilds []snowflake.ID)) *backlog {
	return &backlog{queue: workers.NewOrdered(listenerWorkers, listenerQueue), summarise: summarise}
}

func (b *backlog) drop(guild snowflake.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dropped++; b.dropped == 1 {
		b.guilds, b.timer = map[snowflake.ID]bool{}, time.AfterFunc(dropSummaryAfter, b.flush)
	}
	if guild != 0 {
		b.guilds[guild] = true
	}
}

// flush reports the tally, if there is one, and starts it anew.
func (b *backlog) flush() {
	b.mu.Lock()
	dropped, guilds := b.dropped, slices.Collect(maps.Keys(b.guilds))
	if b.dropped = 0; dropped > 0 {
		b.timer.Stop()
	}
	b.mu.Unlock()
	if dropped > 0 {
		b.summarise(dropped, guilds)
	}
}

func (b *backlog) close(ctx context.Context) error {
	b.flush()
	defer b.door.shut.Store(true) // or a late summary would be dropped too, and summarised for ever
	return b.queue.Close(ctx)
}
