package framework

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/reply"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards/handover"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
)

// relay makes a session that is resumed, by this process or the next, look unbroken to the plugins. It is a [handover.Holder].
type relay struct {
	system    *CommandSystem
	listeners *listeners
	clock     discordClock
	legs      sync.Map // of *leg, by shards.ID
}

// A leg is this process's time with one shard. Only that shard's goroutine touches it.
type leg struct {
	downSince time.Time // zero while it is live
	greeting  *greeting // nil unless a plugin listens to READY
	inherited bool      // the session is another process's, and the plugins have not yet been told of it
	unpacked  bool      // the last process's notes could be read
	unheard   []unheardEvent
}

// notes is what one process stores for the next, which may be of a newer version.
type notes struct {
	DiscordTime  time.Time            `json:"discord_time"`
	Bot          uint64               `json:"bot"`
	Greeting     *greeting            `json:"greeting"`
	Interactions []unbegunInteraction `json:"interactions"`
	Events       []unheardEvent       `json:"events"`
}

type unbegunInteraction struct {
	Data     []byte         `json:"data"`
	Progress reply.Progress `json:"progress"`
}

// An unheardEvent is for the listener of that index among the plugin's for the event.
type unheardEvent struct {
	Plugin string            `json:"plugin"`
	Event  gateway.EventType `json:"event"`
	Index  int               `json:"index"`
	Guild  snowflake.ID      `json:"guild"`
	Data   []byte            `json:"data"`
	Old    []byte            `json:"old"`
}

func (r *relay) leg(shard shards.ID) *leg {
	found, ok := r.legs.Load(shard)
	if !ok {
		found = &leg{}
		r.legs.Store(shard, found)
	}
	return found.(*leg)
}

// submit takes an interaction from the gateway.
func (r *relay) submit(shard shards.ID, x *exchange) {
	x.byGateway = true
	if downSince := r.leg(shard).downSince; !downSince.IsZero() {
		r.system.submitReplayed(x, r.clock.age(x.in.ID, downSince))
		return
	}
	r.clock.observe(x.in.ID.Time())
	r.system.submit(x)
}

func (r *relay) shardChanged(shard shards.ID, status shards.Status) {
	switch leg := r.leg(shard); status {
	case shards.Live:
		leg.downSince = time.Time{}
	case shards.Down:
		leg.downSince = time.Now()
	case shards.Released:
		r.legs.Delete(shard)
	case shards.Resuming, shards.NewSession:
		if leg.inherited && status == shards.Resuming {
			r.greetAgain(shard, leg.greeting)
			r.listeners.askForMembers(r.listeners.state.GuildsOf(shard))
		}
		for _, event := range leg.unheard {
			r.listeners.takeOn(event)
		}
		leg.inherited, leg.unheard = false, nil
	}
}

// Pack gives up what was parked. Its process must not touch that again.
func (r *relay) Pack(shard shards.ID) handover.Cargo {
	leg, log := r.leg(shard), r.system.services.Log
	guilds, err := r.listeners.state.Save(shard)
	if err != nil {
		log.Warn("could not save the guild state", "error", err)
	}
	n := notes{Bot: r.listeners.bot.Load(), Greeting: leg.greeting}
	n.Events = slices.Concat(leg.unheard, r.listeners.parked.take(func(e unheardEvent) bool { return shard.Holds(e.Guild) }))
	for _, x := range r.system.parked.take(func(x *exchange) bool { return shard.Holds(x.in.GuildID) }) {
		x.deadline.Stop()
		n.Interactions = append(n.Interactions, unbegunInteraction{x.in.Raw, x.state.Yield()})
	}
	n.DiscordTime = r.clock.now()
	text, err := codec.Marshal(n)
	if err != nil {
		log.Warn("could not save the events that were waiting", "error", err)
	}
	return handover.Cargo{Guilds: guilds, Notes: text}
}

// Unpack starts the interactions at once. The events wait until the plugins have been greeted.
func (r *relay) Unpack(shard shards.ID, text []byte, age time.Duration) {
	var n notes
	if codec.Unmarshal(text, &n) != nil {
		r.system.services.Log.Warn("could not read what the last process left waiting") // the error may quote a token
		return
	}
	r.listeners.bot.Store(n.Bot)
	if !n.DiscordTime.IsZero() {
		r.clock.observe(n.DiscordTime.Add(age))
	}
	leg := r.leg(shard)
	leg.unpacked, leg.downSince, leg.greeting = true, time.Now().Add(-age), n.Greeting
	leg.unheard = append(leg.unheard, n.Events...)
	for _, unbegun := range n.Interactions {
		in, err := wire.Decode(unbegun.Data)
		if err != nil {
			continue
		}
		if x := r.system.admit(in); x != nil && x.state.Adopt(unbegun.Progress) {
			x.byGateway = true
			r.system.submit(x)
		} else if x != nil {
			r.submit(shard, x)
		}
	}
}

