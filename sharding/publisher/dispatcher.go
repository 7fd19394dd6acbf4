package publisher

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework"
)

const (
	// post names both the leadership and the topic on which other replicas tell the leader of new entries.
	post = "publisher"
	// scanEvery paces the search for retries that are due, and for entries whose process died before announcing them.
	scanEvery = 2 * time.Second
	// signalEvery keeps a busy replica from making the leader scan without pause.
	signalEvery = 50 * time.Millisecond
	// maxSending bounds the channels that are being served at one moment; the others take turns.
	maxSending = 128
	settlePoll = 3 * time.Millisecond
)

// dispatcher runs, on the leading replica, one sender for each channel that has something to send.
// A channel with nothing to send has no goroutine, timer or query.
type dispatcher struct {
	*courier
	cluster    framework.Cluster
	scanWanted chan struct{}
	unsignaled chan struct{}
	turns      chan struct{}
	running    sync.WaitGroup

	mu      sync.Mutex
	term    context.Context       // nil unless this replica leads
	senders map[snowflake.ID]bool // true if woken again while running
	failing bool
}

func newDispatcher(c *courier, cluster framework.Cluster) *dispatcher {
	return &dispatcher{
		courier: c, cluster: cluster, senders: map[snowflake.ID]bool{},
		scanWanted: make(chan struct{}, 1), unsignaled: make(chan struct{}, 1), turns: make(chan struct{}, maxSending),
	}
}

func (d *dispatcher) compete(ctx context.Context) error {
	defer d.cluster.Watch(post, func(context.Context) error { nudge(d.scanWanted); return nil })()
	d.cluster.Lead(ctx, post, d.lead)
	return nil
}

func (d *dispatcher) lead(ctx context.Context) {
	d.setTerm(ctx)
	defer d.running.Wait()
	defer d.setTerm(nil) //nolint:staticcheck // nil stands for no term
	ticker := time.NewTicker(scanEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		due, err := dueChannels(ctx, d.db, d.clock.Now())
		if err != nil {
			d.note(ctx, err)
		}
		d.announce(due...)
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-d.scanWanted:
		}
	}
}

func (d *dispatcher) setTerm(term context.Context) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.term = term
}

// announce has the leader, wherever it is, look at the channels' entries. It does not wait.
func (d *dispatcher) announce(channels ...snowflake.ID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	term := d.term
	for _, channel := range channels {
		if term == nil {
			nudge(d.unsignaled)
			return
		}
		_, running := d.senders[channel]
		if d.senders[channel] = running; !running {
			d.running.Go(func() { d.serve(term, &sender{courier: d.courier, channel: channel, announce: d.announce}) })
		}
	}
}

func (d *dispatcher) signalLeader(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-d.unsignaled:
			_ = d.cluster.Signal(ctx, post) // the cluster reports and repeats a signal that fails
			sleep(ctx, signalEvery)
		}
	}
}

// serve runs a sender until it has nothing that it can send. After an error, the next scan starts another.
func (d *dispatcher) serve(ctx context.Context, s *sender) {
	for {
		more, err := d.takeTurn(ctx, s)
		d.note(ctx, err)

		d.mu.Lock()
		again := err == nil && ctx.Err() == nil && (more || d.senders[s.channel])
		if d.senders[s.channel] = false; !again {
			delete(d.senders, s.channel)
		}
		d.mu.Unlock()
		if !again {
			return
		}
	}
}

func (d *dispatcher) takeTurn(ctx context.Context, s *sender) (more bool, err error) {
	select {
	case d.turns <- struct{}{}:
	case <-ctx.Done():
		return false, ctx.Err()
	}
	defer func() {
		<-d.turns
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the sender of channel %d panicked: %v\n%s", s.channel, cause, debug.Stack())
		}
	}()
	return s.step(ctx)
}

// note logs the first of a run of errors, which mostly means that the database is away.
func (d *dispatcher) note(ctx context.Context, err error) {
	d.mu.Lock()
	first := err != nil && !d.failing && ctx.Err() == nil
	d.failing = err != nil && ctx.Err() == nil
	d.mu.Unlock()
	if first {
		d.log.WarnContext(ctx, "cannot work through the outbox; retrying", "error", err)
	}
}

// settle returns once all that can be delivered by the clock has been. It asks the database, as any replica may lead.
func (d *dispatcher) settle(ctx context.Context) error {
	for {
		due, err := dueChannels(ctx, d.db, d.clock.Now())
		if err != nil {
			return err
		}
		if ready, err := anyReady(ctx, d.db, d.clock.Now()); err != nil || !ready {
			return err
		}
		d.announce(due...)
		sleep(ctx, settlePoll)
	}
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
