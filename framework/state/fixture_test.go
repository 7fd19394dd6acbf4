package state_test

import (
	"net/http"
	"testing"

	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"
	"go.uber.org/fx"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

const allIntents = gateway.IntentGuilds | gateway.IntentGuildMembers | gateway.IntentGuildVoiceStates |
	gateway.IntentGuildMessages | gateway.IntentMessageContent | gateway.IntentGuildExpressions

type routes []framework.Route

func (r routes) Setup(framework.ComponentIdGenerator) []framework.Route { return r }

func plugin(intents gateway.Intents, all ...framework.Route) framework.Plugin {
	return framework.Plugin{Name: "test", Intents: intents, Commands: []any{func() routes { return all }}}
}

// server is a bot that has asked for the state.
type server struct {
	*bottest.Bot
	state *state.State
	guild snowflake.ID
}

func newServer(t *testing.T, config bottest.Config, build func(*server) framework.Plugin) *server {
	t.Helper()
	s := &server{}
	config.Options = fx.Populate(&s.state)
	s.Bot = config.New(t, build(s))
	s.guild = snowflake.ID(s.GuildID)
	return s
}

func hearing(intents gateway.Intents, all ...framework.Route) func(*server) framework.Plugin {
	return func(*server) framework.Plugin { return plugin(intents, all...) }
}

// reads counts the requests that read from Discord while do runs.
func reads(d *emulator.Discord, do func()) (count int) {
	before := len(d.Requests())
	do()
	for _, request := range d.Requests()[before:] {
		if request.Method == http.MethodGet {
			count++
		}
	}
	return count
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func get[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
