package framework

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework/internal/restclient"
	"github.com/buttonwood-go/buttonwood/framework/internal/shards"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire"
	"github.com/buttonwood-go/buttonwood/framework/internal/wire/codec"
	"github.com/buttonwood-go/buttonwood/framework/internal/wiring"
)

type chatRoutes []Route

func (r chatRoutes) Setup(ComponentIdGenerator) []Route { return r }

type chatOptions struct {
	Count int    `desc:"x"`
	Title string `desc:"x"`
	Text  string `desc:"x"`
}

// offlineBot has no database, and no Discord, so that a query would panic.
func offlineBot(tb testing.TB, routes ...Route) intake {
	client, clientErr := restclient.New(restclient.Config{Token: "MTIz.a.b", URL: "http://127.0.0.1:1/api/v10"})
	services := wiring.Services{Client: client, Log: slog.Default(), Now: time.Now, Files: fstest.MapFS{}}
	built, err := assemble(services, []Plugin{{Name: "chat", Commands: []any{func() chatRoutes { return routes }}}})
	if err := errors.Join(clientErr, err, fx.New(fx.NopLogger, built.Plugins).Err()); err != nil {
		tb.Fatal(err)
	}
	return built.Intake.(intake)
}

// chatBot has so many text commands, a prefix, and ten open questions for each.
func chatBot(tb testing.TB, commands int) intake {
	var routes []Route
	for i := range commands {
		routes = append(routes, Slash(fmt.Sprint("command", i), "x", func(context.Context, *SlashEvent, chatOptions) error { return nil }).Text())
	}
	bot := offlineBot(tb, routes...)
	bot.system.table.Load().prefix = func(snowflake.ID) string { return "!" }
	bot.system.chat.questions.open = map[addressee]openQuestion{}
	for user := range int64(10 * commands) {
		bot.system.chat.questions.open[addressee{1100000000000000002, user}] = openQuestion{id: "q", deadline: math.MaxInt64}
	}
	return bot
}

func messageSaying(content string) []byte {
	return fmt.Appendf(nil, `{"type":0,"tts":false,"timestamp":"2027-01-04T15:00:00.000000+00:00","pinned":false,"nonce":"1100000000000000009",
		"mentions":[],"mention_roles":[],"mention_everyone":false,"member":{"roles":["1100000000000000005","1100000000000000006"],"premium_since":null,
		"pending":false,"nick":null,"mute":false,"joined_at":"2024-01-04T15:00:00.000000+00:00","flags":0,"deaf":false,"avatar":null},
		"id":"1100000000000000001","flags":0,"embeds":[],"edited_timestamp":null,"content":%q,"components":[],"channel_type":0,
		"channel_id":"1100000000000000002","author":{"username":"ann","public_flags":0,"id":"1100000000000000003","global_name":"Ann",
		"discriminator":"0","avatar":"0123456789abcdef0123456789abcdef"},"attachments":[],"guild_id":"1100000000000000004"}`, content)
}

func TestOtherMessagesStartNothing(t *testing.T) {
	t.Parallel()
	bot := chatBot(t, 100)
	for _, content := range []string{"hello", "!unknown", "<@123> hello"} {
		bot.Dispatch(shards.ID{Count: 1}, gateway.EventTypeMessageCreate, messageSaying(content))
	}
	if taken := len(bot.system.seen.current); taken != 0 {
		t.Errorf("%d messages were taken for commands or answers", taken)
	}
}

func TestOnlyTextCommandsAndQuestionsAskForMessages(t *testing.T) {
	t.Parallel()
	plain := Slash("a", "x", func(context.Context, *SlashEvent, struct{}) error { return nil })
	for want, route := range map[gateway.Intents]Route{0: plain, chatIntents: plain.Text()} {
		intents, needed := offlineBot(t, route).Intents()
		if got := intents & (chatIntents | gateway.IntentMessageContent); got != want || needed != (want != 0) {
			t.Errorf("intents = %d (needed: %t), want %d", got, needed, want)
		}
	}
}

func smallAndLarge(b *testing.B, measure func(*testing.B, intake)) {
	for _, commands := range []int{5, 100} {
		b.Run(fmt.Sprint(commands, " commands"), func(b *testing.B) { measure(b, chatBot(b, commands)) })
	}
}

// BenchmarkOtherMessage times all that a message costs which is no command and no answer.
func BenchmarkOtherMessage(b *testing.B) { smallAndLarge(b, passOver) }

func passOver(b *testing.B, bot intake) {
	data := messageSaying("Has anyone here tried the new release yet?")
	b.ReportAllocs()
	for b.Loop() {
		bot.Dispatch(shards.ID{Count: 1}, gateway.EventTypeMessageCreate, data)
	}
}

// BenchmarkTextCommand times the way from a message's JSON to its decoded options. Permissions and the answer are left out.
func BenchmarkTextCommand(b *testing.B) { smallAndLarge(b, parseCommand) }

func parseCommand(b *testing.B, bot intake) {
	routes, data := bot.system.table.Load(), messageSaying("!command4 3 “Two words” and all the rest")
	b.ReportAllocs()
	for b.Loop() {
		var m wire.Glance
		glanceErr := codec.Unmarshal(data, &m)
		post, postErr := wire.DecodePost(data)
		typed, e := routes.textCommand(m.GuildID, m.Content, 123), &Event{Interaction: Interaction{in: &wire.Interaction{}}}
		wordsErr := typed.route.options.ReadWords(typed.arguments, post.Attachments, nil, e.in)
		if _, err := typed.route.decode(e, ""); errors.Join(glanceErr, postErr, wordsErr, err) != nil {
			b.Fatal(glanceErr, postErr, wordsErr, err)
		}
	}
}
