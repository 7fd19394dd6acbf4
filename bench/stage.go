package main

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
)

// startLimit is how long a bot may take to give its first answer.
const startLimit = time.Minute

// A scene is one bot doing one kind of work on the loopback Discord.
type scene struct {
	bot      contender
	database databaseSource // nil for a peer that has none
	// endpoints is how many processes take interactions over HTTP. With none, one takes them from the gateway.
	endpoints int
	// prepare posts what the work needs. Without it, only the start is measured.
	prepare func(context.Context, *loopback.Discord) (work, error)
	plan    plan
}

// stage returns a measurement of the scene, with a new Discord and new processes each time.
func (b *bench) stage(s scene) func(context.Context) (figures, error) {
	return func(ctx context.Context) (f figures, err error) {
		p, err := b.build(ctx, s.bot)
		if err != nil {
			return nil, err
		}
		var env []string
		if s.database != nil {
			url, err := s.database(ctx)
			if err != nil {
				return nil, err
			}
			env = append(env, "DATABASE_URL="+url)
		}
		d, err := loopback.Start()
		if err != nil {
			return nil, err
		}
		var bots processes
		defer func() { err = errors.Join(bots.stop(err), d.Close()) }()
		ctx, died := context.WithCancelCause(ctx)
		defer died(nil)

		start := time.Now()
		late := time.AfterFunc(startLimit, func() { died(errors.New("the bot did not start in time")) })
		defer late.Stop()
		for range max(1, s.endpoints) {
			env, await := env, d.AwaitGateway
			if s.endpoints > 0 {
				addr, err := freeAddress()
				if err != nil {
					return nil, err
				}
				env = append(env, "INTERACTIONS_ADDR="+addr, "DISCORD_PUBLIC_KEY="+d.PublicKey())
				await = func(ctx context.Context) error { return d.AddEndpoint(ctx, addr) }
			}
			bot, err := b.start(p, d, died, env...)
			if err != nil {
				return nil, err
			}
			bots = append(bots, bot)
			if err := await(ctx); err != nil {
				return nil, err
			}
		}
		if err := ping(ctx, d); err != nil {
			return nil, err
		}
		late.Stop()
		return s.play(ctx, d, bots, time.Since(start))
	}
}

func (s scene) play(ctx context.Context, d *loopback.Discord, bots processes, started time.Duration) (figures, error) {
	if s.prepare == nil {
		return startFigures(bots, started)
	}
	w, err := s.prepare(ctx, d)
	if err != nil {
		return nil, err
	}
	f, err := s.plan.measure(ctx, bots, w)
	if err != nil {
		return nil, err
	}
	f[startUp] = milliseconds(started)
	return f, nil
}

func startFigures(bots processes, started time.Duration) (figures, error) {
	u, err := bots.usage()
	return figures{startUp: milliseconds(started), startCPU: milliseconds(u.cpu), peakMemory: u.peakMiB}, err
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
