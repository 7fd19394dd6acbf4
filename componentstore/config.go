package componentstore

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"
)

// Config tunes a store. The zero value gives the defaults.
type Config struct {
	// SweepInterval is the time between sweeps; by default 15 minutes.
	SweepInterval time.Duration
	// IdleLimit is how long a regular ID may go unused; by default 20 days.
	// Processes that share a database must agree on it.
	IdleLimit time.Duration
	// CacheSize is the most IDs that the cache holds; by default 1,000.
	CacheSize int
	// Now is the clock that idleness and deadlines are measured on; by default [time.Now].
	Now func() time.Time
	// Logger gets failures of background work; by default [slog.Default].
	Logger *slog.Logger
	// Lead picks the one process that sweeps. It runs work while this process holds the name, and
	// returns when ctx ends. If nil, this process always sweeps, which is safe beside others that do.
	// A Lead that returns without calling work turns the periodic sweep off.
	Lead func(ctx context.Context, name string, work func(context.Context))
}

func (c Config) withDefaults() (Config, error) {
	switch {
	case c.SweepInterval < 0:
		return c, fmt.Errorf("component store: SweepInterval is %s and cannot be negative", c.SweepInterval)
	case c.IdleLimit < 0:
		return c, fmt.Errorf("component store: IdleLimit is %s and cannot be negative", c.IdleLimit)
	case c.CacheSize < 0:
		return c, fmt.Errorf("component store: CacheSize is %d and cannot be negative", c.CacheSize)
	}
	c.SweepInterval = cmp.Or(c.SweepInterval, 15*time.Minute)
	c.IdleLimit = cmp.Or(c.IdleLimit, 20*24*time.Hour)
	c.CacheSize = cmp.Or(c.CacheSize, 1000)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Lead == nil {
		c.Lead = func(ctx context.Context, _ string, work func(context.Context)) { work(ctx) }
	}
	return c, nil
}

// slack is how far a row's last_used may trail its last use.
func (c Config) slack() time.Duration {
	return min(c.IdleLimit/100, time.Hour)
}
