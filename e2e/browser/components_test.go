package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestEverySelect(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("/selects")
	page.click(".select", "Flavours")
	page.click(".option", "Lemon")
	page.click(".option", "Cocoa")
	page.click(".option", "Mint") // one more than it takes
	page.screenshot("open")
	page.click(".popup button", "Done")
	page.see(".message", "Chose lemon+cocoa")
	page.see(".select", "Cocoa")

	for _, menu := range []struct{ placeholder, search, want string }{
		{"A user", "mem", "User: @member"},
		{"A role", "gam", "Role: @Gaming"},
		{"Anyone", "mus", "Mentionable: @Music"},
		{"A channel", "log-2", "Channel: #log-2"},
	} {
		page.click(".select", menu.placeholder)
		page.press(menu.search, kb.Enter)
		page.see(".message", menu.want)
	}
}

func TestComponentsV2(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("/layout")
	page.see(".container .section h4", "Release notes")
	seePicture(page, ".section img")
	seePicture(page, `.gallery img[alt="The sky"]`)
	page.see(".gallery .remote", "Not loaded from pictures.invalid")
	page.see(".container .file", "notes.txt")
	page.see(".container button:disabled", "Refuse")
	page.see(`.container a.button[href="`+remote+`"]`, "Website")
	page.screenshot("layout")

	page.click(`.gallery [aria-label="Spoiler"]`, "")
	page.gone(`.gallery [aria-label="Spoiler"]`, "")
	page.click(".container button", "Agree")
	page.see(".message", "Pressed Agree")
	page.gone(".container", "")
}

func TestModal(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("/ticket")
	page.see("dialog h2", "New ticket")
	page.press(kb.Escape)
	page.gone("dialog", "")

	page.send("/ticket")
	page.see("dialog h2", "New ticket")
	page.press("No", kb.Enter)
	page.see("dialog .field", "Use at least 3 characters.")
	page.see("dialog .field", "This field is required.")
	page.screenshot("invalid")
	page.press(" sound", kb.Tab, kb.Tab, kb.Enter, kb.Escape) // closes the list, not the modal
	page.press(kb.Enter, "mod", kb.Enter)
	page.press(kb.Tab, kb.ArrowDown, kb.Tab, " ")
	page.click("dialog button", "Submit")
	page.see(".message", "No sound for moderator: details false, high priority, urgent true")
	page.gone("dialog", "")

	page.press("/report", kb.Enter)
	page.see("dialog strong", "where")
	page.click("dialog .choice", "Bot")
	page.click("dialog .choice", "Docs")
	page.chooseFile(`dialog [type="file"]`, "proof.png")
	page.screenshot("upload")
	page.click("dialog button", "Submit")
	page.see(".message", "Broken: bot+docs, see proof.png")
}

func TestAModalSaysWhatIsWrongAndLosesNothing(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.press("/ticket", kb.Enter)
	page.see("dialog h2", "New ticket")
	page.press(kb.Escape)
	page.gone("dialog", "")
	page.press("heard")
	page.holds("#message-box", "heard")

	page.press(kb.Enter, "/ticket", kb.Enter)
	page.see("dialog h2", "New ticket")
	page.press("    ", kb.Enter)
	page.see(".field:has(:focus)", "This field is required.")
	page.press(strings.Repeat(kb.Backspace, 4))
	page.paste(strings.Repeat("🎲", 81))
	page.see(".counter[data-over]", "81 / 80")
	page.see(".field:has(:focus)", "Use at most 80 characters; this has 81.")
	page.screenshot("long")
	page.press(kb.Backspace)
	page.gone(".field", "Use at most")

	page.click("dialog .select", "")
	page.click(".option", "member")
	page.click("dialog .choice", "Low")
	page.gone(".field", "required")
	page.click("dialog label", "Is it urgent?")
	page.click("dialog button", "Submit")
	page.see(".message", strings.Repeat("🎲", 80)+" for member: details false, low priority, urgent true")
}

func TestAMenuShowsThePickThatDiscordHolds(t *testing.T) {
	t.Parallel()
	page := open(t, startWith(t, newShowcase().plugin()))
	page.send("/selects")
	pickMember := func() {
		page.click(".select", "A user")
		page.press("mem", kb.Enter)
		page.see(".select:not([aria-busy])", "member")
	}
	pickMember()
	page.choose(".message .origin", "/selects", "Pin Message")
	page.see(".pinned", "")
	page.see(".select", "member")

	page.reload()
	pickMember()
	script[bool](page, `return until("two answers", () => find("#messages").innerText.split("User: @member").length === 3)`)
}
