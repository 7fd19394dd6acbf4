package main

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework"
)

const shortTimeout = 200 * time.Millisecond

// staller's handlers ignore their context, and wait for /release.
type staller struct {
	log      *slog.Logger
	released chan struct{}
}

func newStaller(log *slog.Logger) *staller { return &staller{log: log, released: make(chan struct{})} }

type trap struct{}

func (trap) Kind() string { return "probe.trap" }

var errStallsHook = errors.New("the error hook stalls on this")

func (s *staller) stall(name string) {
	s.log.Info("stalling", "in", name)
	<-s.released
}

func (s *staller) command(name string) framework.Route {
	return command(name, func(context.Context, *framework.SlashEvent, struct{}) (string, error) {
		s.stall(name)
		return "released", nil
	})
}

func (s *staller) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	release := sync.OnceFunc(func() { close(s.released) })
	return []framework.Route{
		constant("release", func() string { release(); return "released" }),
		s.command("work").Timeout(10 * time.Minute).Ephemeral(),
		s.command("hang").Timeout(shortTimeout),
		s.command("hang-alone").Timeout(shortTimeout).MaxConcurrent(1, framework.PerBot),
		offer("trap", func() string { return ids.Generate(trap{}) }),
		framework.Button(func(context.Context, *framework.ComponentEvent, trap) error {
			s.stall("trap")
			return nil
		}).Timeout(shortTimeout).OneAtATime(),
		framework.On(func(context.Context, gateway.EventMessageReactionAdd) error {
			s.stall("listener")
			return nil
		}).Timeout(shortTimeout),
		command("hang-hook", func(context.Context, *framework.SlashEvent, struct{}) (string, error) { return "", errStallsHook }),
		framework.OnError(func(_ context.Context, _ *framework.Interaction, failure framework.Failure) error {
			if errors.Is(failure.Err, errStallsHook) {
				s.stall("hook")
			}
			return nil
		}),
	}
}
