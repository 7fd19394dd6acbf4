package framework

import (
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

func (s *CommandSystem) notifyListeners(event gateway.EventType, data []byte) {
	listeners := s.table.Load().listeners[event]
	if len(listeners) == 0 {
		return
	}
	guild, key := subjectOf(event, data)
	for _, listener := range listeners {
		if !listener.whileOff && !s.Enabled(guild, listener.plugin.Name) {
			continue
		}
		type lane struct {
			plugin     *Plugin
			guild, key snowflake.ID
		}
		s.activity.Begin()
		run := func(seat workers.Seat) { s.runListener(listener, data, seat) }
		if !s.listeners.Submit(maphash.Comparable(orderSeed, lane{listener.plugin, guild, key}), run) {
			s.services.Log.Warn("dropped an event, because the listeners are too far behind", "route", listener.name)
			s.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Shed})
			s.activity.End()
		}
	}
}

func (s *CommandSystem) runListener(listener *route, data []byte, seat workers.Seat) {
	if listener.stuck.tooMany() {
		s.reportUnattended(listener.name, errStuck)
		s.activity.End()
		return
	}
	ctx, cancel := context.WithTimeout(s.handling, listener.timeout)
	defer cancel()
	watchdog := watch(listener.timeout, &listener.stuck, func() {}, func() {
		s.noteAbandoned(listener.name)
		s.trace(wiring.Trace{Route: listener.name, Outcome: wiring.TimedOut, Err: errTimedOut})
		seat.Abandon()
		s.activity.End()
	})
	defer func() {
		if late := watchdog.stop(); !late {
			s.activity.End()
		}
	}()
	switch err := contain(func() error { return listener.listen(ctx, data) }); err.(type) { //nolint:errorlint // it is never wrapped
	case nil:
		s.trace(wiring.Trace{Route: listener.name, Outcome: wiring.OK})
	case *undecodableEvent:
		s.services.Log.Warn("skipped an event that disgo cannot decode", "route", listener.name, "error", fmt.Sprintf("%.200s", err))
		s.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Unknown})
	default:
		s.reportUnattended(listener.name, err)
	}
}
