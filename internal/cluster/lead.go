package cluster

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/buttonwood-go/buttonwood/internal/wait"
)

const (
	// lease is how long after its last answered message a process may believe that it holds its locks.
	lease = 3 * time.Second
	// takeoverDelay is what a leader waits when the last did not resign. PostgreSQL frees a lock the moment
	// its connection ends, and the holder may take a whole lease to notice.
	takeoverDelay = lease + 500*time.Millisecond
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

	var failures outage
	for {
		finished, err := c.serveTerm(ctx, name, keep, work)
		if finished || ctx.Err() != nil || c.open.Err() != nil {
			return
		}
		failures.note(c.log.With("name", name), "cannot compete for leadership; retrying", err)
		if wait.For(ctx, heartbeat) != nil {
			return
		}
	}
}

// serveTerm reports whether work returned of its own accord.
func (c *Cluster) serveTerm(ctx context.Context, name string, keep bool, work func(context.Context)) (finished bool, err error) {
	ctx, lose := context.WithCancel(ctx)
	defer lose()
	claim := &claim{key: c.key("lead", name), wait: true, lost: lose}
	unlock, err := c.lock(ctx, claim)
	if err != nil {
		return false, err
	}
	defer unlock()
	if c.peers != nil {
		resign, err := c.takeOffice(ctx, name, claim)
		if err != nil {
			return false, err
		}
		defer resign()
		claim.kept.Store(keep)
	}
	if ctx.Err() == nil {
		work(ctx)
	}
	return ctx.Err() == nil, nil
}

// takeOffice records the term, and returns once no earlier leader can still be at work.
func (c *Cluster) takeOffice(ctx context.Context, name string, claim *claim) (resign func(), err error) {
	// Cancelling either statement would leave a record that delays the next leader.
	lasting := context.WithoutCancel(ctx)
	term := rand.Text()
	resign = func() {
		ctx, cancel := context.WithTimeout(lasting, time.Second)
		defer cancel()
		_, _ = c.db.ExecContext(ctx, "DELETE FROM cluster_leaders WHERE name = ? AND term = ?", name, term)
	}
	recording, cancel := context.WithTimeout(lasting, lease)
	defer cancel()
	var inherited bool
	err = c.db.QueryRowContext(recording, `INSERT INTO cluster_leaders (name, term) VALUES (?, ?)
		ON CONFLICT (name) DO UPDATE SET term = excluded.term, inherited = true RETURNING inherited`, name, term).Scan(&inherited)
	if err != nil || !inherited {
		return resign, err
	}
	if wait.For(ctx, takeoverDelay) != nil {
		return nil, ctx.Err()
	}
	// This process may itself have been frozen meanwhile.
	return resign, c.peers.leads.acquire(ctx, claim)
}
