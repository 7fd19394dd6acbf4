// Package expiry disables components in Discord once their deadline has passed.
// It acts only on IDs that the store holds, so a bot on the wrong database edits nothing.
package expiry

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"golang.org/x/sync/errgroup"

	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
)

const (
	batch       = 200
	parallelism = 8
	editTimeout = 30 * time.Second
)

// MessageLock names the lock by which the disabler and the handlers of a one-at-a-time route take turns.
func MessageLock(message snowflake.ID) string { return "message:" + message.String() }

// Disabler disables overdue components and then forgets their IDs. A crash in between only repeats the edit.
type Disabler struct {
	Store   *componentstore.Store
	Client  *restclient.Client
	Cluster *cluster.Cluster
	Log     *slog.Logger

	running sync.Mutex
}

// Run handles all that is overdue. What Discord could not take just now stays for the next run.
func (d *Disabler) Run(ctx context.Context) error {
	d.running.Lock()
	defer d.running.Unlock()
	for {
		overdue, err := d.Store.Overdue(ctx, batch)
		if err != nil || len(overdue) == 0 {
			return err
		}
		postponed := d.disableAll(restclient.Bulk(ctx), overdue)
		var done []string
		for _, id := range overdue {
			if !postponed[id.UUID] {
				done = append(done, id.UUID)
			}
		}
		if err := d.Store.Expire(ctx, done...); err != nil || len(done) < batch {
			return err
		}
	}
}

func (d *Disabler) disableAll(ctx context.Context, overdue []componentstore.Overdue) (postponed map[string]bool) {
	byMessage := map[componentstore.Message]map[string]bool{}
	for _, id := range overdue {
		for _, message := range id.Messages {
			if byMessage[message] == nil {
				byMessage[message] = map[string]bool{}
			}
			byMessage[message][id.UUID] = true
		}
	}
	postponed = map[string]bool{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallelism)
	for message, ids := range byMessage {
		group.Go(func() error {
			if !d.disable(ctx, message, ids) {
				mu.Lock()
				defer mu.Unlock()
				for id := range ids {
					postponed[id] = true
				}
			}
			return nil
		})
	}
	_ = group.Wait() // the goroutines report through postponed
	return postponed
}

// disable reports whether the message needs no further attempt.
func (d *Disabler) disable(ctx context.Context, message componentstore.Message, ids map[string]bool) bool {
	ctx, cancel := context.WithTimeout(ctx, editTimeout)
	defer cancel()
	id := snowflake.ID(message.ID)
	unlock, err := d.Cluster.Lock(ctx, MessageLock(id))
	if err != nil {
		return false
	}
	defer unlock()

	// A private message can only be reached with its interaction's token, and a public one outlives that token.
	if err = d.Client.Disable(ctx, message, ids); err != nil && !restclient.Transient(err) && message.Token != "" {
		message.Token = ""
		err = d.Client.Disable(ctx, message, ids)
	}
	if err != nil {
		d.Log.Debug("components were not disabled at their deadline", "message", id, "error", err)
	}
	return err == nil || ctx.Err() == nil && !restclient.Transient(err)
}
