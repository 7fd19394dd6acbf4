package main

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// work does one thing that a user would, and checks the bot's answer. No two calls get the same n.
type work func(ctx context.Context, n uint64) error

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

// pace starts work on a fixed schedule, however much is still open, and returns latencies in milliseconds.
// Each counts from when the work was due, so a stall on either side is charged to all that it delayed.
func (g *generator) pace(ctx context.Context, rate float64, duration time.Duration) (p50, p99 float64, err error) {
	group, ctx := errgroup.WithContext(ctx)
	latencies, start := make([]time.Duration, max(1, int(rate*duration.Seconds()))), time.Now()
	for i := 0; i < len(latencies) && ctx.Err() == nil; i++ {
		due := start.Add(time.Duration(float64(i) / rate * float64(time.Second)))
		time.Sleep(time.Until(due))
		group.Go(func() error {
			err := g.work(ctx, g.next.Add(1))
			latencies[i] = time.Since(due)
			return err
		})
	}
	err = group.Wait()
	slices.Sort(latencies)
	return milliseconds(latencies[len(latencies)/2]), milliseconds(latencies[len(latencies)*99/100]), err
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// plan says how work is measured.
type plan struct {
	warmUp, duration time.Duration
	inFlight         int
	rate             float64 // of the phase that all bots share, if any
	half             bool    // whether there is a phase at half of this bot's top load
}

func (b *bench) plan() plan {
	return plan{warmUp: b.duration / 4, duration: b.duration, inFlight: b.inFlight, half: true}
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
		f[p50AtRate], f[p99AtRate], err = g.pace(ctx, p.rate, p.duration)
	}
	if err == nil && p.half {
		f[p50AtHalf], f[p99AtHalf], err = g.pace(ctx, f[perSecond]/2, p.duration)
	}
	return f, err
}
