package app_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/app"
	"github.com/buttonwood-go/buttonwood/framework/bottest"
	"github.com/buttonwood-go/buttonwood/framework/emulator"
)

func TestStartServesThroughTheCallersServer(t *testing.T) {
	w := startDiscord(t, emulator.Config{})
	t.Chdir(t.TempDir())
	for name, value := range map[string]string{
		"DISCORD_API_URL": w.discord.URL(), "DISCORD_TOKEN": w.discord.Token(), "DISCORD_PUBLIC_KEY": "", "LOG_LEVEL": "warn",
		"DATABASE_URL": "", "ADMIN_ADDR": "", "INTERACTIONS_ADDR": "", "DEV_GUILD_ID": "", "SYNC_COMMANDS": "",
	} {
		t.Setenv(name, value)
	}
	if _, err := app.Start(w.ctx, spoiler.Plugin); err == nil || !strings.Contains(err.Error(), "DISCORD_PUBLIC_KEY is not set") {
		t.Fatalf("without a key: %v", err)
	}
	t.Setenv("DISCORD_PUBLIC_KEY", hex.EncodeToString(w.discord.PublicKey()))

	var message emulator.Message
	for range 2 {
		bot, err := app.Start(w.ctx, spoiler.Plugin)
		w.check(err)
		mux := http.NewServeMux()
		mux.Handle("POST /hooks/discord", bot.Handler())
		server := httptest.NewServer(mux)
		w.check(w.discord.VerifyInteractionsURL(w.ctx, server.URL+"/hooks/discord"))
		w.discord.SetInteractionsURL(server.URL + "/hooks/discord")
		if message.ID == 0 {
			message = w.postSpoiler("mounted")
		}
		w.wantClick(message, "mounted")
		server.Close()
		w.check(bot.Stop(w.ctx))
	}
	if w.discord.RequestCount("GET /gateway/bot") > 0 {
		t.Error("the gateway was opened")
	}
}

func TestConfigRunsOnTheGatewayAndIgnoresTheEnvironment(t *testing.T) {
	w := startDiscord(t, emulator.Config{})
	t.Setenv("SHARD_COUNT", "many")
	var log bytes.Buffer
	config := app.Config{
		Token: w.discord.Token(), Database: filepath.Join(t.TempDir(), "own.db"), Log: slog.New(slog.NewTextHandler(&log, nil)),
		Settings: map[string]string{"DISCORD_API_URL": w.discord.URL()},
	}
	bot, err := config.Start(w.ctx, spoiler.Plugin)
	w.check(err)
	w.wait(func() bool { return len(w.discord.Sessions()) > 0 && len(w.discord.Commands(0)) > 0 })
	w.wantClick(w.postSpoiler("embedded"), "embedded")
	w.check(bot.Stop(w.ctx))
	if w.count(config.Database, "component_ids") != 1 || !strings.Contains(log.String(), "synced a command") {
		t.Errorf("the given database or log was not used:\n%s", &log)
	}

	for want, spoil := range map[string]func(*app.Config){
		"has no Token":                      func(c *app.Config) { c.Token = "" },
		"SHARDS, which the bot does not":    func(c *app.Config) { c.Settings["SHARDS"] = "2" },
		"SHARD_COUNT in app.Config must be": func(c *app.Config) { c.Settings["SHARD_COUNT"] = "many" },
	} {
		bad := config
		bad.Settings = maps.Clone(config.Settings)
		spoil(&bad)
		if _, err := bad.Start(w.ctx, spoiler.Plugin); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPluginAddsASubcommand(t *testing.T) {
	w := newWorld(t)
	bot := w.bot.With("EXTRA_PLUGINS=census", noToken)
	w.wantText(w.succeeds(bot.Run("--help")), "count Count a table's rows.")
	w.wantText(w.succeeds(bot.Run("count", "component_ids", "--all")), "0 [component_ids --all]")
	w.fails(bot.Run("count", "absent"), "absent")
	w.fails(w.bot.With("EXTRA_PLUGINS=usurper").Run("version"), "plugin usurper: the framework already has the subcommand doctor")
}

type unprovided struct{}

func newNeedy(*unprovided) framework.Command { return nil }

func TestAMissingDependencyIsNamedPlainly(t *testing.T) {
	t.Parallel()
	text := fmt.Sprint(bottest.Config{}.StartError(t, framework.Plugin{Name: "needy", Commands: []any{newNeedy}}))
	for _, want := range []string{"plugin needy: ", "newNeedy", "*app_test.unprovided", "Services"} {
		if !strings.Contains(text, want) || strings.Contains(text, "reflect") {
			t.Errorf("want %q and nothing of fx's own in: %s", want, text)
		}
	}
}

func TestAppDoesNotLinkRiver(t *testing.T) {
	t.Parallel()
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || strings.Contains(string(packages), "riverqueue") {
		t.Errorf("package app depends on (%v):\n%s", err, packages)
	}
}
