package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	startCPU     metric = "Its CPU, ms"
	steadyCPU    metric = "Steady, % of a core"
	restartTime  metric = "Restart, ms"
	longestWait  metric = "Longest wait in it, ms"
	lostClicks   metric = "Clicks lost"
	restartPeak  metric = "MiB after it"
	transactions metric = "Transactions a minute"
)

// A large bot gets so many clicks a second, and each of its guilds a message every so many seconds.
const (
	largeClicks       = 50
	secondsPerMessage = 10
)

// answerWindow is how long Discord waits for an answer.
const answerWindow = 3 * time.Second

var errLost = errors.New("no answer in time")

func (b *bench) largeTable() table {
	t := table{name: "large", title: "A large bot on two replicas", headings: []string{"Guilds", "Shards"}, once: true,
		metrics: []metric{startUp, startCPU, steadyCPU, p99AtRate, peakMemory, restartTime, longestWait, lostClicks, restartPeak}}
	if b.postgres == "" {
		return t
	}
	for _, d := range []loopback.Config{{Guilds: b.guilds / 10, Shards: 2, Remote: true}, {Guilds: b.guilds, Shards: 16, Remote: true}} {
		s := scene{bot: listening.with("FEATURES=listener,cache,roles"), discord: d, database: b.newPostgres, replicas: 2, play: b.liveLarge}
		t.add(b.stage(s), number(float64(d.Guilds)), fmt.Sprint(d.Shards))
	}
	return t
}

// liveLarge is steady chat, and then a rolling restart amid it.
func (b *bench) liveLarge(ctx context.Context, c *cast) (figures, error) {
	started, startErr := c.bots.usage()
	w, err := clicksAmid(uint64(c.Guilds/secondsPerMessage/largeClicks))(ctx, c.Discord)
	before, beforeErr := c.bots.usage()
	if err := errors.Join(startErr, err, beforeErr); err != nil {
		return nil, err
	}
	g, start := &generator{work: w}, time.Now()
	steady, err := g.pace(ctx, largeClicks, lasting(3*b.duration))
	after, afterErr := c.bots.usage()
	if err := errors.Join(err, afterErr); err != nil {
		return nil, err
	}
	f := figures{startCPU: milliseconds(started.cpu), steadyCPU: 100 * (after.cpu - before.cpu).Seconds() / time.Since(start).Seconds(),
		p99AtRate: steady.percentile(99), peakMemory: after.peakMiB}

	var (
		over  atomic.Bool
		lost  atomic.Int64
		waits latencies
	)
	g.work = func(ctx context.Context, n uint64) error {
		ctx, cancel := context.WithTimeoutCause(ctx, answerWindow, errLost)
		defer cancel()
		if err := w(ctx, n); !errors.Is(err, errLost) {
			return err
		}
		lost.Add(1)
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		waits, err = g.pace(ctx, largeClicks, func(time.Duration) bool { return !over.Load() })
		return err
	})
	group.Go(func() error {
		defer over.Store(true)
		defer func(start time.Time) { f[restartTime] = milliseconds(time.Since(start)) }(time.Now())
		return c.restart(ctx)
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	after, err = c.bots.usage()
	f[longestWait], f[lostClicks], f[restartPeak] = waits.percentile(100), float64(lost.Load()), after.peakMiB
	return f, err
}

// restart replaces each replica in turn: its successor starts, it stops, and the successor must resume its sessions.
func (c *cast) restart(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errors.New("a replica was not replaced in time"))
	defer cancel()
	replicas := len(c.bots)
	for n := range replicas {
		callers := c.Counts.Callers.Load()
		if err := c.launch(n); err != nil {
			return err
		}
		if err := until(ctx, func() bool { return c.Counts.Callers.Load() > callers }); err != nil {
			return err
		}
		old := c.bots[:1]
		c.bots = c.bots[1:]
		if err := old.stop(nil); err != nil {
			return err
		}
		identified := func() bool { return c.Counts.Identifies.Load() > int64(c.Shards) }
		if err := until(ctx, func() bool { return c.Counts.Resumes.Load() >= int64((n+1)*c.Shards/replicas) || identified() }); err != nil {
			return err
		}
		if identified() {
			return errors.New("a shard began a new session, and so lost events")
		}
	}
	return nil
}

func (b *bench) idleTable() table {
	t := table{name: "idle", title: "An idle bot on PostgreSQL", headings: []string{"Bot"}, metrics: []metric{transactions, steadyCPU}, once: true}
	if b.postgres == "" {
		return t
	}
	for _, bot := range b.samples() {
		t.add(b.stage(scene{bot: bot, database: b.newPostgres, play: b.idle}), bot.name)
	}
	return t
}

// statisticsLag is how long PostgreSQL may take to publish what an idle connection has done.
const statisticsLag = 11 * time.Second

// idle counts all of the database's transactions, so nothing else may be using it.
func (b *bench) idle(ctx context.Context, c *cast) (figures, error) {
	db, err := database.Open(ctx, c.database)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var (
		counts [2]float64
		used   [2]usage
	)
	window := 30 * b.duration
	for i, pause := range []time.Duration{statisticsLag, window} {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		err := db.QueryRowContext(ctx, "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = current_database()").Scan(&counts[i])
		if err != nil {
			return nil, err
		}
		if used[i], err = c.bots.usage(); err != nil {
			return nil, err
		}
	}
	return figures{transactions: (counts[1] - counts[0]) / window.Minutes(), steadyCPU: 100 * (used[1].cpu - used[0].cpu).Seconds() / window.Seconds()}, nil
}
