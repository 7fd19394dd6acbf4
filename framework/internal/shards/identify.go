package shards

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// identifyInterval is how often Discord allows one identify for each key. A
// shard's key is its ID modulo max_concurrency.
const identifyInterval = 5 * time.Second

// gathering is the time that shards which start together get to join the line. The first batch waits for nobody.
const gathering = time.Second / 4

// An identifyGate lets shards start new sessions within Discord's limits: in
// ascending batches, at the permitted rate across all replicas, and never to the
// end of the daily allowance, which would cost the bot its token.
type identifyGate struct {
	cluster Cluster
	advisor *advisor
	log     *slog.Logger

	mu      sync.Mutex
	tickets map[*ticket]struct{}
}

// A ticket is a shard's place in line, and then its permission to identify.
type ticket struct {
	gate   *identifyGate
	shard  int
	gone   chan struct{} // closed when the shard has left the line
	unlock func()        // set once the shard has its key
}

func newIdentifyGate(cluster Cluster, advisor *advisor, log *slog.Logger) *identifyGate {
	return &identifyGate{cluster: cluster, advisor: advisor, log: log, tickets: map[*ticket]struct{}{}}
}

// enter puts a shard in line. The ticket must be released.
func (g *identifyGate) enter(shard int) *ticket {
	t := &ticket{gate: g, shard: shard, gone: make(chan struct{})}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tickets[t] = struct{}{}
	return t
}

// last returns the ticket of the highest shard below limit that is in line, or nil.
func (g *identifyGate) last(limit int) (last *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for t := range g.tickets {
		if t.shard < limit && (last == nil || t.shard > last.shard) {
			last = t
		}
	}
	return last
}

// wait returns, with the gateway's address, when the shard may identify.
func (t *ticket) wait(ctx context.Context) (url string, err error) {
	advice, err := t.gate.advisor.await(ctx)
	if err != nil {
		return "", err
	}
	key := t.shard % advice.SessionStartLimit.MaxConcurrency
	batch := t.shard - key
	if batch > 0 && wait.For(ctx, gathering) != nil {
		return "", ctx.Err()
	}
	for ahead := t.gate.last(batch); ahead != nil; ahead = t.gate.last(batch) {
		select {
		case <-ahead.gone:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	unlock, err := t.gate.cluster.Lock(ctx, fmt.Sprintf("gateway/identify/%d", key))
	if err != nil {
		return "", fmt.Errorf("waiting for a turn to identify: %w", err)
	}
	t.unlock = unlock
	return t.gate.awaitAllowance(ctx, key)
}

func (g *identifyGate) awaitAllowance(ctx context.Context, key int) (url string, err error) {
	for {
		advice, err := g.advisor.await(ctx)
		if err != nil {
			return "", err
		}
		// The holders of the lower keys may be spending one each at this moment, and one must be left.
		limit := advice.SessionStartLimit
		if limit.Remaining > key+1 {
			return advice.URL, nil
		}
		pause := max(time.Duration(limit.ResetAfter)*time.Millisecond, identifyInterval)
		g.log.ErrorContext(ctx, "The bot has used up its gateway sessions for the day; waiting for Discord to allow more",
			"allowance", limit.Total, "wait", pause)
		if err := wait.For(ctx, pause); err != nil {
			return "", err
		}
	}
}

// release leaves the line. If the shard may have identified, its key stays
// locked for one more interval.
func (t *ticket) release(used bool) {
	t.gate.mu.Lock()
	defer t.gate.mu.Unlock()
	if _, inLine := t.gate.tickets[t]; !inLine {
		return
	}
	delete(t.gate.tickets, t)
	close(t.gone)
	if t.unlock != nil {
		var pause time.Duration
		if used {
			pause = identifyInterval
		}
		time.AfterFunc(pause, t.unlock)
	}
}
