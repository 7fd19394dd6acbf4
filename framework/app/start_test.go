package app_test

import (
	"encoding/hex"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework/app"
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

func TestAppDoesNotLinkRiver(t *testing.T) {
	t.Parallel()
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || strings.Contains(string(packages), "riverqueue") {
		t.Errorf("package app depends on (%v):\n%s", err, packages)
	}
}
