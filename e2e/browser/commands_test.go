package browser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestPickerFillsEveryKindOfOption(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.press("/")
	page.see("#picker .option", "Order some fruit")
	page.screenshot("commands")
	page.press("ord", kb.Enter, "ap")
	script[bool](page, `return until("two suggestions", () => find("#picker").innerText.endsWith("Apple\nApricot"))`)
	page.press(kb.ArrowDown, kb.Enter)
	page.press("11", kb.Tab)
	page.press("la", kb.Enter)
	page.screenshot("users")
	page.press("mod", kb.Tab, "@art", kb.Tab, "#rand", kb.Tab)
	page.press("wr", kb.Enter, "t", kb.Enter)
	page.press("tip:1.5", kb.Enter)

	page.see("#hint", "Enter 10 or less.")
	page.screenshot("invalid")
	page.press(kb.End, kb.Backspace, kb.Enter)
	page.see(".message", "1 l apricot for moderator, paid by Art in random, wrapped true, tip 1.5")
	page.see(".origin", "/shop order")

	page.send("/shop order fruit:kiwi Count: 2 size:Small for:@member payer:Staff where:#roles")
	page.see(".message", "2 s kiwi for member, paid by Staff in roles, wrapped false, tip 0")

	page.press("/shop order fruit:fig tip:2 count:3 size:small for:owner payer:Books where:general", kb.Enter, kb.Enter)
	page.see(".message", "3 s fig for owner, paid by Books in general, wrapped false, tip 2")
}

func TestPickerHidesCommandsThatTheUserMayNotRun(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.actAs("moderator")
	page.press("/fai")
	page.see("#picker .option", "/fail")
	page.actAs("member")
	page.click(`[aria-label="Commands"]`, "")
	page.press("fai")
	const why = "member may not run /fail: they lack its default member permissions. It takes Manage Server. owner and moderator may."
	page.see("#picker", why)
	page.screenshot("withheld")
	for _, keys := range []string{"", "l", " now" + kb.Escape} {
		page.press(keys, kb.Enter)
		page.see("#picker", why)
	}
	page.holds("#message-box", "/fail now")

	page.press(strings.Repeat(kb.Backspace, len("fail now")), "shrug")
	page.see("#picker", "No command that member may use")
	page.press(kb.Enter)
	page.see(".message", "/shrug")
	page.gone(".message", "/fai")
}

func seePicture(page tab, selector string) {
	page.Helper()
	script[bool](page, `return until("a loaded picture", () => find(args[0])?.naturalWidth === args[1])`, selector, pictureWidth)
}

func TestAttachmentOption(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.press("/upload ")
	page.chooseFile(".pill input", "sky.png")
	page.click(`[aria-label="Send"]`, "")
	page.see(".message", fmt.Sprintf("sky.png has %d bytes", len(picture())))
	seePicture(page, ".embed img")
}

func TestContextMenusAndReactions(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.actAs("member")
	page.press("hello @mod", kb.Tab, "there", kb.Enter)
	page.see(".message .mention", "@moderator")

	page.rightClick(".message", "hello")
	page.screenshot("menu")
	page.click(`[role="menuitem"]`, "Shout")
	page.see(".message", "HELLO @moderator THERE")
	page.rightClick("#people .name", "owner")
	page.press(kb.ArrowDown, kb.Enter)
	page.see(".message", "Hello, @owner")

	page.rightClick(".message", "Hello, @owner")
	page.gone(`[role="menuitem"]`, "Delete")
	page.click(`[role="menuitem"]`, "Add Reaction")
	page.screenshot("emoji")
	page.click(".emoji-grid button", "🎉")
	page.see(`.reaction[aria-pressed="true"]`, "1")

	page.actAs("moderator")
	page.see(".message[data-mentioned]", "hello")
	page.click(`.reaction[aria-pressed="false"]`, "🎉")
	page.click(`.reaction[aria-pressed="true"]`, "2")
	page.see(`.reaction[aria-pressed="false"]`, "1")
	page.rightClick(".message", "HELLO")
	page.click(`[role="menuitem"]`, "Delete Message")
	page.gone(".message", "HELLO")
}

func TestThinkingAndErrorsShowInTheInspector(t *testing.T) {
	t.Parallel()
	bot := newShowcase()
	page := open(t, startWith(t, bot.plugin()))
	page.send("/slow")
	page.see(".message", "Buttonwood is thinking…")
	close(bot.release)
	page.see(".message", "Done thinking")
	page.gone(".message", "is thinking")

	page.click("#interactions summary", "/slow")
	page.see("#interactions .step", "Defer")
	page.click("#interactions .step summary", "PATCH")
	page.see("#interactions pre", `"content": "Done thinking"`)

	page.send("/fail")
	page.click("#interactions summary", "error")
	page.see("#interactions .failure", "the oven is cold")
}
