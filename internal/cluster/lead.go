package cluster

import (
	"context"
	"log/slog"
	"strings"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// Lead runs work whenever this process is the one leader of name, and competes again when it loses the post.
// The context of work ends before another process can start, and work must then return promptly.
// Lead returns when ctx ends, the cluster is closed, or work returns of its own accord.
//
// A leader that returns is replaced at once, one that is killed in about four seconds, and one that is frozen in about
// eight. The context of that one ends as soon as it thaws.
func (c *Cluster) Lead(ctx context.Context, name string, work func(ctx context.Context)) {
	c.lead(ctx, name, false, work)
}

// Keep is Lead for work that is still of use without the database. A leader for whom no rival is waiting goes on when it
// loses the database. So a rival that starts while it is cut off leads beside it, until it reconnects and gives way.
func (c *Cluster) Keep(ctx context.Context, name string, work func(ctx context.Context)) {
	c.lead(ctx, name, true, work)
}

func (c *Cluster) lead(ctx context.Context, name string, keep bool, work func(context.Context)) {
	if !c.enter() {
		return
	}
	defer c.running.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()

	var failures wait.Outage
	pauses := wait.Backoff{First: lockRetry, Longest: heartbeat}
	for {
		finished, err := c.serveTerm(ctx, name, keep, work)
		if finished || ctx.Err() != nil || c.open.Err() != nil {
			return
		}
		if failures.Note(ctx, c.log, "cannot compete for leadership; retrying", err, "name", name); err == nil {
			pauses.Reset()
		}
		if pauses.Wait(ctx) != nil {
			return
		}
	}
}

// serveTerm reports whether work returned of its own accord.
func (c *Cluster) serveTerm(ctx context.Context, name string, keep bool, work func(context.Context)) (finished bool, err error) {
	cancellable, level := Cancellable, slog.LevelDebug
	if keep { // it must outlast the database, and so any lock that it takes
		cancellable, level = context.WithCancelCause, slog.LevelInfo
	}
	ctx, cancel := cancellable(ctx)
	defer cancel(nil)
	record := strings.ReplaceAll(name, "\x00", "") // which PostgreSQL's text cannot hold
	unlock, err := c.lock(ctx, &claim{
		key: c.key("lead", name), record: record, wait: true, leads: true, keeps: keep, cancel: cancel,
		queued: func() {
			c.log.Log(ctx, level, "this replica is a standby: another holds the post, and this one takes over when it stops", "post", name)
		},
	})
	if err != nil {
		return false, err
	}
	defer unlock()
	if ctx.Err() == nil {
		work(ctx)
	}
	return ctx.Err() == nil, nil
}
