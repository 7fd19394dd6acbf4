package framework

import (
	"context"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"
)

// Scope says who shares a cooldown or a limit on concurrent runs.
type Scope int

// The scopes. Outside a guild, PerGuild counts by channel.
const (
	PerUser Scope = iota
	PerChannel
	PerGuild
	PerBot
)

type limit struct {
	owner  string // the route or group that declared it
	count  int
	period time.Duration
	scope  Scope
}

func (l limit) key(i *Interaction) string {
	id := i.in.User.ID
	switch {
	case l.scope == PerBot:
		id = 0
	case l.scope == PerGuild && i.GuildID() != 0:
		id = i.GuildID()
	case l.scope != PerUser:
		id = i.ChannelID()
	}
	return fmt.Sprintf("%s|%d per %s|%d:%d", l.owner, l.count, l.period, l.scope, id)
}

// Cooldown allows a number of uses in a period that starts with the first. A use counts only once the checks
// have passed and the input is decoded. It holds across restarts and replicas. See [Event.RefundCooldown].
func (r Route) Cooldown(uses int, period time.Duration, scope Scope) Route {
	r.d.cooldowns = with(r.d.cooldowns, limit{count: uses, period: period, scope: scope})
	return r.forInteractions("Cooldown").mistakeIf(uses < 1 || period <= 0, "Cooldown needs at least one use and a period above zero")
}

// MaxConcurrent refuses a run while that many are in progress, on all replicas together.
func (r Route) MaxConcurrent(runs int, scope Scope) Route {
	r.d.runs = with(r.d.runs, limit{count: runs, scope: scope})
	return r.forInteractions("MaxConcurrent").mistakeIf(runs < 1, "MaxConcurrent needs at least one run")
}

// OneAtATime makes the uses of one message's components wait for each other, on all replicas together.
// The message in the event may predate the previous handler's update, so keep state in the database.
func (r Route) OneAtATime() Route {
	r.d.oneAtATime = true
	return r.mistakeIf(!r.d.kind.component(), "OneAtATime applies only to buttons, select menus and modals")
}

// takeTurn waits for the message's other handlers. The wait is not held against the handler's time.
func (x *exchange) takeTurn(ctx context.Context) (unlock func(), err error) {
	left := func() time.Duration { return longestTimeout - time.Since(x.received) }
	x.watchdog.reset(left())
	defer func() { x.watchdog.reset(min(x.route.timeout, left())) }()
	return x.system.services.Cluster.Lock(ctx, messageLock(x.in.Message.ID))
}

func (x *exchange) takeSlot(ctx context.Context, l limit) (unlock func(), err error) {
	key := l.key(&x.Interaction)
	for slot := range l.count {
		unlock, ok, err := x.system.services.Cluster.TryLock(ctx, fmt.Sprintf("run:%s:%d", key, slot))
		if ok || err != nil {
			return unlock, err
		}
	}
	return nil, x.refuse("already_running")
}

func (x *exchange) chargeCooldowns(ctx context.Context) error {
	if len(x.route.cooldowns) == 0 {
		return nil
	}
	now := x.system.services.Now()
	retryAt, err := chargeWindows(ctx, x.system.services.DB, now, x.windows())
	if err != nil {
		return err
	}
	if retryAt.IsZero() {
		x.chargedAt.Store(&now)
		return nil
	}
	return x.refuse("cooldown", Args{"When": discord.FormattedTimestampMention(retryAt.Unix()+1, discord.TimestampStyleRelative)})
}

func (i *Interaction) windows() (windows []cooldownWindow) {
	for _, l := range i.route.cooldowns {
		windows = append(windows, cooldownWindow{Name: l.key(i), Uses: l.count, Period: l.period})
	}
	return windows
}

// RefundCooldown gives back the use that this interaction took from the route's cooldowns, as a handler that refuses
// a typo should. A second call does nothing. If the database fails, that is logged and the use stays spent.
func (e *Event) RefundCooldown(ctx context.Context) {
	chargedAt := e.chargedAt.Swap(nil)
	if chargedAt == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupTimeout) // running out of time is a reason to refund
	defer cancel()
	if err := refundWindows(ctx, e.system.services.DB, *chargedAt, e.windows()); err != nil {
		e.system.services.Log.Warn("could not give back the use of a cooldown", "route", e.route.name, "error", err)
	}
}
