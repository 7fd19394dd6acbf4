package playground_test

import (
	"context"
	"log/slog"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/internal/host"
	"github.com/buttonwood-go/buttonwood/framework/internal/settings"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func TestOutsideBotConnectsWithThePrintedSettings(t *testing.T) {
	t.Parallel()
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	bot, err := host.Start(t.Context(), host.Config{
		Plugins: []framework.Plugin{spoiler.Plugin},
		Log:     slog.New(slog.DiscardHandler),
		Env: settings.Env{
			Token: in.setting(t, "DISCORD_TOKEN"), APIURL: in.setting(t, "DISCORD_API_URL"),
			DatabaseURL: filepath.Join(t.TempDir(), "bot.db"), SyncCommands: true,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := bot.Stop(context.Background()); err != nil {
			t.Error(err)
		}
	})
	page.see("#bot", "Online")
	page.click(".suggestion", "/spoiler")
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "The butler did it.")
}

func TestNoBotAnswers(t *testing.T) {
	t.Parallel()
	in := start(t, playground.Config{NoBot: true})
	page := open(t, in)
	page.see("#welcome", "DISCORD_API_URL="+in.setting(t, "DISCORD_API_URL"))
	page.see("#bot", "Waiting for a bot")
	page.gone("#toolbar button", "Restart bot")

	application := script[string](page, `return find("#bot button").dataset.key`)
	in.asBot(t, http.MethodPut, "/applications/"+application+"/commands", `[{"name":"hello","description":"Say hello"}]`)
	postAsBot(in, page, `{"components":`+goButton+`}`)
	page.click(".message button", "Go")
	page.click(".suggestion", "/hello")
	page.see(".message", "The application did not respond")
	page.see(".message", "This interaction failed")
	page.see("#interactions", "no answer")
	page.screenshot("failed")

	page.click(".channel", "Buttonwood")
	page.see("#welcome", "Messages with Buttonwood")
	if err := in.stop(); err != nil {
		t.Fatal(err)
	}
	page.see("#banner", "The playground has stopped")
}
