// Package emulator is a local Discord: the REST API, the gateway and signed HTTP interactions, on loopback,
// for a bot written in any language. It is built from Discord's documentation and has not been compared
// with the live service.
//
// [Start] one, build a world ([Discord.AddGuild], [Discord.AddUser], ...), point the bot at [Discord.URL] with
// [Discord.Token], act as a user through a [Client], and read the outcome from the [Interaction] it returns
// or from snapshots such as [Discord.Messages].
//
// Every method is safe for concurrent use. Snapshots never change, but they share slices and maps with the
// emulator, so treat them as read-only.
package emulator

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/framework/emulator/internal/openapi"
)

// Config adjusts a [Discord]. The zero value is ready for tests.
type Config struct {
	// Addr is where to listen. The default is a free port on 127.0.0.1.
	Addr string
	// BotName names the application and its bot user. The default is "Bot".
	BotName string
	// Now is the clock that [Discord.Skip] adds to. The default is time.Now.
	Now func() time.Time
	// Deadline is how long the bot has to acknowledge an interaction, in real time. The default is 3 s.
	Deadline time.Duration
	// DisallowedIntents are the privileged intents that are switched off for the application.
	DisallowedIntents Intents
	// Shards is the count that /gateway/bot advises. The default is one per 1,000 guilds.
	Shards int
	// MaxConcurrency shards may identify in each IdentifyInterval. The default is 1.
	MaxConcurrency int
	// IdentifyInterval is 5 s on Discord. By default there is no such limit, so that restarts are quick.
	IdentifyInterval time.Duration
	// MemberListInterval is how often all of a guild's members may be requested over the gateway: 30 s on Discord.
	// By default there is no such limit.
	MemberListInterval time.Duration
	// HeartbeatInterval is announced to gateway clients. The default is 41.25 s.
	HeartbeatInterval time.Duration
	// Retain bounds memory: only the newest Retain public messages, private messages and interactions
	// are remembered, each kind counted apart. The default is 50,000.
	Retain int
	// StableIDs derives the IDs of the users, channels, tags and roles that are added from Go from their names, so that
	// they are the same on every run. A name that has been used before gets an ordinary ID.
	StableIDs bool
	// SkipOpenAPI turns off the check of request bodies against the OpenAPI description that the
	// environment variable DISCORD_OPENAPI names. Benchmarks want that.
	SkipOpenAPI bool
}

// Discord is a running emulator with one application.
type Discord struct {
	config          Config
	host            string
	token           string
	signingKey      ed25519.PrivateKey
	spec            *openapi.Spec // nil unless bodies are checked
	server          *http.Server
	courier         *http.Client // posts interactions
	firstBot, owner User
	skipped         atomic.Int64
	running         context.Context
	stop            context.CancelFunc
	background      sync.WaitGroup

	mu     sync.Mutex // guards all below; release it with unlock after a change
	lastID ID
	bot    User // its ID never changes
	world
	messageStore
	interactionStore
	commandStore
	gatewayState
	observers
	transcript
	limiter
	faults []*Injection
}

// Start runs an emulator that has a bot, the bot's owner and no guild. Close it when done.
func Start(config Config) (*Discord, error) {
	config.BotName = cmp.Or(config.BotName, "Bot")
	config.Deadline = cmp.Or(config.Deadline, 3*time.Second)
	config.MaxConcurrency = cmp.Or(config.MaxConcurrency, 1)
	config.HeartbeatInterval = cmp.Or(config.HeartbeatInterval, 41250*time.Millisecond)
	config.Retain = cmp.Or(config.Retain, 50_000)
	if config.Now == nil {
		config.Now = time.Now
	}
	if min(config.Deadline, config.HeartbeatInterval) < 0 || min(config.MaxConcurrency, config.Retain, config.Shards) < 0 {
		return nil, fmt.Errorf("emulator: Config holds a negative duration or count")
	}
	d := &Discord{
		config:           config,
		courier:          newCourier(),
		world:            newWorld(),
		messageStore:     newMessageStore(),
		interactionStore: interactionStore{interactions: map[ID]*Interaction{}},
		commandStore:     commandStore{commands: map[ID][]Command{}, creates: map[ID]*window{}},
		gatewayState:     newGatewayState(),
		transcript:       transcript{counts: map[string]int{}},
	}
	var err error
	if path := os.Getenv("DISCORD_OPENAPI"); path != "" && !config.SkipOpenAPI {
		if d.spec, err = openapi.Load(path); err != nil {
			return nil, fmt.Errorf("emulator: DISCORD_OPENAPI: %w", err)
		}
	}
	if _, d.signingKey, err = ed25519.GenerateKey(nil); err != nil {
		return nil, fmt.Errorf("emulator: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", cmp.Or(config.Addr, "127.0.0.1:0"))
	if err != nil {
		return nil, fmt.Errorf("emulator: %w", err)
	}
	d.host = listener.Addr().String()
	d.bot = d.AddUser(User{Username: config.BotName, Bot: true})
	d.firstBot = d.bot
	d.owner = d.AddUser(User{Username: "owner"})
	// Libraries read the application's ID from the first part of the token.
	d.token = base64.RawStdEncoding.EncodeToString([]byte(d.bot.ID.String())) + ".Emulat." + rand.Text() + rand.Text()[:12]
	d.running, d.stop = context.WithCancel(context.WithValue(context.Background(), discordKey{}, d))
	d.server = &http.Server{
		Handler:           router(),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return d.running },
	}
	d.background.Go(func() { _ = d.server.Serve(listener) }) // returns ErrServerClosed on Close
	return d, nil
}

// Close drops every connection and fails the interactions that still wait for an answer.
func (d *Discord) Close() {
	d.mu.Lock()
	d.stop()
	for s := range d.sockets {
		s.drop()
	}
	for _, i := range d.interactions {
		i.fail(errClosed)
	}
	d.unlock()
	_ = d.server.Close() // the listener's error is of no use to the caller
	d.background.Wait()
	d.courier.CloseIdleConnections()
}

// URL is the base of the REST API, ending in /api/v10.
func (d *Discord) URL() string { return "http://" + d.host + apiPrefix }

// Token is the bot's token.
func (d *Discord) Token() string { return d.token }

// PublicKey verifies the interactions that are delivered over HTTP.
func (d *Discord) PublicKey() ed25519.PublicKey {
	return ed25519.PublicKey(d.signingKey[ed25519.SeedSize:])
}

// Bot is the bot's user as it was at the start. Its ID is also the application's.
func (d *Discord) Bot() User { return d.firstBot }

// Owner is the user who owns the application.
func (d *Discord) Owner() User { return d.owner }

// Now is the emulated time. IDs, timestamps, the 15 minutes of an interaction's token and the nonce window
// follow it; the deadline to acknowledge and rate limits run on real time. It takes no lock, so a bot can
// use it as its own clock.
func (d *Discord) Now() time.Time { return d.config.Now().Add(time.Duration(d.skipped.Load())) }

// Skip moves [Discord.Now] forward, and fires the events of what has fallen due.
func (d *Discord) Skip(by time.Duration) {
	d.mu.Lock()
	defer d.unlock()
	d.skipped.Add(int64(by))
	for _, id := range d.guildIDs {
		d.advanceEvents(d.guilds[id])
		d.archiveIdleThreads(d.guilds[id])
	}
	d.endDuePolls()
	d.endAbandonedSessions()
}
