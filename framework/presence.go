package framework

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

const (
	presenceTopic = "presence"
	// largestPresence leaves room for the rest of an identify, in a frame of 4,096 bytes.
	largestPresence = 3500
)

var statuses = []discord.OnlineStatus{
	discord.OnlineStatusOnline, discord.OnlineStatusIdle, discord.OnlineStatusDND, discord.OnlineStatusInvisible, discord.OnlineStatusOffline,
}

// Presence is the bot's status and activity. A bot that asks for it opens the gateway, even if it takes interactions over HTTP.
type Presence struct {
	services wiring.Services
	speaker  *shards.Speaker

	loading sync.Mutex
	loaded  string
}

func (a *assembly) newPresence(lifecycle fx.Lifecycle) *Presence {
	p := &Presence{services: a.system.services, speaker: &a.speaker}
	p.speaker.Want()
	lifecycle.Append(fx.StartHook(func(ctx context.Context) error {
		context.AfterFunc(a.background.ctx, p.services.Cluster.Watch(presenceTopic, p.load))
		a.background.OnSettle(p.load)
		return p.load(ctx)
	}))
	return p
}

// Set replaces the status and activity on every shard of every replica, until the next Set, restarts included.
// Options are disgo's, such as gateway.WithPlayingActivity; with none the bot is online and doing nothing.
// Called from a start hook, it takes effect as the bot connects.
//
// Discord takes five changes in twenty seconds. Set does not wait for that: of those that come faster, the last is shown.
func (p *Presence) Set(ctx context.Context, options ...gateway.PresenceOpt) error {
	presence := gateway.MessageDataPresenceUpdate{Status: discord.OnlineStatusOnline}
	for _, option := range options {
		option(&presence)
	}
	text, err := encodePresence(presence)
	if err == nil {
		_, err = p.services.DB.ExecContext(ctx, `INSERT INTO gateway_presences (application_id, presence) VALUES (?, ?)
			ON CONFLICT (application_id) DO UPDATE SET presence = excluded.presence`, int64(p.services.Client.ApplicationID()), string(text))
	}
	if err != nil {
		return fmt.Errorf("set the bot's presence: %w", err)
	}
	return p.services.Cluster.Signal(ctx, presenceTopic)
}

// encodePresence refuses what Discord would answer by closing the connection, at every attempt to identify.
func encodePresence(presence gateway.MessageDataPresenceUpdate) ([]byte, error) {
	if !slices.Contains(statuses, presence.Status) {
		return nil, fmt.Errorf("the status %q is none of %q", presence.Status, statuses)
	}
	activities := []discord.Activity{}
	for _, a := range presence.Activities {
		if strings.TrimSpace(a.Name) == "" {
			return nil, errors.New("an activity needs a name")
		}
		// A bot can set nothing else.
		activities = append(activities, discord.Activity{Name: a.Name, Type: a.Type, URL: a.URL, State: a.State})
	}
	presence.Activities = activities
	text, err := codec.Marshal(presence)
	if len(text) > largestPresence {
		return nil, fmt.Errorf("it takes %d bytes, and the limit is %d", len(text), largestPresence)
	}
	return text, err
}

func (p *Presence) load(ctx context.Context) error {
	p.loading.Lock()
	defer p.loading.Unlock()
	var text string
	err := p.services.DB.QueryRowContext(ctx, "SELECT presence FROM gateway_presences WHERE application_id = ?",
		int64(p.services.Client.ApplicationID())).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) || err == nil && text == p.loaded {
		return nil
	}
	var presence gateway.MessageDataPresenceUpdate
	if err == nil {
		err = codec.Unmarshal([]byte(text), &presence)
	}
	if err != nil {
		return fmt.Errorf("read the bot's presence: %w", err)
	}
	p.loaded = text
	p.speaker.SetPresence(&presence)
	return nil
}
