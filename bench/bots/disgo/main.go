// Command disgo is /ping, /spoiler and /tally on disgo alone. With DATABASE_URL it commits each ID to that SQLite file.
package main

import (
	"context"
	"database/sql"
	"log"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/disgoorg/disgo"
	"github.com/disgoorg/disgo/bot"
	"github.com/disgoorg/disgo/cache"
	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/events"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/httpserver"
	"github.com/disgoorg/disgo/rest"
	disgojson "github.com/disgoorg/json/v2"
	goccy "github.com/goccy/go-json"
	"github.com/google/uuid"
	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
	"modernc.org/sqlite"

	"github.com/buttonwood-go/buttonwood/bench/internal/peer"
)

type spoilers struct {
	payloads peer.Payloads
	insert   *sql.Stmt // nil without a database
	heard    atomic.Int64
}

func main() {
	if os.Getenv("JSON_CODEC") == "goccy" {
		disgojson.Marshal, disgojson.Unmarshal = goccy.Marshal, goccy.Unmarshal
	}
	s := &spoilers{}
	if path := os.Getenv("DATABASE_URL"); path != "" {
		s.insert = prepareInsert(path)
	}
	intents, caches := gateway.IntentsNone, cache.FlagsNone
	if peer.Has("cache") {
		intents, caches = gateway.IntentGuilds, cache.FlagGuilds|cache.FlagRoles|cache.FlagChannels|cache.FlagMembers
	}
	if peer.Has("listener") {
		intents |= gateway.IntentGuildMessages | gateway.IntentMessageContent
	}
	transport := bot.WithGatewayConfigOpts(gateway.WithCompression(gateway.CompressionNone), gateway.WithIntents(intents))
	open := (*bot.Client).OpenGateway
	if addr := os.Getenv("INTERACTIONS_ADDR"); addr != "" {
		transport = bot.WithHTTPServerConfigOpts(os.Getenv("DISCORD_PUBLIC_KEY"),
			httpserver.WithAddress(addr), httpserver.WithURL("/interactions"), httpserver.WithVerifier(fastVerifier{}))
		open = func(client *bot.Client, _ context.Context) error { return client.OpenHTTPServer() }
	}
	client, err := disgo.New(os.Getenv("DISCORD_TOKEN"), transport, bot.WithCacheConfigOpts(cache.WithCaches(caches)),
		// Callbacks have no rate limit, and the limiter would keep a bucket for each.
		bot.WithRestClientConfigOpts(rest.WithURL(peer.API()), rest.WithHTTPClient(peer.HTTPClient()), rest.WithRateLimiter(rest.NewNoopRateLimiter())),
		bot.WithEventManagerConfigOpts(bot.WithAsyncEventsEnabled()),
		bot.WithEventListeners(&events.ListenerAdapter{OnApplicationCommandInteraction: s.command, OnComponentInteraction: s.reveal, OnMessageCreate: s.hear}))
	peer.Check(err)
	peer.Check(open(client, context.Background()))
	peer.Wait()
}

// fastVerifier uses the library that disgo's documentation suggests for speed.
type fastVerifier struct{ httpserver.DefaultVerifier }

func (fastVerifier) Verify(key httpserver.PublicKey, message, signature []byte) bool {
	return ed25519.Verify(ed25519.PublicKey(key), message, signature)
}

func prepareInsert(path string) *sql.Stmt {
	_, err := sqlite.Fdatasync(true) // the driver and its durability are the same as Buttonwood's
	peer.Check(err)
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)")
	peer.Check(err)
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`CREATE TABLE component_ids (uuid TEXT NOT NULL PRIMARY KEY, component_id TEXT NOT NULL, last_used TIMESTAMP NOT NULL)`)
	peer.Check(err)
	insert, err := db.Prepare(`INSERT INTO component_ids VALUES (?, ?, ?)`)
	peer.Check(err)
	return insert
}

func (s *spoilers) command(e *events.ApplicationCommandInteractionCreate) {
	data := e.SlashCommandInteractionData()
	switch data.CommandName() {
	case "ping":
		report(e.CreateMessage(discord.MessageCreate{Content: "Pong!"}))
		return
	case "tally":
		tally := int(s.heard.Load()) + e.Client().Caches.RolesLen(*e.GuildID())
		for range e.Client().Caches.ChannelsForGuild(*e.GuildID()) {
			tally++
		}
		report(e.CreateMessage(discord.MessageCreate{Content: strconv.Itoa(tally)}))
		return
	}
	id, text := uuid.Must(uuid.NewV7()).String(), data.String("text")
	if s.insert != nil {
		_, err := s.insert.Exec(id, text, time.Now().UTC())
		peer.Check(err)
	}
	s.payloads.Put(id, text)
	message := discord.MessageCreate{Content: e.User().Mention() + " posted a spoiler.", AllowedMentions: noMentions}
	report(e.CreateMessage(message.AddActionRow(discord.NewPrimaryButton("Reveal", id))))
}

func (s *spoilers) reveal(e *events.ComponentInteractionCreate) {
	report(e.CreateMessage(discord.MessageCreate{
		Content: s.payloads.Text(e.Data.CustomID()), Flags: discord.MessageFlagEphemeral, AllowedMentions: noMentions,
	}))
}

func (s *spoilers) hear(e *events.MessageCreate) { s.heard.Add(int64(len(e.Message.Content))) }

var noMentions = &discord.AllowedMentions{Parse: []discord.AllowedMentionType{}}

func report(err error) {
	if err != nil {
		log.Print(err)
	}
}
