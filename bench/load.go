package main

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

// work does one thing that a user would, and checks the bot's answer. No two calls get the same n.
type work func(ctx context.Context, n uint64) error

// A preparation posts what its work needs.
type preparation func(context.Context, *loopback.Discord) (work, error)

// generator puts a bot under load.
type generator struct {
	work work
	next atomic.Uint64
}

// saturate keeps inFlight pieces of work open for the duration, and returns how many were done and how long that took.
func (g *generator) saturate(ctx context.Context, inFlight int, duration time.Duration) (done float64, took time.Duration, err error) {
	group, ctx := errgroup.WithContext(ctx)
	first, start := g.next.Load(), time.Now()
	for range inFlight {
		group.Go(func() error {
			for {
				if err := g.work(ctx, g.next.Add(1)); err != nil || time.Since(start) >= duration {
					return err
				}
			}
		})
	}
	err = group.Wait()
	return float64(g.next.Load() - first), time.Since(start), err
}

// pace starts work on a fixed schedule, however much is still open, for as long as goOn says.
// A latency counts from when the work was due, so a stall on either side is charged to all that it delayed.
func (g *generator) pace(ctx context.Context, rate float64, goOn func(elapsed time.Duration) bool) (latencies, error) {
	group, ctx := errgroup.WithContext(ctx)
	var (
		mu  sync.Mutex
		all latencies
	)
	for i, start := 0, time.Now(); ctx.Err() == nil; i++ {
		due := start.Add(time.Duration(float64(i) * float64(time.Second) / rate))
		if i > 0 && !goOn(due.Sub(start)) {
			break
		}
		time.Sleep(time.Until(due))
		group.Go(func() error {
			err := g.work(ctx, g.next.Add(1))
			mu.Lock()
			defer mu.Unlock()
			all = append(all, time.Since(due))
			return err
		})
	}
	err := group.Wait()
	slices.Sort(all)
	return all, err
}

func lasting(duration time.Duration) func(time.Duration) bool {
	return func(elapsed time.Duration) bool { return elapsed < duration }
}

// latencies are in ascending order.
type latencies []time.Duration

// percentile is in milliseconds.
func (l latencies) percentile(p int) float64 {
	if len(l) == 0 {
		return 0
	}
	return milliseconds(l[min(len(l)*p/100, len(l)-1)])
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// plan says how work is measured.
type plan struct {
	warmUp, duration time.Duration
	inFlight         int
	rate             float64 // of the phase that measures latency, if any
}

func (b *bench) plan() plan {
	return plan{warmUp: b.duration / 4, duration: b.duration, inFlight: b.inFlight}
}

// of returns the play that prepares some work and measures it.
func (p plan) of(prepare preparation) play {
	return func(ctx context.Context, c *cast) (figures, error) {
		w, err := prepare(ctx, c.Discord)
		if err != nil {
			return nil, err
		}
		var done atomic.Int64
		before := c.Counts.Bytes.Load()
		f, err := p.measure(ctx, c.bots, func(ctx context.Context, n uint64) error {
			done.Add(1)
			return w(ctx, n)
		})
		if err == nil {
			f[bytesEach] = float64(c.Counts.Bytes.Load()-before) / float64(done.Load())
		}
		return f, err
	}
}

// measure runs the phases of the plan on the bots.
func (p plan) measure(ctx context.Context, bots processes, w work) (figures, error) {
	g := &generator{work: w}
	if _, _, err := g.saturate(ctx, p.inFlight, p.warmUp); err != nil {
		return nil, err
	}
	before, err := bots.usage()
	if err != nil {
		return nil, err
	}
	done, took, err := g.saturate(ctx, p.inFlight, p.duration)
	if err != nil {
		return nil, err
	}
	after, err := bots.usage()
	f := figures{cpuEach: 1000 * milliseconds(after.cpu-before.cpu) / done, perSecond: done / took.Seconds(), peakMemory: after.peakMiB}
	if err == nil && p.rate > 0 {
		var l latencies
		l, err = g.pace(ctx, p.rate, lasting(p.duration))
		f[p50AtRate], f[p99AtRate] = l.percentile(50), l.percentile(99)
		paced, usageErr := bots.usage()
		f[cpuAtRate], err = 1000*milliseconds(paced.cpu-after.cpu)/float64(len(l)), cmp.Or(err, usageErr)
	}
	return f, err
}
