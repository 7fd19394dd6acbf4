package shards

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	postPrefix = "gateway/shard/"
	postFormat = postPrefix + "%d/%d"
)

var errOverlap = errors.New("a process with another number of shards holds some of this one's guilds")

// overlaps reports whether a guild could be on both shards.
func (id ID) overlaps(other ID) bool {
	divisor, rest := id.Count, other.Count
	for rest != 0 {
		divisor, rest = rest, divisor%rest
	}
	return id.Number%divisor == other.Number%divisor
}

// holdShard runs the shard whenever this process holds it, and no other process hears any of its guilds.
// Each takes its post before it looks at the others', so of two that overlap at least one gives way.
func (m *Manager) holdShard(ctx context.Context, id ID, competing *hold) error {
	log := m.cfg.Log.With("shard", id.Number)
	var blocked wait.Outage
	for {
		var obstacle error
		err := m.lead(ctx, fmt.Sprintf(postFormat, id.Number, id.Count), competing, func(ctx context.Context, offline *hold) error {
			if obstacle = m.checkLayout(ctx, id); obstacle != nil {
				return errOverlap
			}
			blocked.End()
			s := shard{Manager: m, id: id, offline: offline, url: m.firstURL, log: log}
			return s.run(ctx)
		})
		if !errors.Is(err, errOverlap) {
			return err
		}
		for backoff := (wait.Backoff{First: time.Second / 4, Longest: time.Second / 4}); obstacle != nil; obstacle = m.checkLayout(ctx, id) {
			blocked.Note(ctx, log, "Standing by", obstacle)
			if err := backoff.Wait(ctx); err != nil {
				return err
			}
		}
	}
}

func (m *Manager) checkLayout(ctx context.Context, id ID) error {
	posts, err := m.cfg.Cluster.Leaders(ctx, postPrefix)
	if slices.ContainsFunc(posts, func(post string) bool {
		var other ID
		_, err := fmt.Sscanf(post, postFormat, &other.Number, &other.Count)
		return err == nil && other.Count != id.Count && id.overlaps(other)
	}) {
		return errOverlap
	}
	return err
}
