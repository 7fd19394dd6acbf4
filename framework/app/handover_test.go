package app_test

import (
	"context"
	"log/slog"
	"regexp"
	"testing"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/jobs"
	"github.com/buttonwood-go/buttonwood/framework/state"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

// A succession is bots that follow one another in this process, on one database and a real socket.
type succession struct {
	*testing.T
	discord  *emulator.Discord
	database string
	user     emulator.Client
}

func newSuccession(t *testing.T) *succession {
	t.Parallel()
	s := &succession{T: t, database: dbtest.SQLite(t)}
	var err error
	s.discord, err = emulator.Start(emulator.Config{Deadline: time.Minute})
	s.check(err)
	t.Cleanup(s.discord.Close)
	guild, err := s.discord.AddGuild(emulator.Guild{})
	s.check(err)
	s.user = s.discord.As(guild.OwnerID, guild.Channels[0].ID)
	return s
}

func (s *succession) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *succession) start(plugins ...framework.Plugin) *app.Bot {
	s.Helper()
	bot, err := app.Config{
		Token: s.discord.Token(), Database: s.database, Settings: map[string]string{"DISCORD_API_URL": s.discord.URL()},
		Log: slog.New(slog.NewTextHandler(s.Output(), nil)),
	}.Start(s.Context(), append(plugins, ping.Plugin)...)
	s.check(err)
	s.Cleanup(func() { s.check(bot.Stop(context.Background())) })
	s.check(s.discord.Wait(s.Context(), func() bool { return len(s.discord.Sessions()) > 0 }))
	return bot
}

func (s *succession) ping() string {
	s.Helper()
	i, err := s.user.Slash("ping", nil)
	s.check(err)
	answer, err := i.Answer(s.Context())
	s.check(err)
	return answer.Content
}

type listening []framework.Route

func (l listening) Setup(framework.ComponentIdGenerator) []framework.Route { return l }

type errand struct{}

func (errand) Kind() string { return "errands.errand" }

func TestTheBotAnswersWhileAJobFinishes(t *testing.T) {
	s := newSuccession(t)
	begun, stopping, finish, ended := make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan error, 1)
	bot := s.start(jobs.Plugin, framework.Plugin{Name: "errands", Options: fx.Invoke(func(queue *jobs.Queue, background *framework.Background) {
		jobs.Handle(queue, func(ctx context.Context, _ errand) error {
			close(begun)
			<-finish
			ended <- ctx.Err()
			return nil
		})
		background.OnStopping(func(context.Context) { close(stopping) })
		background.OnStart(func(ctx context.Context) error {
			_, err := queue.After(ctx, 0, errand{})
			return err
		})
	})})
	<-begun
	stopped := make(chan error)
	go func() { stopped <- bot.Stop(t.Context()) }()
	<-stopping
	for range 3 {
		s.ping()
	}
	close(finish)
	s.check(<-ended)
	s.check(<-stopped)
}

func TestEventsBehindAListenerThatNeverEndsGoToTheNextProcess(t *testing.T) {
	s := newSuccession(t)
	heard := make(chan string, 10)
	plugin := framework.Plugin{Name: "reader", Intents: gateway.IntentGuildMessages | gateway.IntentMessageContent, Commands: []any{func() listening {
		return listening{framework.On(func(ctx context.Context, e gateway.EventMessageCreate) error {
			if !e.Author.Bot {
				heard <- e.Content
			}
			if e.Content == "stall" {
				<-ctx.Done()
			}
			return nil
		})}
	}}}
	bot := s.start(plugin)
	said := []string{"stall", "second", "third"}
	for _, text := range said {
		_, err := s.user.Post(text)
		s.check(err)
	}
	s.ping() // so all three have been taken from the gateway
	grace, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	s.check(bot.Stop(grace))
	s.start(plugin)
	for _, want := range said {
		if got := <-heard; got != want {
			t.Errorf("heard %q, want %q", got, want)
		}
	}
}

func TestAVersionThatNeedsWhatTheLastDidNotKeepStartsANewSession(t *testing.T) {
	s := newSuccession(t)
	intents := framework.Plugin{Name: "intents", Intents: gateway.IntentGuilds | gateway.IntentGuildExpressions}
	keeper := framework.Plugin{Name: "keeper", Options: fx.Invoke(func(*state.State) {})}
	greeter := framework.Plugin{Name: "greeter", Commands: []any{func() listening {
		return listening{framework.On(func(context.Context, gateway.EventReady) error { return nil })}
	}}}
	for i, version := range []struct {
		plugins []framework.Plugin
		resumes int
	}{
		{[]framework.Plugin{intents}, 0},
		{[]framework.Plugin{intents, keeper}, 0},
		{[]framework.Plugin{intents, keeper, greeter}, 0},
		{[]framework.Plugin{intents, keeper, greeter}, 1},
		{[]framework.Plugin{intents}, 2},
	} {
		bot := s.start(version.plugins...)
		if s.ping(); s.discord.Sessions()[0].Resumes != version.resumes {
			t.Errorf("version %d has the session %+v", i, s.discord.Sessions()[0])
		}
		s.check(bot.Stop(t.Context()))
		s.check(s.discord.Wait(t.Context(), func() bool { return len(s.discord.Sessions()) == 0 }))
	}
}

func TestOverASocketPingShowsTheLatencyAndThePresenceIsSet(t *testing.T) {
	s := newSuccession(t)
	s.start(framework.Plugin{Name: "status", Options: fx.Invoke(func(presence *framework.Presence, background *framework.Background) {
		background.OnStart(func(ctx context.Context) error { return presence.Set(ctx, gateway.WithCustomActivity("busy")) })
	})})
	if shown := s.discord.Presence(); len(shown.Activities) != 1 || shown.Activities[0].State != "busy" {
		t.Errorf("the bot connected with %+v", shown)
	}
	s.ping() // on a busy machine the first may not wait long enough for a heartbeat
	if answer := s.ping(); !regexp.MustCompile(`^Pong! Gateway latency: [1-9]\d* ms\.$`).MatchString(answer) {
		t.Errorf("/ping answered %q", answer)
	}
}
