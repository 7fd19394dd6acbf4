package framework

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/endpoint"
	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
)

// intake is where the transports hand in what Discord sends; wiring.Intake documents it.
type intake struct {
	system    *CommandSystem
	listeners *listeners
	relay     *relay
}

func (i intake) Intents() (intents gateway.Intents, needed bool) {
	intents = declaredIntents(i.system.plugins) | i.system.table.Load().intents
	needed = intents != 0 || i.listeners.anyOfPlugins()
	if i.listeners.state.InUse() {
		intents |= guilds.Intents
	}
	if len(i.system.table.Load().components) > 0 {
		intents |= gateway.IntentGuilds // for deleted channels
	}
	return intents, needed
}

func declaredIntents(plugins []Plugin) (intents gateway.Intents) {
	for _, plugin := range plugins {
		intents |= plugin.Intents
	}
	return intents
}

func (i intake) Queued() (interactions, events int) {
	return i.system.handlers.Depth(), i.listeners.depth()
}

// Dispatch takes a gateway event. It runs on the read loop, so it only decodes and queues.
func (i intake) Dispatch(shard shards.ID, event gateway.EventType, data []byte) {
	if event != gateway.EventTypeInteractionCreate {
		i.relay.follow(shard, event, data)
		i.listeners.take(shard, event, data)
		if event == gateway.EventTypeMessageCreate {
			i.system.chat.hear(data, snowflake.ID(i.listeners.bot.Load()))
		}
		return
	}
	in, err := wire.Decode(bytes.Clone(data))
	if err != nil {
		i.system.services.Log.Warn("ignored an interaction", "error", err)
		return
	}
	if x := i.system.admit(in); x != nil {
		i.relay.submit(shard, x)
	}
}

func (i intake) ShardChanged(shard shards.ID, status shards.Status) {
	i.listeners.state.ShardChanged(shard, status)
	i.relay.shardChanged(shard, status)
}

// Serve takes an interaction that came over HTTP, and returns once it has been acknowledged.
func (i intake) Serve(ctx context.Context, body []byte) ([]byte, error) {
	in, err := wire.Decode(body)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", endpoint.ErrMalformed, err)
	}
	if in.Type == discord.InteractionTypePing {
		return []byte(`{"type":1}`), nil
	}
	x := i.system.admit(in)
	if x == nil {
		return nil, nil
	}
	x.parent = guilds.Unordered(x.parent)
	answer := x.state.Inline()
	i.system.submit(x)
	select {
	case body := <-answer:
		return body, nil
	case <-ctx.Done():
		return nil, errors.New("the request ended before its answer")
	}
}

// admit returns nil for a repeated delivery, and for a type of interaction that we would not know how to answer.
func (s *CommandSystem) admit(in *wire.Interaction) *exchange {
	if in.Type < discord.InteractionTypeApplicationCommand || in.Type > discord.InteractionTypeModalSubmit {
		s.services.Log.Info("ignored an interaction of an unknown type", "type", int(in.Type))
		return nil
	}
	if !s.seen.add(in.ID) {
		return nil
	}
	x := &exchange{parent: s.handling, received: time.Now(), Event: Event{
		Interaction: Interaction{in: in, system: s, route: s.table.Load().command(in), config: s.files.current()},
		state:       reply.New(s.services.Client, in),
	}}
	if x.route != noRoute {
		x.state.SetPrivate(x.route.ephemeral)
	}
	return x
}

func (s *CommandSystem) submit(x *exchange) {
	due := s.services.DeferAfter
	if x.Autocompleting() {
		due = autocompleteTimeout
	}
	s.activity.Begin()
	x.deadline = time.AfterFunc(math.MaxInt64, x.keepDeadline)
	x.deadline.Reset(max(due-x.spent, min(due, leastTime))) // armed only now, because keepDeadline may read the field
	s.handlers.Submit(uint64(x.in.GuildID), uint64(x.in.User.ID), x)
}

// recentIDs remembers at least the last generationSize interactions, in bounded memory.
type recentIDs struct {
	mu                sync.Mutex
	current, previous map[snowflake.ID]struct{}
}

const generationSize = 25_000

// add reports whether the ID is new.
func (r *recentIDs) add(id snowflake.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, inCurrent := r.current[id]
	if _, inPrevious := r.previous[id]; inCurrent || inPrevious {
		return false
	}
	if r.current == nil || len(r.current) == generationSize {
		r.current, r.previous = map[snowflake.ID]struct{}{}, r.current
	}
	r.current[id] = struct{}{}
	return true
}
