package publisher_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

var line80 = strings.Repeat("x", 80)

// BenchmarkDelivery counts the 80-character entries that arrive in three windows of five messages per five seconds,
// while more are waiting. Each case takes 13 seconds whatever -benchtime says.
func BenchmarkDelivery(b *testing.B) {
	const window, windows = 5 * time.Second, 3
	measure := func(b *testing.B, count int, supply func(f *fixture, client rest.Rest, channels []emulator.ID)) {
		var client rest.Rest
		f := start(b, bottest.Config{Options: fx.Populate(&client), Discord: emulator.Config{SkipOpenAPI: true}})
		f.Discord.SetRateLimits(emulator.RateLimit{Limit: 50, Per: time.Second},
			emulator.RateLimit{Routes: []string{emulator.RouteCreateMessage}, Limit: 5, Per: window})
		channels := make([]emulator.ID, count)
		for i := range channels {
			channels[i] = f.Channel(fmt.Sprint("log-", i)).ID
		}
		f.use(channels...)
		supply(f, client, channels)
		time.Sleep(window*windows - window/2) // to the middle of the last window
		b.ReportMetric(float64(len(linesOf(f.messages(channels...))))/(window*windows).Seconds(), "entries/s")
		b.ReportMetric(float64(f.Discord.RateLimited()), "429s")
		b.ReportMetric(0, "ns/op")
	}
	b.Run("one message per entry", func(b *testing.B) {
		measure(b, 1, func(_ *fixture, client rest.Rest, channels []emulator.ID) {
			ctx := b.Context()
			go func() {
				for err := error(nil); err == nil; {
					_, err = client.CreateMessage(snowflake.ID(channels[0]), discord.MessageCreate{Content: line80}, rest.WithCtx(ctx))
				}
			}()
		})
	})
	for _, count := range []int{1, 2, 5, 10} {
		b.Run(fmt.Sprint("channels=", count), func(b *testing.B) {
			measure(b, count, func(f *fixture, _ rest.Rest, _ []emulator.ID) {
				must(b, f.db.RunInTx(b.Context(), nil, func(ctx context.Context, tx bun.Tx) (err error) {
					for i := 0; i < 600*count && err == nil; i++ {
						err = f.p.PublishTx(ctx, tx, testLog, fmt.Sprint("member-", i%1000), publisher.Text(line80))
					}
					return err
				}))
			})
		})
	}
}

var databases = []struct {
	name   string
	create func(testing.TB) string
}{{"sqlite", dbtest.SQLite}, {"postgres", dbtest.Postgres}}

// BenchmarkPublish times durable publishes into a backlog that only grows.
func BenchmarkPublish(b *testing.B) {
	for _, database := range databases {
		for _, callers := range []int{1, 64} {
			b.Run(fmt.Sprint(database.name, "/callers=", callers), func(b *testing.B) {
				f := start(b, bottest.Config{Database: database.create(b), Files: withBacklog(1 << 30)})
				f.hold(f.a, false)
				var next atomic.Int64
				done := make(chan error)
				b.ResetTimer()
				for caller := range callers {
					go func() {
						var err error
						for err == nil && next.Add(1) <= int64(b.N) {
							err = f.p.Publish(b.Context(), testLog, fmt.Sprint(caller), publisher.Text(line80))
						}
						done <- err
					}()
				}
				for range callers {
					must(b, <-done)
				}
				b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "entries/s")
			})
		}
	}
}

// BenchmarkCommitToChannel times an entry from the start of its transaction until Discord has it,
// in a bot with 2,500 idle logs and 50,000 entries stuck in others. Keep -benchtime under the global limit: 40x.
func BenchmarkCommitToChannel(b *testing.B) {
	for _, database := range databases {
		b.Run(database.name, func(b *testing.B) {
			f := start(b, bottest.Config{Database: database.create(b), Discord: emulator.Config{SkipOpenAPI: true}})
			for i := range 2500 {
				must(b, f.p.SetChannels(b.Context(), fmt.Sprint("idle-", i), snowflake.ID(i+1)))
			}
			var stuck sync.WaitGroup
			for caller := range 100 {
				stuck.Go(func() {
					for range 500 {
						if err := f.p.Publish(b.Context(), fmt.Sprint("idle-", caller%5), "s", publisher.Text(line80)); err != nil {
							b.Error(err)
						}
					}
				})
			}
			stuck.Wait()
			for sent := 1; b.Loop(); sent++ {
				must(b, f.db.RunInTx(b.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
					return f.p.PublishTx(ctx, tx, testLog, "s", publisher.Text(line80))
				}))
				awaitLines(b, f.Discord, sent, f.a)
			}
		})
	}
}
