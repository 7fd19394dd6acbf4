package shards

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
)

// ErrNotHeld is for a guild whose shard this process does not hold.
var ErrNotHeld = errors.New("this process holds no gateway connection for the guild")

// A line is a shard's way to Discord, while it is live.
type line interface {
	// send waits for room under Discord's limit.
	send(ctx context.Context, op gateway.Opcode, data gateway.MessageData) error
	latency(ctx context.Context) (time.Duration, error)
	// presenceChanged sees to it that Discord is told.
	presenceChanged()
}

// A Speaker sends commands on whichever shards this process holds. It exists before they do, so that plugins can be
// built with it. The zero value is ready.
type Speaker struct {
	mu       sync.Mutex
	intents  gateway.Intents
	lines    map[ID]line   // nil for a shard that is down
	changed  chan struct{} // closed when lines changes
	presence *gateway.MessageDataPresenceUpdate
	wanted   bool
	requests map[string]*memberRequest // by nonce
}

// Want says that the bot needs the gateway even if it listens to nothing.
func (s *Speaker) Want() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted = true
}

// Wanted reports whether Want has been called.
func (s *Speaker) Wanted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wanted
}

// SetPresence has every shard show presence, now and after it reconnects.
func (s *Speaker) SetPresence(presence *gateway.MessageDataPresenceUpdate) {
	s.mu.Lock()
	s.presence = presence
	var live []line
	for _, l := range s.lines {
		if l != nil {
			live = append(live, l)
		}
	}
	s.mu.Unlock()
	for _, l := range live {
		l.presenceChanged()
	}
}

func (s *Speaker) currentPresence() *gateway.MessageDataPresenceUpdate {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.presence
}

// Latency returns how long Discord took to answer the last heartbeat on the guild's shard.
func (s *Speaker) Latency(ctx context.Context, guild snowflake.ID) (time.Duration, error) {
	l, _, err := s.lineTo(ctx, guild)
	if err != nil {
		return 0, err
	}
	return l.latency(ctx)
}

// UpdateVoice joins, changes or leaves a voice channel.
func (s *Speaker) UpdateVoice(ctx context.Context, update gateway.MessageDataVoiceStateUpdate) error {
	l, intents, err := s.lineTo(ctx, update.GuildID)
	if err != nil {
		return err
	}
	if !intents.Has(gateway.IntentGuildVoiceStates) {
		return errors.New("to use voice, add gateway.IntentGuildVoiceStates to the plugin's Intents")
	}
	return l.send(ctx, gateway.OpcodeVoiceStateUpdate, update)
}

// lineTo waits while the guild's shard is down.
func (s *Speaker) lineTo(ctx context.Context, guild snowflake.ID) (line, gateway.Intents, error) {
	for {
		s.mu.Lock()
		var found line
		held, intents, changed := false, s.intents, s.changed
		for id, l := range s.lines {
			if id.Holds(guild) {
				found, held = l, true
			}
		}
		s.mu.Unlock()
		if !held {
			return nil, 0, ErrNotHeld
		}
		if found != nil {
			return found, intents, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, 0, errors.Join(errors.New("the guild's shard is not connected"), ctx.Err())
		}
	}
}

// hold records a shard as this process's. Its line is nil while it is down.
func (s *Speaker) hold(id ID, intents gateway.Intents, l line) {
	s.change(func() { s.intents, s.lines[id] = intents, l })
}

func (s *Speaker) release(id ID) { s.change(func() { delete(s.lines, id) }) }

func (s *Speaker) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lines == nil {
		s.lines = map[ID]line{}
	} else {
		close(s.changed)
	}
	s.changed = make(chan struct{})
	apply()
}
