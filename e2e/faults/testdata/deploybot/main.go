// Command deploybot logs each interaction and event that it handles, so that a test can count them over many processes.
package main

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/snowflake/v2"

	"github.com/buttonwood-go/buttonwood/commands/ping"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/state"
)

func main() {
	plugins := []framework.Plugin{ping.Plugin, {Name: "witness", Commands: []any{newWitness}, Intents: gateway.IntentGuilds | gateway.IntentGuildMessageReactions}}
	for _, extra := range strings.Fields(os.Getenv("EXTRA")) {
		plugins = append(plugins, extras[extra])
	}
	app.Main(plugins...)
}

var extras = map[string]framework.Plugin{
	"state":  {Name: "roles", Commands: []any{newRoles}, Intents: gateway.IntentGuilds},
	"setup":  {Name: "setup", Commands: []any{newSetup}, Intents: gateway.IntentGuilds},
	"laggy":  {Name: "laggy", Commands: []any{newLaggard}, Intents: gateway.IntentGuildMessageReactions},
	"typing": {Name: "typing", Intents: gateway.IntentGuildMessageTyping},
}

type routes func(framework.ComponentIdGenerator) []framework.Route

type (
	witness struct{ routes }
	roles   struct{ routes }
	setup   struct{ routes }
	laggard struct{ routes }
)

func (r routes) Setup(ids framework.ComponentIdGenerator) []framework.Route { return r(ids) }

func only(all ...framework.Route) routes {
	return func(framework.ComponentIdGenerator) []framework.Route { return all }
}

type (
	press  struct{}
	opener struct{}
	form   struct {
		Text string `label:"Text"`
	}
	pause struct {
		Text string `desc:"How long"`
	}
)

func (press) Kind() string  { return "witness.press" }
func (opener) Kind() string { return "witness.opener" }
func (form) Kind() string   { return "witness.form" }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func newWitness(log *slog.Logger) witness {
	ran := func(e *framework.Event) { log.Info("ran", "id", e.ID()) }
	return witness{func(ids framework.ComponentIdGenerator) []framework.Route {
		return []framework.Route{
			framework.Slash("panel", "Buttons", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
				return e.Reply(ctx, discord.MessageCreate{Content: "panel"}.AddActionRow(
					discord.NewPrimaryButton("Press", ids.Generate(press{})), discord.NewPrimaryButton("Open", ids.Generate(opener{}))))
			}),
			framework.Slash("slow", "Takes its time", func(ctx context.Context, e *framework.SlashEvent, o pause) error {
				ran(e.Event)
				d, _ := time.ParseDuration(o.Text)
				if err := sleep(ctx, d); err != nil {
					return err
				}
				return e.Say(ctx, "done")
			}).Ephemeral(),
			framework.Button(func(ctx context.Context, e *framework.ComponentEvent, _ press) error {
				ran(e.Event)
				return e.Say(ctx, "done")
			}),
			framework.Button(func(ctx context.Context, e *framework.ComponentEvent, _ opener) error {
				ran(e.Event)
				return e.OpenModal(ctx, "Form", form{})
			}),
			framework.Modal(func(ctx context.Context, e *framework.ModalEvent, _ form) error {
				ran(e.Event)
				return e.Say(ctx, "done")
			}),
			framework.On(func(_ context.Context, e gateway.EventMessageReactionAdd) error {
				log.Info("ran", "id", e.MessageID)
				return nil
			}),
			framework.OnMissedEvents(func(_ context.Context, guild snowflake.ID) error {
				log.Info("missed", "guild", guild)
				return nil
			}),
		}
	}}
}

func newRoles(guilds *state.State) roles {
	return roles{only(framework.Slash("roles", "Names the roles", func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
		all, err := guilds.Roles(ctx, e.GuildID())
		if err != nil {
			return err
		}
		return e.Say(ctx, names(all))
	}))}
}

func names(roles []discord.Role) string {
	var names []string
	for _, role := range roles {
		names = append(names, role.Name)
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

func newSetup(log *slog.Logger) setup {
	return setup{only(
		framework.On(func(_ context.Context, e gateway.EventReady) error {
			log.Info("ready", "as", e.User.ID, "guilds", len(e.Guilds))
			return nil
		}),
		framework.On(func(_ context.Context, e gateway.EventGuildCreate) error {
			log.Info("guild", "roles", names(e.Roles))
			return nil
		}),
	)}
}

func newLaggard(log *slog.Logger) laggard {
	lag, _ := time.ParseDuration(os.Getenv("LAG"))
	return laggard{only(framework.On(func(ctx context.Context, e gateway.EventMessageReactionAdd) error {
		log.Info("lagged", "id", e.MessageID)
		return sleep(ctx, lag)
	}))}
}
