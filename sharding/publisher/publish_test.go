package publisher_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

func wantError(t *testing.T, err, target error, text string) {
	t.Helper()
	if !errors.Is(err, target) || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want %v mentioning %q", err, target, text)
	}
}

func TestALoneEntryLeavesWithoutWaitingForOthers(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		f.publish("s", "alone")
		awaitLines(t, f.Discord, 1, f.a)
		f.want(f.a, "alone")
	})
}

// publishStreams has one goroutine for each stream publish the lines "stream 0", "stream 1" and so on.
func publishStreams(t *testing.T, streams, lines int, through func(stream, line int) *publisher.Publisher) {
	var group sync.WaitGroup
	for stream := range streams {
		group.Go(func() {
			for line := range lines {
				if err := through(stream, line).Publish(t.Context(), testLog, fmt.Sprint(stream), publisher.Text(fmt.Sprint(stream, line))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

// wantStreams checks that each stream has all its lines once, in order.
func wantStreams(t *testing.T, got []string, streams, lines int) {
	t.Helper()
	next := make([]int, streams)
	for _, text := range got {
		var stream, line int
		if _, err := fmt.Sscan(text, &stream, &line); err != nil || line != next[stream] {
			t.Fatalf("got %q when line %d of its stream was due, in %q", text, next[stream], got)
		}
		next[stream]++
	}
	if len(got) != streams*lines {
		t.Fatalf("got %d lines, want %d", len(got), streams*lines)
	}
}

func TestConcurrentStreamsStayInOrderWhileChannelsChange(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		c := f.Channel("c").ID
		sets := [][]emulator.ID{{f.b}, {f.a, f.b, c}, {c}, {f.a}, {f.b, c}}
		publishStreams(t, 16, 25, func(stream, line int) *publisher.Publisher {
			if stream == 0 && line%5 == 0 {
				if err := f.p.SetChannels(t.Context(), testLog, snowflakes(sets[line/5])...); err != nil {
					t.Error(err)
				}
			}
			return f.p
		})
		f.Settle()
		wantStreams(t, linesOf(f.messages(f.a, f.b, c)), 16, 25)
		f.wantDrained()
	})
}

func TestReplicasShareStreams(t *testing.T) {
	t.Parallel()
	var replicas []*publisher.Publisher
	f := start(t, bottest.Config{
		Database: dbtest.Postgres(t), Replicas: 3,
		Options: fx.Invoke(func(p *publisher.Publisher) { replicas = append(replicas, p) }),
	})
	f.use(f.a, f.b)
	publishStreams(t, 8, 15, func(stream, line int) *publisher.Publisher { return replicas[(stream+line)%3] })
	awaitLines(t, f.Discord, 8*15, f.a, f.b)
	f.Settle()
	wantStreams(t, linesOf(f.messages(f.a, f.b)), 8, 15)
}

func TestATransactionPublishesOnlyIfItCommits(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		for _, line := range []string{"withdrawn", "kept"} {
			tx, err := f.db.BeginTx(t.Context(), nil)
			must(t, err)
			wantError(t, f.p.PublishTx(t.Context(), tx, "other", "s", publisher.Text("x")), publisher.ErrNoChannels, "other")
			must(t, f.p.PublishTx(t.Context(), tx, testLog, "s", publisher.Text(line)))
			f.want(f.a)
			if line == "kept" {
				must(t, tx.Commit())
			} else {
				must(t, tx.Rollback())
			}
		}
		awaitLines(t, f.Discord, 1, f.a)
		f.Settle()
		f.want(f.a, "kept")
	})
}

func TestTransactionsTakeTheirPlaceWhenTheyCommit(t *testing.T) {
	t.Parallel()
	f := start(t, bottest.Config{Database: dbtest.Postgres(t)})
	slow, err := f.db.BeginTx(t.Context(), nil)
	must(t, err)
	must(t, f.p.PublishTx(t.Context(), slow, testLog, "s", publisher.Text("third")))
	must(t, f.p.PublishTx(t.Context(), slow, testLog, "s", publisher.Text("fourth")))

	held := f.hold(f.a, false)
	f.publish("s", "first") // an open transaction holds nobody back
	struck(t, held)
	f.publish("s", "second")
	must(t, slow.Commit())
	f.publish("s", "fifth")
	held.Remove()
	f.Settle()
	f.want(f.a, "first", "second", "third", "fourth", "fifth")
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		ctx, ok := t.Context(), publisher.Text("x")
		for cause, entry := range map[string]publisher.Entry{
			"the entry is blank":  publisher.Text(" \n\t\u200b\ufeff"),
			"is blank":            publisher.Embed(discord.Embed{Title: " ", Color: 1}),
			"blank":               {},
			"the limit is 262144": publisher.Text(strings.Repeat("x", publisher.MaxEntryBytes+1)),
		} {
			wantError(t, f.p.Publish(ctx, testLog, "s", entry), publisher.ErrInvalid, cause)
		}
		wantError(t, f.p.Publish(ctx, testLog, "", ok), publisher.ErrInvalid, "stream takes 1 to 200 bytes")
		wantError(t, f.p.Publish(ctx, testLog, "a\x00", ok), publisher.ErrInvalid, "without NUL")
		wantError(t, f.p.Publish(ctx, "\xff", "s", ok), publisher.ErrInvalid, "UTF-8")
		wantError(t, f.p.SetChannels(ctx, testLog, 0), publisher.ErrInvalid, "at least one channel")
		wantError(t, f.p.SetChannels(ctx, testLog, math.MaxUint64), publisher.ErrInvalid, "too large")
		ended, cancel := context.WithCancel(ctx)
		cancel()
		wantError(t, f.p.Publish(ended, testLog, "s", ok), context.Canceled, "")

		f.publish("it's ?0 \\", "a\x00b\xffc '; -- ? \\")
		f.Settle()
		f.want(f.a, "a\uFFFDb\uFFFDc '; -- ? \\")
	})
}

