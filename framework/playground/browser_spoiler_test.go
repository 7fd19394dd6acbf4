package playground_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/buttonwood-go/buttonwood/commands/spoiler"
)

func TestSpoilerOutlivesARestartAndExpiresWhenIdle(t *testing.T) {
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
}

func TestSpoilerByKeyboardAlone(t *testing.T) {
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
	page.do(chromedp.Reload())
	page.see(".message", "posted a spoiler")
	page.gone(".message", "Rosebud")
}

func TestNarrowWindow(t *testing.T) {
	page := open(t, startWith(t, spoiler.Plugin, newShowcase().plugin()))
	page.do(chromedp.EmulateViewport(380, 760))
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
	page.screenshot("chat")

	page.click("#open-sidebar", "")
	page.screenshot("drawer")
	page.click(".channel", "random")
	page.see("#welcome", "Welcome to #random!")
	page.gone("#sidebar", "")
	page.click("#open-inspector", "")
	page.see("#interactions", "/spoiler")
}
