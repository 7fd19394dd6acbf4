package bottest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/rest"
	"go.uber.org/goleak"

	"github.com/buttonwood-go/buttonwood/commands/plugins"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
)

// A bot that has been stopped leaves nothing running.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// recorder is a test whose failure is the thing under test.
type recorder struct {
	bottest.TB
	cleanups []func()
	output   strings.Builder
	failed   bool
}

func (r *recorder) Cleanup(f func())                { r.cleanups = append(r.cleanups, f) }
func (r *recorder) Failed() bool                    { return r.failed }
func (r *recorder) Logf(format string, args ...any) { fmt.Fprintf(&r.output, format+"\n", args...) }

func (r *recorder) Errorf(format string, args ...any) {
	r.failed = true
	r.Logf(format, args...)
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func record(tb testing.TB, test func(bottest.TB)) *recorder {
	tb.Helper()
	r := &recorder{TB: tb}
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	return r
}

type faulty struct{ rest rest.Rest }

type nod struct{}

func (nod) Kind() string { return "faulty.nod" }

func (f faulty) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	return []framework.Route{
		framework.Slash("buttons", "Shows a link, and a button that says nothing", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
			silent := discord.NewPrimaryButton("", ids.Generate(nod{})).WithEmoji(discord.ComponentEmoji{Name: "👍"})
			return e.Reply(ctx, discord.MessageCreate{}.AddActionRow(discord.NewLinkButton("Docs", "https://example.com"), silent))
		}),
		framework.Button(func(context.Context, *framework.ComponentEvent, nod) error { return nil }),
		framework.Slash("fail", "Fails", func(context.Context, *framework.SlashEvent, struct{}) error { return errors.New("out of cheese") }),
		framework.Slash("twice", "Acknowledges twice", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
			full, err := e.Full()
			if err = errors.Join(err, e.Say(ctx, "once")); err == nil {
				_ = f.rest.CreateInteractionResponse(e.ID(), full.Token(), discord.InteractionResponse{Type: 4, Data: discord.MessageCreate{Content: "again"}})
			}
			return err
		}),
	}
}

var faultyPlugin = framework.Plugin{Name: "faulty", Commands: []any{func(r rest.Rest) faulty { return faulty{r} }}}

func TestWhatFailsATest(t *testing.T) {
	t.Parallel()
	post := func(b *bottest.Bot) *bottest.Message {
		return b.User("ann").Slash("spoiler", bottest.Options{"text": "x"})
	}
	click := func(b *bottest.Bot, label string) *bottest.Message {
		return b.Owner().Click(b.Owner().Slash("buttons"), label)
	}
	for name, c := range map[string]struct {
		act  func(*bottest.Bot)
		want []string
	}{
		"a handler's error":  {func(b *bottest.Bot) { b.User("ann").Slash("fail") }, []string{"out of cheese", "transcript", "ann runs /fail", "/callback"}},
		"a violation":        {func(b *bottest.Bot) { b.Owner().Slash("twice") }, []string{"double acknowledgement"}},
		"a missing option":   {func(b *bottest.Bot) { b.Owner().Slash("spoiler") }, []string{"text"}},
		"a missing button":   {func(b *bottest.Bot) { b.Owner().Click(post(b), "Open") }, []string{`no component "Open"`, "Reveal"}},
		"a missing emoji":    {func(b *bottest.Bot) { click(b, "👎") }, []string{`it has ["Docs" "👍"]`}},
		"a link":             {func(b *bottest.Bot) { click(b, "Docs") }, []string{`"Docs" is a link`}},
		"a silent click":     {func(b *bottest.Bot) { click(b, "👍").Text() }, []string{"showed nothing"}},
		"a stopped bot":      {func(b *bottest.Bot) { b.Stop(); post(b).Text() }, []string{"it is stopped"}},
		"a deleted answer":   {func(b *bottest.Bot) { m := post(b); b.Delete(m); m.Text() }, []string{"has been deleted"}},
		"a private deletion": {func(b *bottest.Bot) { b.Delete(b.Owner().Click(post(b), "Reveal")) }, []string{"only the bot can delete"}},
		"a second start":     {func(b *bottest.Bot) { b.Start() }, []string{"use Stop first"}},
		"other text":         {func(b *bottest.Bot) { post(b).WantText("hello") }, []string{`to say "hello"`}},
		"other visibility":   {func(b *bottest.Bot) { post(b).WantPrivate() }, []string{"to be private"}},
		"an absent error":    {func(b *bottest.Bot) { b.WantError("cheese") }, []string{"no error contains"}},
		"an expected error":  {func(b *bottest.Bot) { b.Owner().Slash("fail"); b.WantError("cheese") }, nil},
		"an expected breach": {func(b *bottest.Bot) { b.Owner().Slash("twice"); b.WantViolation("double") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := record(t, func(t bottest.TB) { c.act(bottest.New(t, faultyPlugin, spoiler.Plugin)) })
			if r.failed != (c.want != nil) {
				t.Errorf("failed = %t:\n%s", r.failed, &r.output)
			}
			for _, want := range c.want {
				if !strings.Contains(r.output.String(), want) {
					t.Errorf("the output lacks %q:\n%s", want, &r.output)
				}
			}
		})
	}
}

func TestTheTranscriptTellsEachStepOnce(t *testing.T) {
	t.Parallel()
	output := record(t, func(t bottest.TB) {
		bottest.New(t, spoiler.Plugin).User("ann").Slash("spoiler", bottest.Options{"text": "Boo"}).WantPrivate()
	}).output.String()
	if !strings.Contains(output, "ann runs /spoiler text:Boo\n") || strings.Count(output, "/callback") != 1 {
		t.Errorf("want the command as it is typed, and its answer once:\n%s", output)
	}
}

// BenchmarkFreshBot is a whole test: a new database and Discord, a command, a click and the shutdown.
func BenchmarkFreshBot(b *testing.B) {
	for b.Loop() {
		r := record(b, func(t bottest.TB) {
			ann := bottest.New(t, spoiler.Plugin).User("ann")
			ann.Click(ann.Slash("spoiler", bottest.Options{"text": "x"}), "Reveal").WantText("x")
		})
		if r.failed {
			b.Fatal(&r.output)
		}
	}
}

func TestAutocompleteGivesItsSuggestionsWithNoWaitToo(t *testing.T) {
	t.Parallel()
	b := bottest.New(t, plugins.Plugin, spoiler.Plugin)
	if got := b.Owner().NoWait().Autocomplete("plugins disable", "name", bottest.Options{"name": "sp"}); len(got) != 1 {
		t.Errorf("the suggestions are %v; want spoiler", got)
	}
}