func withBacklog(n int) fstest.MapFS {
	return fstest.MapFS{"bot.toml": {Data: fmt.Appendf(nil, "[publisher]\nmax_backlog = %d\n", n)}}
}

func TestOnlyTheBlockedChannelFillsUp(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		f := start(t, bottest.Config{Database: url, Files: withBacklog(40)})
		f.use(f.a, f.b)
		f.deny(f.a, emulator.SendMessages)
		blocked := f.streamIn(f.a, f.b)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 7 {
					if err := f.p.Publish(t.Context(), testLog, blocked, publisher.Text("x")); err != nil {
						wantError(t, err, publisher.ErrFull, "max_backlog, which is 40")
					}
				}
			})
		}
		group.Wait()
		f.publish(f.streamIn(f.b, f.a), "free")
		f.Settle()
		f.want(f.b, "free")
		f.wantFailing(f.a, publisher.Forbidden, 40)

		f.deny(f.a, 0)
		f.Skip(time.Minute)
		f.publish(blocked, "room again")
	})
}

func TestABacklogBoundBelowOneIsRefused(t *testing.T) {
	t.Parallel()
	err := bottest.Config{Files: withBacklog(0)}.StartError(t, publisher.Plugin)
	if err == nil || !strings.Contains(err.Error(), "max_backlog is 0") {
		t.Errorf("got %v", err)
	}
}

func TestAClosedLogStillDeliversUnlessDiscarded(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		for _, line := range []string{"discarded", "delivered"} {
			f.deny(f.a, emulator.SendMessages)
			f.use(f.a)
			f.publish("s", line)
			f.Settle()
			must(t, f.p.Close(t.Context(), testLog))
			wantError(t, f.p.Publish(t.Context(), testLog, "s", publisher.Text("late")), publisher.ErrNoChannels, testLog)
			if line == "discarded" {
				must(t, f.p.Discard(t.Context(), testLog))
			}
			f.deny(f.a, 0)
			f.Skip(time.Minute)
		}
		f.want(f.a, "delivered")
	})
}

func TestMetricsShowTheBacklog(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) {
		registry, frozen := prometheus.NewPedanticRegistry(), time.Now()
		f := start(t, bottest.Config{
			Database: url, Options: fx.Decorate(func() prometheus.Registerer { return registry }),
			Discord: emulator.Config{Now: func() time.Time { return frozen }},
		})
		want := func(values ...float64) {
			t.Helper()
			families, err := registry.Gather()
			must(t, err)
			got := map[string]float64{}
			for _, family := range families {
				got[strings.TrimPrefix(family.GetName(), "buttonwood_publisher_")] = family.GetMetric()[0].GetGauge().GetValue()
			}
			equal(t, []float64{got["backlog_entries"], got["oldest_entry_age_seconds"], got["failing_channels"], got["set_aside_entries"]}, values)
		}
		f.together(publisher.Embed(discord.Embed{Title: "refused", Color: -1}))
		f.deny(f.a, emulator.SendMessages)
		f.publish("s", "one", "two")
		f.Skip(time.Hour)
		f.Restart()
		want(2, 3600, 1, 1)
		f.deny(f.a, 0)
		f.Skip(time.Hour)
		want(0, 0, 0, 1)
	})
}

func TestTheManualsExample(t *testing.T) {
	each(t, func(t *testing.T, f *fixture) {
		_, err := f.db.ExecContext(t.Context(), "CREATE TABLE orders (id TEXT, shipped BOOLEAN)")
		must(t, err)
		shop := &orders{f.db, f.p}
		must(t, shop.useChannels(t.Context(), snowflakes([]emulator.ID{f.b})...))
		must(t, shop.note(t.Context(), "17", "Order 17 paid"))
		must(t, shop.ship(t.Context(), "17"))
		f.Settle()
		f.want(f.b, "Order 17 paid", "Order 17 shipped")
	})
}
