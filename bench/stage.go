package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

// startLimit is how long a bot may take to give its first answer, or to take over from another.
const startLimit = 3 * time.Minute

// A scene is one bot doing one kind of work on the loopback Discord.
type scene struct {
	bot      contender
	discord  loopback.Config
	database databaseSource // nil for a peer that has none
	// replicas is the number of processes, if more than one. They share out the shards, if there are several.
	replicas int
	overHTTP bool
	// play is nil if only the start is measured.
	play play
}

// A play measures bots that have given their first answer.
type play func(context.Context, *cast) (figures, error)

// A cast is the running bots of a scene, and their Discord.
type cast struct {
	*loopback.Discord
	bots     processes
	database string
	// launch starts a process as the nth replica, and adds it to bots.
	launch func(n int, env ...string) error
}

// stage returns a measurement of the scene, with a new Discord and new processes each time.
func (b *bench) stage(s scene) func(context.Context) (figures, error) {
	s.replicas = max(1, s.replicas)
	return func(ctx context.Context) (f figures, err error) {
		p, err := b.build(ctx, s.bot)
		if err != nil {
			return nil, err
		}
		c := &cast{Discord: loopback.Start(s.discord)}
		defer func() { err = errors.Join(c.bots.stop(err), c.Close()) }()
		shared, err := b.settings(ctx, s, c)
		if err != nil {
			return nil, err
		}
		ctx, died := context.WithCancelCause(ctx)
		defer died(nil)
		c.launch = func(n int, env ...string) error {
			if share := c.Shards / s.replicas; c.Shards > 1 {
				env = append(env, fmt.Sprint("SHARD_COUNT=", c.Shards), fmt.Sprintf("SHARD_IDS=%d-%d", n*share, (n+1)*share-1))
			}
			bot, err := b.start(p, c, died, slices.Concat(shared, env)...)
			if err == nil {
				c.bots = append(c.bots, bot)
			}
			return err
		}

		start := time.Now()
		if err := s.open(ctx, c); err != nil {
			return nil, err
		}
		started := time.Since(start)
		u, err := c.bots.usage()
		if f = (figures{peakMemory: u.peakMiB}); err == nil && s.play != nil {
			f, err = s.play(ctx, c)
		}
		if err == nil {
			f[startUp] = milliseconds(started)
		}
		return f, err
	}
}

// settings are those that all of the scene's processes have.
func (b *bench) settings(ctx context.Context, s scene, c *cast) (env []string, err error) {
	if s.database != nil {
		if c.database, err = s.database(ctx); err != nil {
			return nil, err
		}
		env = append(env, "DATABASE_URL="+c.database)
	}
	if c.Remote {
		file := filepath.Join(b.dir, "discord.pem")
		env, err = append(env, "SSL_CERT_FILE="+file, "NODE_EXTRA_CA_CERTS="+file), os.WriteFile(file, c.Certificate(), 0o600)
	}
	return env, err
}

// open launches the bots, and returns when each shard has taken its guilds and answered.
func (s scene) open(ctx context.Context, c *cast) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, errors.New("the bot did not start in time"))
	defer cancel()
	for n := range s.replicas {
		if err := s.launch(ctx, c, n); err != nil {
			return err
		}
	}
	if !s.overHTTP {
		if err := until(ctx, func() bool { return c.Counts.Identifies.Load() >= int64(c.Shards) }); err != nil {
			return err
		}
	}
	for guild := range uint64(c.Shards) {
		if err := ping(ctx, c.Discord, guild); err != nil {
			return err
		}
	}
	return nil
}

func (s scene) launch(ctx context.Context, c *cast, n int) error {
	if !s.overHTTP {
		return c.launch(n)
	}
	addr, err := freeAddress()
	if err != nil {
		return err
	}
	if err := c.launch(n, "INTERACTIONS_ADDR="+addr, "DISCORD_PUBLIC_KEY="+c.PublicKey()); err != nil {
		return err
	}
	return c.AddEndpoint(ctx, addr)
}

func until(ctx context.Context, done func() bool) error {
	for ctx.Err() == nil && !done() {
		time.Sleep(time.Millisecond / 2)
	}
	return context.Cause(ctx)
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
