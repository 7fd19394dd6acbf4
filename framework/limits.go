package framework

import (
	"context"
	"fmt"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework/internal/expiry"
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
// have passed and the input is decoded. It holds across restarts and replicas.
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
	return x.system.services.Cluster.Lock(ctx, expiry.MessageLock(x.in.Message.ID))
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
	retryAt, err := chargeWindows(ctx, x.system.services.DB, x.system.services.Now(), x.windows())
	if err != nil || retryAt.IsZero() {
		return err
	}
	return x.refuse("cooldown", Args{"When": discord.FormattedTimestampMention(retryAt.Unix()+1, discord.TimestampStyleRelative)})
}

func (x *exchange) windows() (windows []cooldownWindow) {
	for _, l := range x.route.cooldowns {
		windows = append(windows, cooldownWindow{Name: l.key(&x.Interaction), Uses: l.count, Period: l.period})
	}
	return windows
}

// refundCooldowns undoes the charge for a handler that is not going to run after all.
func (x *exchange) refundCooldowns(ctx context.Context) {
	if err := refundWindows(ctx, x.system.services.DB, x.windows()); err != nil {
		x.system.services.Log.Warn("a cooldown stays charged for a refused click", "route", x.route.name, "error", err)
	}
}
