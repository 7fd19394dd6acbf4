package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/help"
	"github.com/buttonwood-go/buttonwood/commands/settings"
	"github.com/buttonwood-go/buttonwood/framework"
)

func TestSettingsAndHelp(t *testing.T) {
	t.Parallel()
	type config struct {
		Log      framework.ChannelRef `desc:"Where to write" bot:"post"`
		Greeting string               `desc:"What to say"`
	}
	page := open(t, startWith(t, framework.Plugin{Name: "demo", ServerSettings: framework.ServerSettingsOf[config]()}, settings.Plugin, help.Plugin))
	page.send("/settings")
	page.click(".select", "Change a setting")
	page.click(".option", "Log")
	page.click(".select", "Pick a value")
	page.press("log-2", kb.Enter)
	page.see(".message[data-private]", "Saved Log")
	page.see(".message[data-private]", "#log-2")

	page.click(".select", "Change a setting")
	page.click(".option", "Greeting")
	page.click(".message .button", "Edit")
	page.click("dialog input", "")
	page.press("Hello", kb.Enter)
	page.see(".message[data-private]", "Saved Greeting")

	page.send("/help")
	page.see(".message[data-private]", "/settings — See and change")
}
