package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
	"github.com/buttonwood-go/buttonwood/framework"
	"github.com/buttonwood-go/buttonwood/framework/playground"
)

func TestSpoilerOutlivesARestartAndExpiresWhenIdle(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.gone(".suggestion", "/roles")
	page.click(".suggestion", "/spoiler")
	page.see(".message", "@owner posted a spoiler.")

	page.restartBot()
	page.actAs("member")
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "The butler did it.")
	page.see("#interactions .card", "cache miss")

	page.skipAhead("1 hour")
	page.click(".message button", "Reveal")
	page.see("#interactions .card", "cache hit")
	page.click("#stored-tab", "")
	card := page.see("#stored .card", "cache hit")
	for _, want := range []string{"spoiler.reveal", "regular", `{"text":"The butler did it."}`} {
		if !strings.Contains(card, want) {
			t.Errorf("the stored ID lacks %q:\n%s", want, card)
		}
	}
	page.screenshot("stored")

	page.actAs("moderator")
	if n := page.count(".message"); n != 1 {
		t.Errorf("the moderator sees %d messages, want only the public one", n)
	}

	page.skipAhead("21 days")
	page.see(".toast", "1 idle ID expired")
	page.see("#clock", "+21 d 1 h")
	page.gone("#stored .card", "")
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "This has expired")
	page.click("#interactions-tab", "")
	page.click("#interactions summary", "Unknown ID")
	page.see("#interactions .facts", "expired")
	page.screenshot("expired")
}

func TestSpoilerByKeyboardAlone(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.press("/spo", kb.Tab, "Rosebud", kb.Enter)
	page.see(".message button", "Reveal")

	page.press(kb.ArrowUp, kb.Tab, kb.Tab)
	page.see(":focus", "Reveal")
	page.press(kb.Enter)
	page.see(".message[data-private]", "Rosebud")
	page.see(":focus:not([aria-busy])", "Reveal")

	page.press(kb.ArrowDown, kb.Tab, kb.Tab)
	page.see(":focus", "Dismiss message")
	page.press(kb.Enter)
	page.gone(".message", "Rosebud")
	page.reload()
	page.see(".message", "posted a spoiler")
	page.gone(".message", "Rosebud")
}

func TestNarrowWindow(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin, newShowcase().plugin()))
	page.resize(380, 760)
	page.gone("#inspector", "")
	page.screenshot("welcome")
	page.send("/layout")
	page.see(".container", "Release notes")
	page.send("/spoiler text:" + strings.Repeat("long", 100))
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "longlong")
	if script[bool](page, `return [document.body, find("#timeline")].some((node) => node.scrollWidth > node.clientWidth)`) {
		t.Error("the page is wider than the window")
	}
	page.see("#acting", "owner")
	page.skipAhead("1 hour")
	if script[bool](page, `return find(".toast").getBoundingClientRect().top < find("#toolbar").getBoundingClientRect().bottom`) {
		t.Error("the toast covers the toolbar")
	}
	page.screenshot("chat")

	page.click("#acting", "")
	page.click("#people .name", "member")
	page.see("#acting", "member")

	page.click("#open-sidebar", "")
	page.screenshot("drawer")
	page.click(".channel", "random")
	page.see("#welcome", "Welcome to #random!")
	page.gone("#sidebar", "")
	page.click("#open-inspector", "")
	page.see("#interactions", "/spoiler")
	page.click("#open-inspector", "")
	page.click("#open-sidebar", "")
	page.click("#roles button", "Staff")
	page.see("dialog", "Edit the role Staff")
	page.screenshot("role")
}

func TestTheToolbarKeepsToOneLineOnALaptop(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, spoiler.Plugin))
	page.resize(1280, 720)
	page.click(".channel", "Buttonwood")
	page.see("#toolbar h1", "Buttonwood")
	page.skipAhead("21 days")
	page.skipAhead("1 hour")
	page.see("#clock", "+21 d 1 h")
	if script[bool](page, `return find("#toolbar").offsetHeight > find("#inspector header").offsetHeight + 1`) {
		t.Error("the toolbar has wrapped")
	}
}

func TestRestartRecoversFromABadSettingsFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	page := open(t, start(t, playground.Config{Plugins: []framework.Plugin{spoiler.Plugin}, Files: os.DirFS(dir)}))
	page.send("/spoiler text:Still here")
	page.see(".message button", "Reveal")

	settings := filepath.Join(dir, "bot.toml")
	if err := os.WriteFile(settings, []byte("[nonsense]"), 0o600); err != nil {
		t.Fatal(err)
	}
	page.click("#toolbar button", "Restart bot")
	page.see("#banner", "nonsense")
	page.see("#bot", "Failed to start")
	page.screenshot("failed")

	if err := os.Remove(settings); err != nil {
		t.Fatal(err)
	}
	page.restartBot()
	page.gone("#banner", "")
	page.click(".message button", "Reveal")
	page.see(".message[data-private]", "Still here")
}
