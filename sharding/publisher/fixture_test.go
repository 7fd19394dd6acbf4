package publisher_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disgoorg/snowflake/v2"
	"github.com/uptrace/bun"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
	"github.com/buttonwood-go/buttonwood/sharding"
	"github.com/buttonwood-go/buttonwood/sharding/publisher"
)

const (
	testLog = "test"
	// patience only ends a test that would otherwise hang.
	patience = time.Minute
)

// fixture is a bot whose log testLog goes to the channel a. The channel b is spare.
type fixture struct {
	*bottest.Bot
	t    testing.TB
	p    *publisher.Publisher
	db   *bun.DB
	a, b emulator.ID
}

func start(t testing.TB, config bottest.Config) *fixture {
	t.Helper()
	f := &fixture{t: t}
	options := []fx.Option{fx.Populate(&f.p, &f.db)}
	if config.Options != nil {
		options = append(options, config.Options)
	}
	config.Options = fx.Options(options...)
	f.Bot = config.New(t, publisher.Plugin)
	f.a, f.b = f.Channel("a").ID, f.Channel("b").ID
	f.use(f.a)
	return f
}

// each runs the test on both databases.
func each(t *testing.T, test func(t *testing.T, f *fixture)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, url string) { test(t, start(t, bottest.Config{Database: url})) })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func snowflakes(channels []emulator.ID) (ids []snowflake.ID) {
	for _, channel := range channels {
		ids = append(ids, snowflake.ID(channel))
	}
	return ids
}

func (f *fixture) use(channels ...emulator.ID) {
	f.t.Helper()
	must(f.t, f.p.SetChannels(f.t.Context(), testLog, snowflakes(channels)...))
}

// streamIn returns a stream that goes to the first of the channels.
func (f *fixture) streamIn(channels ...emulator.ID) string {
	shard, err := sharding.NewChannelShard(snowflakes(channels)...)
	must(f.t, err)
	for i := 0; ; i++ {
		if stream := fmt.Sprint("stream-", i); shard.For(stream) == snowflake.ID(channels[0]) {
			return stream
		}
	}
}

func (f *fixture) publish(stream string, lines ...string) {
	f.t.Helper()
	for _, line := range lines {
		must(f.t, f.p.Publish(f.t.Context(), testLog, stream, publisher.Text(line)))
	}
}

// together publishes the entries in one transaction, so that all of them wait at once, and has them delivered.
func (f *fixture) together(entries ...publisher.Entry) {
	f.t.Helper()
	must(f.t, f.db.RunInTx(f.t.Context(), nil, func(ctx context.Context, tx bun.Tx) error {
		for _, entry := range entries {
			if err := f.p.PublishTx(ctx, tx, testLog, "s", entry); err != nil {
				return err
			}
		}
		return nil
	}))
	f.Settle()
}

func texts(lines ...string) (entries []publisher.Entry) {
	for _, line := range lines {
		entries = append(entries, publisher.Text(line))
	}
	return entries
}

func (f *fixture) messages(channels ...emulator.ID) []emulator.Message {
	return botMessages(f.Discord, channels...)
}

// botMessages returns what the bot has posted in the channels, in the order in which Discord took it.
func botMessages(d *emulator.Discord, channels ...emulator.ID) (messages []emulator.Message) {
	for _, channel := range channels {
		messages = append(messages, d.Messages(0, channel)...)
	}
	slices.SortFunc(messages, func(a, b emulator.Message) int { return int(a.ID) - int(b.ID) })
	return slices.DeleteFunc(messages, func(m emulator.Message) bool { return m.Author.ID != d.Bot().ID })
}

func linesOf(messages []emulator.Message) (lines []string) {
	for _, m := range messages {
		if m.Content != "" {
			lines = append(lines, strings.Split(m.Content, "\n")...)
		}
		for _, embed := range m.Embeds {
			lines = append(lines, embed.Title)
		}
	}
	return lines
}

func (f *fixture) want(channel emulator.ID, lines ...string) {
	f.t.Helper()
	equal(f.t, linesOf(f.messages(channel)), lines)
}

func equal[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func (f *fixture) status() publisher.Status {
	f.t.Helper()
	status, err := f.p.Status(f.t.Context(), testLog)
	must(f.t, err)
	return status
}

func (f *fixture) wantFailing(channel emulator.ID, problem publisher.Problem, waiting int) {
	f.t.Helper()
	failing := f.status().Failing
	if len(failing) != 1 || failing[0].ID != snowflake.ID(channel) || failing[0].Problem != problem || failing[0].Waiting != waiting {
		f.t.Fatalf("failing channels are %+v, want %d %s with %d waiting", failing, channel, problem, waiting)
	}
}

func (f *fixture) wantDrained() {
	f.t.Helper()
	if status := f.status(); status.Backlog != 0 || len(status.Failing) != 0 {
		f.t.Fatalf("the log is not drained: %+v", status)
	}
}

// deny sets the permissions that the bot lacks in the channel.
func (f *fixture) deny(channel emulator.ID, permissions emulator.Permissions) {
	f.t.Helper()
	must(f.t, f.Discord.SetOverwrite(channel, emulator.Overwrite{ID: f.GuildID, Deny: permissions}))
}

// hold stalls the channel's next message, before or after Discord has taken it.
func (f *fixture) hold(channel emulator.ID, applied bool) *emulator.Injection {
	return f.Inject(emulator.Fault{
		Route: emulator.RouteCreateMessage, PathContains: channel.String(), Times: 1, Hold: true, Applied: applied, Drop: applied,
	})
}

func struck(t testing.TB, fault *emulator.Injection) {
	t.Helper()
	select {
	case <-fault.Struck():
	case <-time.After(patience):
		t.Fatal("the bot made no such request")
	}
}

// awaitLines waits, without settling the bot, until the channels have that many lines.
func awaitLines(t testing.TB, d *emulator.Discord, n int, channels ...emulator.ID) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if d.Wait(ctx, func() bool { return len(linesOf(botMessages(d, channels...))) >= n }) != nil {
		t.Fatalf("%d lines arrived, want %d", len(linesOf(botMessages(d, channels...))), n)
	}
}
