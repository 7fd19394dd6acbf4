package framework

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"reflect"
	"strings"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/bind"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// On listens to a gateway event, such as gateway.EventMessageReactionAdd, whose intent the plugin must declare.
//
// A plugin gets one member's events in order, one at a time; messages and events about no member, in order
// per channel, or else per guild. Discord may deliver an event twice, or never.
//
// The name of E picks the event. To decode less than disgo does, declare a type named like guildCreate
// that embeds any small event of disgo's.
func On[E gateway.EventData](handle func(context.Context, E) error) Route {
	t := reflect.TypeFor[E]()
	name := strings.ToUpper(bind.SnakeCase(strings.TrimPrefix(t.Name(), "Event")))
	d := declaration{kind: listenerRoute, name: name, event: gateway.EventType(name)}
	d.listen = func(ctx context.Context, data []byte) error {
		var event E
		if err := codec.Unmarshal(data, &event); err != nil {
			return &undecodableEvent{err}
		}
		return handle(ctx, event)
	}
	unheard := map[string]bool{"": true, "RAW": true, "UNKNOWN": true, "HEARTBEAT_ACK": true, "DATA": true, "INTERACTION_CREATE": true}
	return newRoute(d, handle == nil).mistakeIf(unheard[name], "%s is not an event that can be listened to", t)
}

// undecodableEvent is an event with something in it that disgo does not know, such as a new type of channel.
type undecodableEvent struct{ error }

// subject is whom or what an event is about.
type subject struct {
	ID        snowflake.ID `json:"id"`
	GuildID   snowflake.ID `json:"guild_id"`
	ChannelID snowflake.ID `json:"channel_id"`
	UserID    snowflake.ID `json:"user_id"`
	User      struct {
		ID snowflake.ID `json:"id"`
	} `json:"user"`
}

func subjectOf(event gateway.EventType, data []byte) (guild, key snowflake.ID) {
	var s subject
	_ = codec.Unmarshal(data, &s) // an event of another shape keeps its order with all the others like it
	switch event {
	case gateway.EventTypeGuildCreate, gateway.EventTypeGuildUpdate, gateway.EventTypeGuildDelete:
		return s.ID, s.ID
	case gateway.EventTypeChannelCreate, gateway.EventTypeChannelUpdate, gateway.EventTypeChannelDelete,
		gateway.EventTypeThreadCreate, gateway.EventTypeThreadUpdate, gateway.EventTypeThreadDelete:
		return s.GuildID, s.ID
	case gateway.EventTypeReady:
		return 0, 0
	default:
		return s.GuildID, cmp.Or(s.UserID, s.User.ID, s.ChannelID, s.GuildID)
	}
}

var orderSeed = maphash.MakeSeed()

const (
	listenerWorkers = 1024
	listenerQueue   = 32768
)

// listeners hands gateway events to the routes that listen to them.
type listeners struct {
	handling context.Context
	switches *switchboard
	report   reporter
	activity *workers.Activity
	queue    *workers.Ordered
	// routes is set once, before the bot starts.
	routes map[gateway.EventType][]*route
}

func newListeners(handling context.Context, switches *switchboard, report reporter, activity *workers.Activity) *listeners {
	return &listeners{handling: handling, switches: switches, report: report, activity: activity, queue: workers.NewOrdered(listenerWorkers, listenerQueue)}
}

func (l *listeners) anyOfPlugins() bool {
	for _, routes := range l.routes {
		if routes[0].plugin != corePlugin {
			return true
		}
	}
	return false
}

func (l *listeners) depth() int { return l.queue.Depth() }

func (l *listeners) close(ctx context.Context) error { return l.queue.Close(ctx) }

func (l *listeners) notify(event gateway.EventType, data []byte) {
	listeners := l.routes[event]
	if len(listeners) == 0 {
		return
	}
	data = bytes.Clone(data)
	guild, key := subjectOf(event, data)
	for _, listener := range listeners {
		if !listener.whileOff && !l.switches.on(guild, listener.plugin.Name) {
			continue
		}
		type lane struct {
			plugin     *Plugin
			guild, key snowflake.ID
		}
		l.activity.Begin()
		run := func(seat workers.Seat) { l.run(listener, data, seat) }
		if !l.queue.Submit(maphash.Comparable(orderSeed, lane{listener.plugin, guild, key}), run) {
			l.report.log.Warn("dropped an event, because the listeners are too far behind", "route", listener.name)
			l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Shed})
			l.activity.End()
		}
	}
}

func (l *listeners) run(listener *route, data []byte, seat workers.Seat) {
	if listener.stuck.tooMany() {
		l.report.unattended(listener.name, errStuck)
		l.activity.End()
		return
	}
	ctx, cancel := context.WithTimeout(l.handling, listener.timeout)
	defer cancel()
	watchdog := watch(listener.timeout, &listener.stuck, func() {}, func() {
		l.report.abandoned(listener.name)
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.TimedOut, Err: errTimedOut})
		seat.Abandon()
		l.activity.End()
	})
	defer func() {
		if late := watchdog.stop(); !late {
			l.activity.End()
		}
	}()
	switch err := wait.Contain(func() error { return listener.listen(ctx, data) }); err.(type) { //nolint:errorlint // it is never wrapped
	case nil:
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.OK})
	case *undecodableEvent:
		l.report.log.Warn("skipped an event that disgo cannot decode", "route", listener.name, "error", fmt.Sprintf("%.200s", err))
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Unknown})
	default:
		l.report.unattended(listener.name, err)
	}
}