// Restore follows Unpack.
func (r *relay) Restore(shard shards.ID, guilds []byte) error {
	leg := r.leg(shard)
	if !leg.unpacked {
		return errors.New("the events that were waiting are lost")
	}
	if len(r.listeners.routes[gateway.EventTypeReady]) == 0 {
		leg.greeting = nil
	} else if leg.greeting == nil {
		return errors.New("a plugin has begun to listen to READY")
	}
	if err := r.listeners.state.Restore(shard, guilds); err != nil {
		return fmt.Errorf("the guild state cannot be restored: %w", err)
	}
	leg.inherited = true
	return nil
}

// A greeting is a session's READY, with the guilds that the bot is in by now.
type greeting struct {
	Ready  map[string]json.RawMessage `json:"ready"`
	Guilds map[string]bool            `json:"guilds"`
}

// follow keeps the greeting, if a plugin would want it from the next process.
func (r *relay) follow(shard shards.ID, event gateway.EventType, data []byte) {
	if event != gateway.EventTypeReady && event != gateway.EventTypeGuildCreate && event != gateway.EventTypeGuildDelete ||
		len(r.listeners.routes[gateway.EventTypeReady]) == 0 {
		return
	}
	var payload struct {
		guildStub
		Guilds []guildStub `json:"guilds"`
	}
	switch leg := r.leg(shard); {
	case codec.Unmarshal(data, &payload) != nil:
	case event == gateway.EventTypeReady:
		leg.greeting = &greeting{Guilds: map[string]bool{}}
		_ = codec.Unmarshal(data, &leg.greeting.Ready) // it has just been read as an object
		delete(leg.greeting.Ready, "guilds")
		for _, guild := range payload.Guilds {
			leg.greeting.Guilds[guild.ID] = true
		}
	case leg.greeting == nil:
	case event == gateway.EventTypeGuildDelete && !payload.Unavailable:
		delete(leg.greeting.Guilds, payload.ID)
	default:
		leg.greeting.Guilds[payload.ID] = true
	}
}

type guildStub struct {
	ID          string `json:"id"`
	Unavailable bool   `json:"unavailable"`
}

// greetAgain gives the listeners the READY and the guilds that a resume does not bring.
func (r *relay) greetAgain(shard shards.ID, g *greeting) {
	l := r.listeners
	if g != nil {
		ready, guilds := map[string]any{}, []guildStub{}
		for key, value := range g.Ready {
			ready[key] = value
		}
		for _, id := range slices.Sorted(maps.Keys(g.Guilds)) {
			guilds = append(guilds, guildStub{id, true})
		}
		ready["guilds"] = guilds
		if data, err := codec.Marshal(ready); err == nil {
			l.notify(gateway.EventTypeReady, notice{data: data})
		}
	}
	if len(l.routes[gateway.EventTypeGuildCreate]) == 0 {
		return
	}
	for _, guild := range l.state.GuildsOf(shard) {
		if data, err := l.state.GuildCreate(guild); err != nil {
			l.report.log.Warn("could not tell the listeners of a guild", "guild", guild, "error", err)
		} else if data != nil {
			l.notify(gateway.EventTypeGuildCreate, notice{data: data})
		}
	}
}

// routesOf returns the plugin's listeners of an event.
func (l *listeners) routesOf(plugin string, event gateway.EventType) []*route {
	return slices.DeleteFunc(slices.Clone(l.routes[event]), func(r *route) bool { return r.plugin.Name != plugin })
}

func (l *listeners) park(listener *route, guild snowflake.ID, n notice) {
	plugin := listener.plugin.Name
	l.parked.add(unheardEvent{plugin, listener.event, slices.Index(l.routesOf(plugin, listener.event), listener), guild, n.data, n.old})
}

// takeOn drops an event whose listener is gone in this version.
func (l *listeners) takeOn(e unheardEvent) {
	if routes := l.routesOf(e.Plugin, e.Event); e.Index >= 0 && e.Index < len(routes) {
		l.queue(routes[e.Index], subjectOf(e.Event, e.Data, snowflake.ID(l.bot.Load())), notice{e.Data, e.Old})
	}
}
