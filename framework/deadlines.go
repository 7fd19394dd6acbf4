package framework

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
	"github.com/buttonwood-go/buttonwood/internal/database"
)

const (
	overduePerTurn  = 200
	disablingAtOnce = 4 // messages of one channel
	disableTimeout  = 30 * time.Second
	// tokenMargin allows for two requests, and for clocks that differ.
	tokenMargin = 2 * time.Second
)

// messageLock names the lock by which the disabler and the handlers of a one-at-a-time route take turns.
func messageLock(message snowflake.ID) string { return "message:" + message.String() }

// disabler disables overdue components, channel by channel, and then forgets their IDs. A crash in between only
// repeats the edit. It acts only on IDs that the store holds, so a bot on the wrong database edits nothing.
type disabler struct {
	wiring.Services
	worker *Worker[uint64]
	// timeOut runs the message's OnTimeout routes.
	timeOut func(context.Context, overdueMessage) error
}

func disableAtDeadlines(services wiring.Services, background *Background, timeOut func(context.Context, overdueMessage) error) {
	d := &disabler{Services: services, timeOut: timeOut}
	d.worker = NewWorker(background, Work[uint64]{
		Name: "housekeeping", LeaderOnly: true, LongestRest: 5 * time.Minute, Run: d.run,
		Due: func(ctx context.Context, _ time.Time) ([]uint64, time.Time, error) { return d.Store.Deadlines(ctx) },
	})
	d.Store.OnDeadline(d.worker.WakeAt)
}

// overdueMessage is a message with its best token, and the IDs on it that are to be disabled.
type overdueMessage struct {
	componentstore.Message
	uuids []string
}

func (d *disabler) run(ctx context.Context, channel uint64) error {
	overdue, err := d.Store.OverdueIn(ctx, channel, overduePerTurn)
	if err != nil {
		return err
	}
	var unbound []string
	messages := map[uint64]overdueMessage{}
	for _, id := range overdue {
		if len(id.Messages) == 0 {
			unbound = append(unbound, id.UUID)
		}
		for _, message := range id.Messages {
			if known := messages[message.ID]; message.ChannelID == channel {
				if known.Token == "" || message.TokenExpires.After(known.TokenExpires) {
					known.Message = message
				}
				messages[message.ID] = overdueMessage{known.Message, append(known.uuids, id.UUID)}
			}
		}
	}

	// One failure ends the turn. The map's random order keeps a message that always fails from hiding the rest.
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(disablingAtOnce)
	group.Go(func() error { return d.Store.Expire(ctx, unbound...) })
	for _, message := range messages {
		group.Go(func() error {
			if failed.Load() {
				return nil
			}
			err := d.disable(restclient.Bulk(ctx), message)
			if err == nil {
				err = d.timeOut(ctx, message)
			}
			if err != nil {
				failed.Store(true)
				return err
			}
			return d.Store.ExpireOn(ctx, message.ID, message.uuids...)
		})
	}
	if err = group.Wait(); err == nil && len(overdue) == overduePerTurn {
		d.worker.Wake(channel)
	}
	return err
}

// disable returns an error only if another attempt may do better.
func (d *disabler) disable(ctx context.Context, m overdueMessage) error {
	ctx, cancel := context.WithTimeout(ctx, disableTimeout)
	defer cancel()
	unlock, err := d.Cluster.Lock(ctx, messageLock(snowflake.ID(m.ID)))
	if err != nil {
		return err
	}
	defer unlock()
	for _, way := range waysTo(m.Message, d.Now()) {
		err := d.Client.Disable(ctx, way, m.uuids)
		if err == nil || ctx.Err() != nil || restclient.Transient(err) || database.Unavailable(err) {
			return err
		}
		d.Log.Debug("components were not disabled at their deadline", "message", way, "error", err)
	}
	return nil
}

// waysTo lists the ways that may reach a message: an expired token would draw a 401, which counts towards a ban.
func waysTo(message componentstore.Message, now time.Time) (ways []componentstore.Message) {
	expires := message.TokenExpires
	if expires.IsZero() {
		expires = snowflake.ID(message.ID).Time().Add(restclient.TokenLife)
	}
	if message.Token != "" && now.Add(tokenMargin).Before(expires) {
		ways = append(ways, message)
	}
	if message.Token = ""; !message.Private && message.ChannelID != 0 {
		ways = append(ways, message)
	}
	return ways
}
