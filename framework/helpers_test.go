package framework_test

import (
	"context"
	"testing"
	"time"

	"github.com/disgoorg/disgo/discord"

	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
	"github.com/buttonwood-go/buttonwood/internal/dbtest"
)

const day = 24 * time.Hour

// Short names for what nearly every handler's signature has.
type (
	slash     = *framework.SlashEvent
	click     = *framework.ComponentEvent
	none      = struct{}
	generator = framework.ComponentIdGenerator
	routes    = []framework.Route
)

type commandFunc func(generator) routes

func (f commandFunc) Setup(ids generator) routes { return f(ids) }

// plugin is a plugin named "test" with the routes that setup returns.
func plugin(setup commandFunc) framework.Plugin {
	return framework.Plugin{Name: "test", Commands: []any{func() commandFunc { return setup }}}
}

func pluginOf(all ...framework.Route) framework.Plugin {
	return plugin(func(generator) routes { return all })
}

// command declares a slash command without options.
func command(name string, handle func(context.Context, slash) error) framework.Route {
	return framework.Slash(name, "A test", func(ctx context.Context, e slash, _ none) error { return handle(ctx, e) })
}

func saying(name, text string) framework.Route {
	return command(name, func(ctx context.Context, e slash) error { return e.Say(ctx, text) })
}

type note struct {
	Text string `json:"text"`
}

func (note) Kind() string { return "test.note" }

func echoNote(ctx context.Context, e click, n note) error { return e.Say(ctx, n.Text) }

// buttons is a message with one button for each label, whose payload is that label.
func buttons(ids generator, labels ...string) discord.MessageCreate {
	var row []discord.InteractiveComponent
	for _, label := range labels {
		row = append(row, discord.NewPrimaryButton(label, ids.Generate(note{label})))
	}
	return discord.MessageCreate{Content: "Buttons"}.AddActionRow(row...)
}

// buttonPlugin has /post, which shows the buttons A and B under the policy, and the route for them.
func buttonPlugin(policy func(slash) framework.Policy, button framework.Route) framework.Plugin {
	return plugin(func(ids generator) routes {
		return routes{button, command("post", func(ctx context.Context, e slash) error {
			return e.Reply(ctx, buttons(ids.With(policy(e)), "A", "B"))
		})}
	})
}

func always(policy framework.Policy) func(slash) framework.Policy {
	return func(slash) framework.Policy { return policy }
}

func overBothTransports(t *testing.T, test func(*testing.T, bottest.Config)) {
	t.Helper()
	t.Parallel()
	for name, config := range map[string]bottest.Config{"gateway": {}, "http": {HTTP: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, config)
		})
	}
}

// inEachDeployment runs the test on one SQLite bot, and on three replicas that share PostgreSQL.
func inEachDeployment(t *testing.T, test func(*testing.T, bottest.Config)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, bottest.Config{})
	})
	t.Run("replicas", func(t *testing.T) {
		t.Parallel()
		test(t, bottest.Config{Database: dbtest.Postgres(t), Replicas: 3})
	})
}

func forgeClick(u *bottest.User, on *bottest.Message, customID string) *bottest.Message {
	return u.Forge(emulator.ComponentInteraction, on, map[string]any{"custom_id": customID, "component_type": 2})
}

func forgeSlash(u *bottest.User, name string, options ...map[string]any) *bottest.Message {
	return u.Forge(emulator.CommandInteraction, nil, map[string]any{"id": "1", "type": 1, "name": name, "options": options})
}

func option(name string, kind int, value any) map[string]any {
	return map[string]any{"name": name, "type": kind, "value": value}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
