package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/buttonwood-go/buttonwood/bench/internal/loopback"
	"github.com/buttonwood-go/buttonwood/internal/database"
	"github.com/buttonwood-go/buttonwood/migrations"
)

const (
	hot      = "Hot"
	cold     = "Cold"
	longIdle = "Cold, long idle"

	// Seeded UUIDs end in their number, and sort before any that a bot makes.
	seededUUID    = "00000001-0000-7000-8000-"
	seededMessage = 1100000000000000000
	seedBatch     = 100_000
	// stride is a prime, so that stepping by it reaches every row once, far from the one before.
	stride = 2_654_435_761
)

// seeded is a database full of spoilers, each bound to its message. The even ones were used just now,
// and the odd ones five days ago.
type seeded struct {
	engine
	rows int
	url  string
	// clicks counts those on even and on odd rows, through all rounds.
	clicks [2]atomic.Uint64
}

func (b *bench) seededDatabases() (all []*seeded) {
	for _, e := range b.engines() {
		for _, rows := range b.stored {
			all = append(all, &seeded{engine: e, rows: rows})
		}
	}
	return all
}

func (b *bench) storedTable(databases []*seeded) table {
	t := table{name: "stored", title: "Clicks among many stored IDs", headings: []string{"Database", "IDs", "Clicks"},
		metrics: []metric{cpuEach, perSecond, peakMemory}}
	for _, s := range databases {
		for _, w := range []workload{{hot, hotClicks}, {cold, s.coldClicks(0)}, {longIdle, s.coldClicks(1)}} {
			t.add(b.stage(scene{bot: buttonwood, database: s.open, play: b.plan().of(w.prepare)}), s.name, number(float64(s.rows)), w.name)
		}
	}
	return t
}

func (b *bench) startTable(databases []*seeded) table {
	t := table{name: "start", title: "From launch to the gateway's first answer, in one guild", headings: []string{"Bot", "Database"},
		metrics: []metric{startUp, peakMemory}}
	add := func(c contender, label string, database databaseSource) {
		t.add(b.stage(scene{bot: c, database: database, discord: loopback.Config{Guilds: 1}}), c.name, label)
	}
	for _, e := range b.engines() {
		add(buttonwood, e.name+", new", e.empty)
	}
	for _, s := range databases {
		add(buttonwood, s.label(), s.open)
	}
	for _, peer := range []contender{disgo, discordgo, discordJS} {
		add(peer, "None", nil)
	}
	return t
}

func (s *seeded) label() string { return s.name + ", " + number(float64(s.rows)) + " IDs" }

// coldClicks go to the rows of one parity, in an order that no cache foresees.
func (s *seeded) coldClicks(parity uint64) preparation {
	return func(_ context.Context, d *loopback.Discord) (work, error) {
		half := uint64(s.rows / 2)
		return func(ctx context.Context, user uint64) error {
			clicks := s.clicks[parity].Add(1)
			if parity == 1 && clicks > half {
				return errors.New("every long idle row has been used; raise -stored, or lower -rounds or -duration")
			}
			n := clicks*stride%half*2 + parity
			id := fmt.Sprintf("%s%012d", seededUUID, n)
			message := d.Shown(seededMessage+n, n, loopback.Body{
				Content:    "<@1230000000000000000> posted a spoiler.",
				Components: []byte(`[{"type":1,"components":[{"type":2,"style":1,"label":"Reveal","custom_id":"` + id + `"}]}]`),
			})
			return wantPrivate(ctx, d, posted{guild: n, message: message, customIDs: []string{id}}.click(user, 0), secret(n))
		}, nil
	}
}

// open seeds the database the first time that it is needed.
func (s *seeded) open(ctx context.Context) (_ string, err error) {
	if s.url == "" {
		if s.url, err = s.empty(ctx); err == nil {
			err = s.seed(ctx)
		}
		return s.url, err
	}
	// The last bot's sessions were with a Discord that is gone.
	return s.url, execute(ctx, s.url, "DELETE FROM gateway_sessions")
}

func (s *seeded) seed(ctx context.Context) (err error) {
	db, err := database.Open(ctx, s.url)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := migrations.Apply(ctx, db, migrations.Core); err != nil {
		return err
	}
	uuid, lastUsed := "'"+seededUUID+"' || printf('%012d', i)", "CASE i % 2 WHEN 0 THEN ? ELSE ? END"
	if database.IsPostgres(db) {
		uuid, lastUsed = "'"+seededUUID+"' || lpad(i::text, 12, '0')", "("+lastUsed+")::timestamp"
	}
	const numbers = " WITH RECURSIVE n (i) AS (SELECT ? UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?) SELECT "
	for from, now := 0, time.Now(); from < s.rows && err == nil; from += seedBatch {
		to := min(from+seedBatch, s.rows)
		_, err = db.ExecContext(ctx, "INSERT INTO component_ids (uuid, component_id, last_used, lifespan)"+numbers+
			uuid+`, 'spoiler.reveal:{"text":"' || i || ? || '"}', `+lastUsed+", 'REGULAR' FROM n;"+
			"INSERT INTO component_messages (uuid, message_id, channel_id, guild_id)"+numbers+uuid+", ? + i, ? + i % ?, ? + i % ? * ? FROM n",
			from, to, secretTail, now, now.Add(-5*24*time.Hour),
			from, to, seededMessage, loopback.FirstChannel, loopback.DefaultGuilds, loopback.FirstGuild, loopback.DefaultGuilds, loopback.GuildStep)
	}
	if err == nil && database.IsPostgres(db) {
		_, err = db.ExecContext(ctx, "VACUUM ANALYZE component_ids, component_messages")
	}
	return err
}
