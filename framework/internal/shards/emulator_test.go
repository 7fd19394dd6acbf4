package shards_test

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"

	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/internal/cluster"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/migrations"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emulate(t *testing.T, config emulator.Config) *emulator.Discord {
	t.Helper()
	config.SkipOpenAPI = true
	d, err := emulator.Start(config)
	must(t, err)
	t.Cleanup(d.Close)
	return d
}

// replicate runs a Manager with a real REST client, sockets and database.
func replicate(t *testing.T, d *emulator.Discord, databaseURL, token string, intents gateway.Intents, options ...func(*shards.Config)) *bot {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	db := dbtest.Open(t, databaseURL)
	must(t, migrations.Apply(t.Context(), db, migrations.Core))
	replicas, err := cluster.New(t.Context(), db, log)
	must(t, err)
	t.Cleanup(replicas.Close)
	client, err := restclient.New(restclient.Config{Token: token, URL: d.URL(), Log: log})
	must(t, err)
	t.Cleanup(func() { client.Close(context.Background()) })

	config := shards.Config{Token: token, Rest: client, Intents: intents, Cluster: replicas, Log: log}
	for _, option := range options {
		option(&config)
	}
	b := newBot(config)
	b.start(t)
	return b
}

// await skips events until one that starts with prefix.
func (b *bot) await(t *testing.T, prefix string) {
	t.Helper()
	for {
		select {
		case event := <-b.events:
			if strings.HasPrefix(event, prefix) {
				return
			}
		case err := <-b.result:
			t.Fatalf("Run = %v while waiting for %.80s", err, prefix)
		case <-time.After(time.Minute):
			t.Fatalf("%.80s did not arrive", prefix)
		}
	}
}

func TestEventsMissedInADropAreReplayed(t *testing.T) {
	t.Parallel()
	d := emulate(t, emulator.Config{})
	b := replicate(t, d, dbtest.SQLite(t), d.Token(), gateway.IntentGuilds)
	b.await(t, "READY")
	d.DropGateway()
	must(t, d.Dispatch(0, "INTERACTION_CREATE", []byte(`{"type":99}`)))
	b.await(t, `INTERACTION_CREATE {"type":99}`)
	b.await(t, "RESUMED")
	if violations := d.Violations(); !b.Ready() || len(violations) > 0 {
		t.Errorf("ready %v with violations %v", b.Ready(), violations)
	}
}

// Each event must arrive without another behind it, whichever way it falls on the decompressors' windows and blocks.
func TestCompressedEventsArriveWholeAndAtOnce(t *testing.T) {
	for _, compression := range []gateway.CompressionType{gateway.CompressionZlibStream, gateway.CompressionZstdStream} {
		t.Run(string(compression), func(t *testing.T) {
			t.Parallel()
			d := emulate(t, emulator.Config{})
			b := replicate(t, d, dbtest.SQLite(t), d.Token(), 0, func(c *shards.Config) { c.Compression = compression })
			b.await(t, "READY")
			if got := d.Sessions()[0].Compression; got != string(compression) {
				t.Fatalf("the session has compression %q", got)
			}
			random := rand.New(rand.NewPCG(1, 2))
			text := make([]byte, 300_000)
			for i := range text {
				text[i] = 'a' + byte(random.IntN(26))
			}
			sizes := []int{0, 1, len(text), 1 << 17}
			for size := 1<<15 - 60; size < 1<<15+10; size++ {
				sizes = append(sizes, size, random.IntN(2000))
			}
			for i, size := range sizes {
				if i == len(sizes)/2 {
					d.DropGateway()
				}
				data := `{"text":"` + string(text[:size]) + `"}`
				must(t, d.Dispatch(0, "SOMETHING_NEW", []byte(data)))
				b.await(t, "SOMETHING_NEW "+data)
			}
			d.CloseGateway(4004)
			if fatal, ok := errors.AsType[*shards.FatalError](<-b.result); !ok || fatal.Code != 4004 {
				t.Errorf("the close code was lost: %v", fatal)
			}
		})
	}
}

func TestASecondReplicaTakesOverOnPostgreSQL(t *testing.T) {
	t.Parallel()
	d, url := emulate(t, emulator.Config{IdentifyInterval: identifyInterval}), dbtest.Postgres(t)
	first := replicate(t, d, url, d.Token(), gateway.IntentGuilds)
	first.await(t, "READY")
	second := replicate(t, d, url, d.Token(), gateway.IntentGuilds)
	first.stop()
	must(t, <-first.result)
	second.await(t, "READY")
	if sessions, violations := d.Sessions(), d.Violations(); len(sessions) != 1 || len(violations) > 0 {
		t.Errorf("sessions %v with violations %v", sessions, violations)
	}
}

func TestDiscordRefusesTheBot(t *testing.T) {
	t.Parallel()
	d := emulate(t, emulator.Config{DisallowedIntents: emulator.Intents(gateway.IntentGuildMembers)})
	for code, token := range map[int]string{4004: d.Token() + "x", 4014: d.Token()} {
		err := <-replicate(t, d, dbtest.SQLite(t), token, gateway.IntentGuildMembers).result
		if fatal, ok := errors.AsType[*shards.FatalError](err); !ok || fatal.Code != code || strings.Contains(err.Error(), d.Token()) {
			t.Errorf("Run = %v, want code %d", err, code)
		}
	}
}
