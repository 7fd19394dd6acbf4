// Command bot is some of the sample's plugins, with commands that misbehave or expose a guarantee.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/disgoorg/disgo/discord"
	"github.com/disgoorg/disgo/gateway"
	"github.com/disgoorg/disgo/rest"
	"github.com/uptrace/bun"

	"github.com/buttonwood-go/buttonwood/commands/reload"
	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/componentstore"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
)

func main() {
	app.Main(spoiler.Plugin, reload.Plugin, framework.Plugin{
		Name:     "probe",
		Commands: []any{newProbe, newStaller},
		Intents:  gateway.IntentGuilds | gateway.IntentGuildMessages | gateway.IntentMessageContent | gateway.IntentGuildMessageReactions,
		Settings: framework.SettingsFrom(func() settings { return settings{Motto: "old"} }),
		Migrations: fstest.MapFS{"0001_tally.sql": {
			Data: []byte("CREATE TABLE tally (n INTEGER NOT NULL); INSERT INTO tally VALUES (0);"),
		}},
	})
}

type settings struct{ Motto string }

type probe struct {
	system   *framework.CommandSystem
	settings framework.Settings[settings]
	db       *bun.DB
	rest     rest.Rest
	log      *slog.Logger
	ids      framework.ComponentIdGenerator
}

func newProbe(
	system *framework.CommandSystem, s framework.Settings[settings], db *bun.DB, client rest.Rest, store *componentstore.Store, log *slog.Logger,
) *probe {
	store.OnRemoval(func(r componentstore.Removal) { log.Info("removed", "uuid", r.UUID) })
	return &probe{system: system, settings: s, db: db, rest: client, log: log}
}

type text struct {
	Text string `desc:"Text"`
}

type prize struct{}

func (prize) Kind() string { return "probe.prize" }

type tally struct{}

func (tally) Kind() string { return "probe.tally" }

// command declares a slash command that answers with what run returns.
func command[O any](name string, run func(context.Context, *framework.SlashEvent, O) (string, error)) framework.Route {
	return framework.Slash(name, name, func(ctx context.Context, e *framework.SlashEvent, o O) error {
		answer, err := run(ctx, e, o)
		if err != nil {
			return err
		}
		return e.Say(ctx, answer)
	})
}

func constant(name string, answer func() string) framework.Route {
	return command(name, func(context.Context, *framework.SlashEvent, struct{}) (string, error) { return answer(), nil })
}

// offer declares a slash command that answers with one button.
func offer(name string, customID func() string) framework.Route {
	return framework.Slash(name, name, func(ctx context.Context, e *framework.SlashEvent, _ struct{}) error {
		return e.Reply(ctx, discord.MessageCreate{Content: name}.AddActionRow(discord.NewPrimaryButton(name, customID())))
	})
}

func (p *probe) Setup(ids framework.ComponentIdGenerator) []framework.Route {
	p.ids = ids
	return []framework.Route{
		constant("pid", func() string { return strconv.Itoa(os.Getpid()) }),
		constant("motto", func() string { return p.settings.Get().Motto }),
		constant("daily", func() string { return "claimed" }).Cooldown(1, time.Hour, framework.PerUser),
		offer("prize", func() string { return ids.With(framework.Policy{SingleUse: true}).Generate(prize{}) }),
		framework.Button(func(ctx context.Context, e *framework.ComponentEvent, _ prize) error { return e.Say(ctx, "won") }),
		offer("tally", func() string { return ids.Generate(tally{}) }),
		framework.Button(p.count).OneAtATime(),
		command("revoke", func(ctx context.Context, _ *framework.SlashEvent, o text) (string, error) {
			return "revoked", ids.Revoke(ctx, strings.Fields(o.Text)...)
		}),
		command("switch-off", func(ctx context.Context, e *framework.SlashEvent, o text) (string, error) {
			return "off", p.system.SetEnabled(ctx, e.GuildID(), o.Text, false)
		}),
		command("post", func(ctx context.Context, e *framework.SlashEvent, o text) (string, error) {
			_, err := p.rest.CreateMessage(e.ChannelID(), discord.MessageCreate{Content: o.Text}, rest.WithCtx(ctx))
			return "posted", err
		}).Timeout(10 * time.Minute),
		command("decode", func(_ context.Context, _ *framework.SlashEvent, o text) (string, error) {
			return "decoded", json.NewDecoder(strings.NewReader(strings.Trim(o.Text, "."))).Decode(new(any))
		}),
		framework.On(func(_ context.Context, e gateway.EventMessageCreate) error {
			if !e.Author.Bot {
				p.log.Info("heard", "text", e.Content)
			}
			return nil
		}),
		framework.On(func(context.Context, gateway.EventChannelCreate) error { return nil }),
	}
}

// count loses an update if two of it overlap.
func (p *probe) count(ctx context.Context, e *framework.ComponentEvent, _ tally) error {
	var n int
	if err := p.db.QueryRowContext(ctx, "SELECT n FROM tally").Scan(&n); err != nil {
		return err
	}
	if err := e.Defer(ctx); err != nil {
		return err
	}
	if _, err := p.db.ExecContext(ctx, "UPDATE tally SET n = ?", n+1); err != nil {
		return err
	}
	return e.Say(ctx, fmt.Sprint(n+1))
}
