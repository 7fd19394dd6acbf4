package framework

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"sync/atomic"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/framework/internal/guilds"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/framework/internal/workers"
	"github.com/buttonwood-go/buttonwood/internal/wait"
)

// listeners hands gateway events first to the guild state, and then to the routes that listen to them.
type listeners struct {
	handling context.Context
	state    *guilds.Mirror
	switches *switchboard
	report   reporter
	activity *workers.Activity
	// bot is the bot's user ID: the application's, which it mostly is, until READY says.
	bot    atomic.Uint64
	serial atomic.Uint64
	parked parking[unheardEvent]

	// These are set once, before the bot starts.
	routes   map[gateway.EventType][]*route
	backlogs map[*Plugin]*backlog
	// memberRequests is nil unless the state keeps members.
	memberRequests *Worker[snowflake.ID]
}

// declare takes the bot's listeners.
func (l *listeners) declare(routes map[gateway.EventType][]*route) {
	l.routes, l.backlogs = routes, map[*Plugin]*backlog{}
	for _, listeners := range routes {
		for _, r := range listeners {
			if l.backlogs[r.plugin] == nil {
				l.backlogs[r.plugin] = newBacklog(func(dropped int, guilds []snowflake.ID) { l.noteDrops(r.plugin, dropped, guilds) })
			}
		}
	}
}

func (l *listeners) anyOfPlugins() bool {
	for plugin := range l.backlogs {
		if plugin != corePlugin {
			return true
		}
	}
	return false
}

func (l *listeners) depth() (waiting int) {
	for _, b := range l.backlogs {
		waiting += b.queue.Depth()
	}
	return waiting
}

func (l *listeners) close(ctx context.Context) (err error) {
	for _, b := range l.backlogs {
		err = errors.Join(err, b.close(ctx))
	}
	return err
}

// take runs on a shard's read loop. data is borrowed.
func (l *listeners) take(shard shards.ID, event gateway.EventType, data []byte) {
	old, err := l.state.Apply(shard, event, data)
	if err != nil {
		l.report.log.Warn("the guild state could not take an event, and asks Discord about that guild instead", "event", event, "error", fmt.Sprintf("%.200s", err))
	}
	if event == gateway.EventTypeReady {
		l.bot.Store(uint64(subjectOf(gateway.EventTypeGuildMemberUpdate, data, 0).user))
	}
	l.notify(event, notice{data, old})
	if event == gateway.EventTypeGuildCreate {
		l.noteArrival(data)
	}
}

// notify queues the event for its listeners, and leaves the state alone. n.data is borrowed.
func (l *listeners) notify(event gateway.EventType, n notice) {
	routes := l.routes[event]
	if len(routes) == 0 {
		return
	}
	n.data = bytes.Clone(n.data)
	about := subjectOf(event, n.data, snowflake.ID(l.bot.Load()))
	for _, listener := range routes {
		l.queue(listener, about, n)
	}
}

var orderSeed = maphash.MakeSeed()

func (l *listeners) queue(listener *route, about subject, n notice) {
	plugin := listener.plugin
	if !about.coveredBy(plugin.Intents, listener.listening, snowflake.ID(l.bot.Load())) || !listener.whileOff && !l.switches.on(about.guild, plugin.Name) {
		return
	}
	l.activity.Begin()
	lane, backlog := about.lane(listener.order, l.serial.Add(1)), l.backlogs[plugin]
	if !backlog.queue.Submit(maphash.Comparable(orderSeed, lane), func(seat workers.Seat) { l.run(listener, about.guild, n, seat) }) {
		l.drop(listener, about.guild)
	}
}

func (l *listeners) drop(listener *route, guild snowflake.ID) {
	l.backlogs[listener.plugin].drop(guild)
	l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Shed})
	l.activity.End()
}

// noteDrops tells the log, and the plugin if it would catch up.
func (l *listeners) noteDrops(plugin *Plugin, dropped int, guilds []snowflake.ID) {
	l.report.log.Warn("dropped events, because a plugin's listeners are too far behind", "plugin", plugin.Name, "events", dropped)
	for _, listener := range l.routes[shards.EventsMissed] {
		for _, guild := range guilds {
			switch {
			case listener.plugin != plugin:
			case l.backlogs[plugin].door.shut.Load():
				l.park(listener, guild, missedIn(guild))
			default:
				l.queue(listener, subject{guild: guild}, missedIn(guild))
			}
		}
	}
}

func (l *listeners) run(listener *route, guild snowflake.ID, n notice, seat workers.Seat) {
	door := &l.backlogs[listener.plugin].door
	if !door.enter() {
		l.park(listener, guild, n)
		l.activity.End()
		return
	}
	if listener.stuck.tooMany() {
		door.leave()
		l.drop(listener, guild)
		return
	}
	ctx := lazily(l.handling, listener.timeout)
	defer ctx.end()
	watchdog := watch(listener.timeout, &listener.stuck, func() {}, func() {
		l.report.abandoned(listener.name)
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.TimedOut, Err: errTimedOut})
		seat.Abandon()
		door.leave()
		l.activity.End()
	})
	defer func() {
		if late := watchdog.stop(); !late {
			door.leave()
			l.activity.End()
		}
	}()
	switch err := wait.Contain(func() error { return listener.listen(ctx, n) }); err.(type) { //nolint:errorlint // it is never wrapped
	case nil:
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.OK})
	case *undecodableEvent:
		l.report.log.Warn("skipped an event that disgo cannot decode", "route", listener.name, "error", fmt.Sprintf("%.200s", err))
		l.report.trace(wiring.Trace{Route: listener.name, Outcome: wiring.Unknown})
	default:
		l.report.unattended(listener.name, err)
	}
}
